# Runs every test. A function leaves its result in r.
set -eu
for file in lib/*.sh; do . "./$file"; done

# expect FUNCTION ARGUMENT RESULT
expect() {
  "$1" "$2"
  [ "$r" = "$3" ] || { echo "$1 $2 gives $r, not $3"; exit 1; }
}
for file in tests/*.sh; do . "./$file"; done

if grep -n '^[<=>|]\{7\}' CHANGELOG.md; then exit 1; fi
