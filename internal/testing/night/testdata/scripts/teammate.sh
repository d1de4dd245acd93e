# teammate.sh BRANCH EDITS pushes a tested commit to origin's branch, as a person who knows nothing of Baton does, and prints its id.
set -eu
. "${0%/*}/common.sh"

for _ in {1..20}; do
  git fetch --quiet origin "$1"
  git checkout --quiet --force --detach FETCH_HEAD
  apply <<<"$2"
  sh test.sh >&2
  git add --all
  git -c user.name=Teammate -c user.email=teammate@example.com commit --quiet --message "A change by hand"
  if git push --quiet origin "HEAD:refs/heads/$1"; then exec git rev-parse HEAD; fi
done
exit 1
