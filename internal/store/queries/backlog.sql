-- name: MeasureQueue :many
-- Counts the active stages by status, with the age of the oldest. The subquery keeps the planner from scanning all stages.
SELECT t.active_status::text AS status, count(*)::integer AS count,
       coalesce(extract(epoch FROM now() - min((SELECT s.updated_at FROM stages s WHERE s.id = t.stage_id)) FILTER (WHERE NOT p.paused)), 0)::float8 AS oldest_seconds
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.lane IN ('work', 'review', 'held', 'person') AND t.active_status IS NOT NULL AND NOT p.archived
GROUP BY 1;

-- name: CountBacklog :one
SELECT (SELECT count(*) FROM waits)::integer AS waits,
       (SELECT count(*) FROM river_job WHERE kind = @kind AND state IN ('available', 'running', 'retryable', 'scheduled'))::integer AS notices;
