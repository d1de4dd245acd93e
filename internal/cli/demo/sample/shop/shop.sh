case "$1" in
list) awk -f list.awk orders.tsv ;;
*) echo "unknown command: $1" >&2 && exit 2 ;;
esac
