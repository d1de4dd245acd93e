-- name: ListParts :many
-- A part is touched once a person has commented on it, or changed what is its own and not the whole plan's.
SELECT t.id, t.number, t.title, t.status, t.revision, t.may_change,
       EXISTS (SELECT FROM journal j WHERE j.task_id = t.id AND j.actor_type = 'person' AND (j.kind IN ('comment', 'cancel')
           OR j.meta -> 'fields' ?| ARRAY['title', 'spec', 'acceptance', 'stages', 'may_change', 'profile', 'review_profile', 'depends_on'])) AS touched,
       ARRAY(SELECT o.id FROM dependencies d JOIN tasks o ON o.id = d.depends_on_id
             WHERE d.task_id = t.id AND t.part_of IN (o.id, o.part_of) AND o.status <> 'cancelled' ORDER BY o.id)::bigint[] AS depends_on
FROM tasks t WHERE t.part_of = @task_id AND t.part_of <> 0 AND t.status <> 'cancelled' ORDER BY t.id;

-- name: ListCancelledParts :many
SELECT t.number FROM tasks t
WHERE t.part_of = @task_id AND t.part_of <> 0 AND t.status = 'cancelled'
  AND EXISTS (SELECT FROM journal j WHERE j.task_id = t.id AND j.kind = 'ready')
ORDER BY t.id;

-- name: ListDroppedParts :many
-- Lists the drafts that were cancelled by someone, and not by a new plan.
SELECT t.number, t.title FROM tasks t
WHERE t.part_of = @task_id AND t.part_of <> 0 AND t.status = 'cancelled'
  AND NOT EXISTS (SELECT FROM journal j WHERE j.task_id = t.id AND (j.kind = 'ready' OR j.kind = 'cancel' AND j.actor_type = 'system'))
ORDER BY t.id;

-- name: ListPlanTasks :many
-- Lists all tasks of a plan, the first one first.
SELECT t.id, t.status FROM tasks t WHERE t.id = @first OR t.part_of = @first AND t.part_of <> 0 ORDER BY t.id <> @first, t.id;

-- name: SelectedPlanSpending :many
-- Sums what the other tasks of each selected task's plan have used.
SELECT t.id, sum(o.input_tokens + o.output_tokens)::bigint AS tokens, sum(o.tokens_forgiven)::bigint AS tokens_at_renewal,
       sum(o.cost_usd)::float8 AS cost_usd, sum(o.cost_forgiven)::float8 AS cost_at_renewal
FROM tasks t, LATERAL (
    SELECT f.input_tokens, f.output_tokens, f.tokens_forgiven, f.cost_usd, f.cost_forgiven FROM tasks f WHERE f.id = t.part_of
    UNION ALL
    SELECT s.input_tokens, s.output_tokens, s.tokens_forgiven, s.cost_usd, s.cost_forgiven FROM tasks s
    WHERE s.part_of = coalesce(nullif(t.part_of, 0), t.id) AND s.part_of <> 0 AND s.id <> t.id) o
WHERE t.id = ANY (selected_tasks())
GROUP BY t.id;

-- name: PlannerIsRunning :one
SELECT EXISTS (SELECT FROM planners WHERE project_id = $1);

-- name: ProjectsWithPlanner :many
SELECT p.slug FROM projects p WHERE p.id IN (SELECT project_id FROM planners) AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]));
