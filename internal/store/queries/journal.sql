-- name: AppendEntry :one
WITH entry AS (
    INSERT INTO journal (task_id, stage_id, kind, actor_type, actor_name, credential, credential_name, channel, body, meta, created_at)
    VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
    RETURNING id
)
INSERT INTO feed_inbox (entry_id) SELECT id FROM entry RETURNING entry_id;

-- name: EntriesAfter :many
SELECT * FROM journal WHERE task_id = @task_id AND id > @after_id ORDER BY id LIMIT @row_limit::integer;

-- name: NewestEntries :many
SELECT * FROM journal WHERE task_id = @task_id ORDER BY id DESC LIMIT @row_limit::integer;

-- name: NewestTransitions :many
SELECT stage_id::bigint, actor_name, meta, created_at FROM journal
WHERE task_id = @task_id AND meta ->> 'to' IS NOT NULL ORDER BY id DESC LIMIT @row_limit::integer;

-- name: NumberNewEvents :execrows
WITH committed AS (DELETE FROM feed_inbox RETURNING entry_id)
INSERT INTO feed (number, entry_id)
SELECT (SELECT coalesce(max(number), 0) FROM feed) + row_number() OVER (ORDER BY entry_id), entry_id FROM committed;

-- name: FeedHead :one
SELECT coalesce(max(number), 0)::bigint FROM feed;

-- name: FeedBetween :many
SELECT f.number AS event_id, sqlc.embed(j), p.slug, t.number
FROM feed f JOIN journal j ON j.id = f.entry_id JOIN tasks t ON t.id = j.task_id JOIN projects p ON p.id = t.project_id
WHERE f.number > @after AND f.number <= @until
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])) AND (@task_id::bigint = 0 OR t.id = @task_id::bigint)
ORDER BY f.number;

-- name: NotifyReplicas :exec
SELECT pg_notify('baton', @payload::text);

-- name: NewestRemarks :many
SELECT * FROM journal
WHERE task_id = @task_id AND stage_id = @stage_id::bigint AND kind IN ('rework', 'rollback') AND body <> ''
ORDER BY id DESC LIMIT @row_limit::integer;
