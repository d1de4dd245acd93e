# A scripted reviewer. It sends back a USAGE that has no example.
if [ -e USAGE ] && ! grep -q Example USAGE; then
  echo '{"verdict": "rework", "remarks": "Give an example."}'
else
  echo '{"verdict": "accept", "criteria": [{"criterion": "It works", "met": true, "evidence": "total.sh"}]}'
fi
