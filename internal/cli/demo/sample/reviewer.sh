# The demo's reviewer. It tries the export on a name with a comma, and accepts everything else unread.
cat >/dev/null
if [ ! -e export.awk ]; then
  echo '{"verdict": "accept", "criteria": [{"criterion": "The tests pass", "met": true, "evidence": "The runner ran them. A script judges nothing more."}]}'
elif awk -f export.awk orders.tsv | grep -q ',Nuts, Bolts'; then
  echo '{"verdict": "rework", "remarks": "A name with a comma splits into two columns.",' \
    '"criteria": [{"criterion": "Any customer name survives the round trip", "met": false, "evidence": "The row of Nuts, Bolts & Co has four fields."}]}'
else
  echo '{"verdict": "accept", "criteria": [{"criterion": "Any customer name survives the round trip", "met": true, "evidence": "The export quotes Nuts, Bolts & Co."}]}'
fi
