-- name: AppendEntries :many
WITH entries AS (
    INSERT INTO journal (task_id, stage_id, kind, actor_type, actor_name, credential, credential_name, channel, body, meta, created_at)
    SELECT u.task_id, u.stage_id, u.kind, u.actor_type, u.actor_name, u.credential, u.credential_name, u.channel, u.body, u.meta, u.created_at
    FROM json_populate_recordset(NULL::journal, @changes::json) u
    RETURNING id
)
INSERT INTO feed_inbox (entry_id) SELECT id FROM entries RETURNING entry_id;

-- name: EntriesAfter :many
-- Each query with a byte_limit stops after the entry that reaches it, so that long entries never leave the database in bulk.
SELECT sqlc.embed(j), sized.followed FROM (
    SELECT id, sum(bytes) OVER in_order - bytes AS bytes_before, (lead(id) OVER in_order IS NOT NULL)::boolean AS followed
    FROM (
        SELECT e.id, octet_length(e.body) + octet_length(e.meta::text) AS bytes FROM journal e
        WHERE e.task_id = @task_id AND e.id > @after_id ORDER BY e.id LIMIT @candidate_limit::integer
    ) candidates WINDOW in_order AS (ORDER BY id)
) sized JOIN journal j ON j.id = sized.id
WHERE sized.bytes_before < @byte_limit::integer ORDER BY j.id LIMIT @row_limit::integer;

-- name: NewestEntries :many
SELECT j.* FROM (
    SELECT id, sum(bytes) OVER (ORDER BY id DESC) - bytes AS bytes_before
    FROM (
        SELECT e.id, octet_length(e.body) + octet_length(e.meta::text) AS bytes FROM journal e
        WHERE e.task_id = @task_id ORDER BY e.id DESC LIMIT @row_limit::integer
    ) candidates
) sized JOIN journal j ON j.id = sized.id
WHERE sized.bytes_before < @byte_limit::integer ORDER BY j.id;

-- name: ChangesAfterRevision :many
SELECT kind, stage_id, actor_name, ARRAY(SELECT jsonb_array_elements_text(meta -> 'fields'))::text[] AS fields FROM journal
WHERE task_id = @task_id AND (meta ->> 'revision')::bigint > @revision::bigint ORDER BY id LIMIT @row_limit::integer;

-- name: NewestTransitions :many
SELECT stage_id::bigint, actor_name, created_at,
       coalesce(meta ->> 'from', '')::text AS from_status, (meta ->> 'to')::text AS to_status, coalesce(meta ->> 'attempt', '0')::integer AS attempt
FROM journal WHERE task_id = @task_id AND meta ->> 'to' IS NOT NULL ORDER BY id DESC LIMIT @row_limit::integer;

-- name: NumberNewEvents :execrows
WITH committed AS (DELETE FROM feed_inbox RETURNING entry_id)
INSERT INTO feed (number, entry_id)
SELECT (SELECT coalesce(max(number), 0) FROM feed) + row_number() OVER (ORDER BY entry_id), entry_id FROM committed;

-- name: FeedHead :one
SELECT coalesce(max(number), 0)::bigint FROM feed;

-- name: FeedBetween :many
SELECT sized.event_id, sqlc.embed(j), sized.slug, sized.number, sized.followed FROM (
    SELECT event_id, id, slug, number,
           sum(bytes) OVER in_order - bytes AS bytes_before, (lead(id) OVER in_order IS NOT NULL)::boolean AS followed
    FROM (
        SELECT f.number AS event_id, e.id, p.slug, t.number, octet_length(e.body) + octet_length(e.meta::text) AS bytes
        FROM feed f JOIN journal e ON e.id = f.entry_id JOIN tasks t ON t.id = e.task_id JOIN projects p ON p.id = t.project_id
        WHERE f.number > @after AND f.number <= @until
          AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])) AND (@task_id::bigint = 0 OR t.id = @task_id::bigint)
    ) candidates WINDOW in_order AS (ORDER BY event_id)
) sized JOIN journal j ON j.id = sized.id
WHERE sized.bytes_before < @byte_limit::integer ORDER BY sized.event_id;

-- name: NewestEventOfEachProject :many
SELECT p.slug, newest.number FROM (
    SELECT (SELECT t.project_id FROM tasks t WHERE t.id = (SELECT e.task_id FROM journal e WHERE e.id = f.entry_id)) AS project_id, max(f.number)::bigint AS number
    FROM feed f WHERE f.number > @after AND f.number <= @until GROUP BY 1
) newest JOIN projects p ON p.id = newest.project_id;

-- name: NotifyReplicas :exec
SELECT pg_notify('baton', @payload::text);

-- name: NewestRemarks :many
SELECT j.* FROM journal j
WHERE j.task_id = @task_id AND j.stage_id = @stage_id::bigint AND j.body <> ''
  AND (j.kind IN ('rework', 'rollback') OR j.kind = 'comment' AND j.meta -> 'line_remarks' IS NOT NULL)
  AND j.id >= (SELECT coalesce(max(r.id), 0) FROM journal r WHERE r.task_id = @task_id AND r.stage_id = @stage_id::bigint AND r.kind = 'rollback')
ORDER BY j.id DESC LIMIT @row_limit::integer;
