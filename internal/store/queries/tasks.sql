-- name: OpenTaskIDs :many
-- Lists the open tasks that match, newest first. The + 0 keeps the planner from walking through all tasks by id.
SELECT t.id FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.lane IN ('draft', 'waiting', 'work', 'review', 'held', 'person') AND t.id + 0 < @before_id::bigint
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
  AND (@status::text = '' OR t.status::text = @status::text)
  AND (sqlc.narg(waiting)::boolean IS NULL OR (t.lane = 'person') = sqlc.narg(waiting)::boolean)
ORDER BY t.id + 0 DESC LIMIT @row_limit::integer;

-- name: NumberedTaskIDs :many
SELECT t.id FROM projects p JOIN tasks t ON t.project_id = p.id AND t.number = @number
WHERE (@project::text = '' OR p.slug = @project::text)
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
  AND (@status::text = '' OR t.status::text = @status::text)
  AND (sqlc.narg(waiting)::boolean IS NULL OR (t.lane = 'person') = sqlc.narg(waiting)::boolean)
ORDER BY t.id DESC;

-- name: CountTasks :one
-- Counts without reading the tasks that are done: tasks are numbered with no gap, and deleted only with their project.
-- The cancelled ones are told from them only with split_closed.
WITH wanted AS (SELECT p.id FROM projects p WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
SELECT count(*) AS open,
       count(*) FILTER (WHERE (@status::text = '' OR t.status::text = @status::text)
           AND (sqlc.narg(waiting)::boolean IS NULL OR (t.lane = 'person') = sqlc.narg(waiting)::boolean)) AS open_matching,
       (SELECT coalesce(sum(n.last_number), 0) FROM task_numbers n JOIN wanted ON wanted.id = n.project_id)::bigint AS created,
       (SELECT count(*) FROM closed_tasks c
        WHERE @split_closed::boolean AND c.project_id = ANY (ARRAY(SELECT id FROM wanted)) AND c.lane = 'cancelled')::bigint AS cancelled
FROM tasks t JOIN wanted ON wanted.id = t.project_id
WHERE t.lane IN ('draft', 'waiting', 'work', 'review', 'held', 'person');

-- name: ClosedTaskIDs :many
-- Lists the newest closed tasks of the wanted lanes.
-- A closed task's route is work with no profile, and its rank is 0. Said as a range, the rank leaves only the lane's index able to give this order.
SELECT newest.id FROM projects p, unnest(@lanes::text[]) AS wanted, LATERAL (
    SELECT t.id FROM tasks t WHERE t.lane = wanted::lane AND t.project_id = p.id AND t.route = 'work' AND t.route_profile = ''
      AND t.rank >= 0 AND t.rank <= 0 AND t.id < @before_id::bigint
    ORDER BY t.rank DESC, t.id DESC LIMIT @row_limit::integer) newest
WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])
ORDER BY newest.id DESC LIMIT @row_limit::integer;

-- name: PlanForEachValue :exec
-- Has the rest of the transaction planned for its actual arguments, which a search needs:
-- a rare word is found through the trigram index, and a common one by reading the newest tasks.
SELECT set_config('plan_cache_mode', 'force_custom_plan', true);

-- name: SearchTasks :many
SELECT w.task_id FROM task_words w JOIN tasks t ON t.id = w.task_id
WHERE w.words ILIKE @first::text AND (@second::text = '' OR w.words ILIKE @second::text) AND (@third::text = '' OR w.words ILIKE @third::text)
  AND (cardinality(@others::text[]) = 0 OR w.words ILIKE ALL (@others::text[]))
  AND w.task_id < @before_id::bigint AND t.lane = ANY ((@lanes::text[])::lane[])
  AND (@status::text = '' OR t.status::text = @status::text)
  AND (@slugs::text[] IS NULL OR t.project_id IN (SELECT p.id FROM projects p WHERE p.slug = ANY (@slugs::text[])))
ORDER BY w.task_id DESC LIMIT @row_limit::integer;

-- name: SortedTaskIDs :many
-- Lists tasks in an order that no index has, so it reads all that match. With among, it reads only those.
SELECT t.id FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE (@among::bigint[] IS NULL OR t.id = ANY (@among::bigint[]))
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
  AND (@status::text = '' OR t.status::text = @status::text)
  AND (sqlc.narg(waiting)::boolean IS NULL OR (t.lane = 'person') = sqlc.narg(waiting)::boolean)
ORDER BY CASE @sort::text WHEN 'oldest' THEN t.id END,
         CASE @sort::text WHEN 'updated' THEN t.updated_at END DESC,
         CASE @sort::text WHEN 'cost' THEN t.cost_usd END DESC,
         CASE @sort::text WHEN 'priority' THEN array_position(ARRAY['high', 'normal', 'low'], t.priority::text) END,
         t.id DESC
OFFSET @skipped::bigint LIMIT @row_limit::integer;

-- name: TaskSummaries :many
SELECT t.id, t.number, p.slug, t.title, t.priority, t.status, t.waiting_reason, t.stage_id, t.created_at, t.updated_at,
       t.input_tokens, t.output_tokens, t.cached_tokens, t.cost_usd, t.unknown_costs, t.seconds, t.dry_run, t.revision,
       (SELECT count(*) FROM stages s WHERE s.task_id = t.id AND s.kind <> 'plan')::integer AS stage_count,
       EXISTS (SELECT FROM closed_tasks c WHERE c.task_id = t.id AND c.landed) AS landed
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.id = ANY (@ids::bigint[])
ORDER BY array_position(@ids::bigint[], t.id);

-- name: StageSummaries :many
SELECT id, position, kind, title, status, review_mode, attempt, assignee, landing FROM stages WHERE id = ANY (@ids::bigint[]);
