-- name: ListTasks :many
SELECT t.id, t.number, p.slug, t.title, t.priority, t.status, t.waiting_reason, t.stage_id, t.created_at, t.updated_at,
       (SELECT count(*) FROM stages s WHERE s.task_id = t.id)::integer AS stage_count
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.id < @before_id
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
  AND (@status::text = '' OR t.status = @status::text)
  AND (sqlc.narg(waiting)::boolean IS NULL OR (t.waiting_reason IS NOT NULL) = sqlc.narg(waiting)::boolean)
  AND (@pattern::text = '' OR t.title ILIKE @pattern::text OR t.spec ILIKE @pattern::text)
ORDER BY t.id DESC
LIMIT @row_limit::integer;

-- name: StageSummaries :many
SELECT id, position, title, status, review_mode, attempt, assignee FROM stages WHERE id = ANY (@ids::bigint[]);
