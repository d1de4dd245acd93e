-- name: ClaimComments :many
-- Lists what workflow.ClaimComments describes. It stops, going back in time, after the entry that reaches the byte limit.
SELECT j.id, j.kind, j.actor_type, j.actor_name, j.body, j.created_at, sized.total::integer AS total,
       coalesce((SELECT s.position FROM stages s WHERE s.id = j.stage_id), 0)::integer AS position
FROM (
    SELECT e.id, count(*) OVER () AS total, row_number() OVER newest AS place, sum(octet_length(e.body)) OVER newest - octet_length(e.body) AS bytes_before
    FROM journal e
    WHERE e.task_id = @task_id AND e.kind IN ('comment', 'release') AND e.body <> '' AND NOT e.meta ? 'late' AND (e.actor_type = 'person' OR e.id = (
        SELECT max(r.id) FROM journal r
        WHERE r.task_id = @task_id AND r.stage_id = @stage_id::bigint AND r.kind = 'release' AND r.body <> '' AND r.actor_type <> 'system'
          AND (r.meta ->> 'attempt')::integer = @attempt::integer))
    WINDOW newest AS (ORDER BY e.id DESC)
) sized JOIN journal j ON j.id = sized.id
WHERE sized.place <= @row_limit::integer AND sized.bytes_before < @byte_limit::integer ORDER BY j.id;

-- name: SelectedWithComments :many
-- Lists the selected tasks for which ClaimComments could find anything.
SELECT selected.id::bigint FROM (SELECT unnest(selected_tasks()) AS id) selected
WHERE (SELECT true FROM journal e WHERE e.task_id = selected.id AND e.kind IN ('comment', 'release') AND e.body <> '' LIMIT 1);
