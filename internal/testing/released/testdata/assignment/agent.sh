# A scripted planner, worker and reviewer. It notes each finished plan and stage in ~/calls.
# While ~/hang exists, the worker stops in the second stage.
set -e
case $AGENT_ROLE:$(cat) in
planner:*)
  echo plan >>~/calls
  echo '{"title": "Copy", "spec": "Copy the inputs.", "acceptance": "Both are there.", "stages": [' \
    '{"title": "Text", "brief": "Write copy.md.", "acceptance": "It is there.", "review_mode": "auto", "checks": []},' \
    '{"title": "Data", "brief": "Write copy.csv.", "acceptance": "It is there.", "review_mode": "auto", "checks": []}]}'
  ;;
reviewer:*) echo '{"verdict": "accept", "criteria": [{"criterion": "It is there.", "met": true, "evidence": "ls"}]}' ;;
*'Write copy.csv.'*)
  if [ -e ~/hang ]; then
    echo 'The worker hangs.'
    sleep 600
  fi
  cp baton-inputs/data/values.csv copy.csv
  echo data >>~/calls
  echo '{"status": "done", "report": "Copied the data."}'
  ;;
*)
  cp baton-inputs/notes.md copy.md
  echo text >>~/calls
  echo '{"status": "done", "report": "Copied the text."}'
  ;;
esac
