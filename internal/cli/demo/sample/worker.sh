# The demo's worker. It reads its prompt as an agent would, and then makes the edits that its task and stage call for.
set -e
prompt=$(cat)
sees() { case "$prompt" in *"$1"*) ;; *) return 1 ;; esac }
say() { echo "$1" && sleep "${2:-0.2}"; }
report() { printf '{"status": "done", "summary": "%s", "report": "%s\\n\\n*Written by a script.*"}\n' "$1" "$2"; }

if [ "$AGENT_JOB" = repair ] && grep -q '^<<<<<<< ' CHANGELOG.md; then
  say "The changelog conflicts, because both tasks added a line at its end." 2
  say "$(cat CHANGELOG.md)" 2
  say "Both lines belong there, so I keep both and remove the markers." 2
  sed -e '/^<<<<<<< /d' -e '/^=======$/d' -e '/^>>>>>>> /d' CHANGELOG.md >resolved && mv resolved CHANGELOG.md
  report "Keep both lines of the changelog" "Kept both tasks' lines in the changelog."
  exit
fi

case "$AGENT_TASK/$AGENT_STAGE" in
'demo#1/1')
  if [ -e export.awk ]; then
    say "The review is right: a comma in a name needs quotes."
    cat >export.awk <<'END'
# Prints tab-separated orders as CSV.
BEGIN { FS = "\t"; print "date,customer,amount" }

# Quotes a field that has a comma or a quote in it, as RFC 4180 says.
function field(text) {
  if (text !~ /[,"]/) return text
  gsub(/"/, "\"\"", text)
  return "\"" text "\""
}

{ print $1 "," field($2) "," $3 }
END
    echo "awk -f export.awk orders.tsv | grep -q '\"Nuts, Bolts & Co\"'" >>test.sh
    report "Quote names that have commas" "Names with commas or quotes are now quoted, with a test."
  else
    say "The orders are in orders.tsv. I will print them with awk."
    printf '%s\n' 'BEGIN { FS = "\t"; print "date,customer,amount" }' '{ print $1 "," $2 "," $3 }' >export.awk
    report "Print the orders as CSV" "Added \`export.awk\`, which joins each order's fields with commas."
  fi
  ;;
'demo#1/2')
  if ! sees "Their answer:"; then
    echo '{"status": "question", "question": "Should the command print the export, or write a file?", "options": ["Print it", "Write orders.csv"]}'
    exit
  fi
  say "The answer is to print it, so that it can be piped."
  awk '/^\*\)/ { print "export) awk -f export.awk orders.tsv ;;" } { print }' shop.sh >edited && mv edited shop.sh
  report "Add the export command" "\`sh shop.sh export\` prints the orders as CSV."
  ;;
'demo#1/3')
  if sees "sent this stage back"; then
    say "A real agent would work from your remarks, which are in this run's prompt." 4
    report "Take note of the remarks" "A real agent would have dealt with your remarks. This script changed nothing."
    exit
  fi
  say "I will describe the export, and attach a sample of it."
  printf '\n## Export\n\nTo open the orders in a spreadsheet, run:\n\n    sh shop.sh export > orders.csv\n' >>README.md
  echo "- Orders can be exported as CSV." >>CHANGELOG.md
  sh shop.sh export >orders.csv
  report "Describe the export" "The README and the changelog now say how to export the orders. A sample, \`orders.csv\`, is attached."
  ;;
'demo#2/1')
  say "I will add up the amounts in list.awk."
  printf '%s\n' '{ total += $3 } END { printf "%-32s %8.2f\n", "Total", total }' >>list.awk
  echo "- The list ends with the total." >>CHANGELOG.md
  report "Show the total under the list" "The list now ends with the sum of all orders."
  ;;
*)
  say "This script knows only the demo's own tasks." 1
  report "Change nothing" "A real agent would have done this stage. This script changed nothing."
  ;;
esac
