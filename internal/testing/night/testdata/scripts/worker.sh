# Does what the prompt asks. In a repair it keeps both sides of each conflict, or else mends the calls that a rename broke.
set -eu
. "${0%/*}/common.sh"
prompt=$(cat)
announce work

if [ "$AGENT_JOB" = work ]; then
  apply <<<"$prompt"
elif conflicting=$(grep -rl '^<<<<<<< ' CHANGELOG.md lib tests); then
  sed -i '/^[<=>]\{7\}/d' $conflicting
else
  follow_renames
fi

announce worked
echo '{"status": "done", "report": "Made the change."}'
