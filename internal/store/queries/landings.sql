-- name: ListWatchedLandings :many
SELECT s.id, s.status, s.landing, t.number, t.branch, p.slug, p.default_branch,
       (CASE WHEN s.status = 'pending' THEN coalesce(s.base_wait ->> 'commit', '') ELSE '' END)::text AS failing_base
FROM stages s JOIN tasks t ON t.id = s.task_id JOIN projects p ON p.id = t.project_id
WHERE s.watched AND s.id > @after_id::bigint AND NOT p.archived AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
ORDER BY s.id LIMIT @row_limit::integer;

-- name: LandingTaskIDs :many
SELECT id FROM tasks WHERE lane IN ('waiting', 'work', 'review', 'held', 'person') AND project_id = $1 AND route = 'land' ORDER BY id;

-- name: IsOffered :one
SELECT EXISTS (SELECT FROM offers WHERE id = $1);

-- name: NextInBatch :one
-- Names the next task that waits for the same base as the leader and can share its turn, while the batch has room.
WITH same_base AS (
    SELECT t.id, t.lane, t.rank, t.stage_id, t.route_profile, p.landing_batch
    FROM tasks leader JOIN projects p ON p.id = leader.project_id JOIN tasks t ON t.project_id = p.id
    WHERE leader.id = $1 AND t.lane IN ('work', 'held') AND t.turn_until IS NOT NULL
      AND coalesce(nullif(t.branch, ''), p.default_branch) = coalesce(nullif(leader.branch, ''), p.default_branch))
SELECT t.id FROM same_base t
WHERE t.lane = 'work' AND t.route_profile = '' AND t.landing_batch > (SELECT count(*) FROM same_base WHERE lane = 'held')
  AND (SELECT s.landing -> 'alone' FROM stages s WHERE s.id = t.stage_id) IS NULL
ORDER BY t.rank, t.id LIMIT 1;
