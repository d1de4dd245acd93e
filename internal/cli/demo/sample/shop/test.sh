set -e
sh shop.sh list | grep -q 'Corner Bakery'
