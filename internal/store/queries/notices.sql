-- name: NoticeSettings :one
SELECT muted, bot_token, bot_username, bot_error, time_zone, digest_hour, digest_due_at, digest_sent_at FROM notice_settings;

-- name: LockNoticeSettings :exec
SELECT 1 FROM notice_settings FOR UPDATE;

-- name: SetNoticeSettings :exec
-- What was known about a bot goes with its token.
UPDATE notice_settings
SET muted = $1, bot_token = $2,
    bot_username = CASE WHEN bot_token = $2 THEN bot_username ELSE '' END,
    bot_error = CASE WHEN bot_token = $2 THEN bot_error ELSE '' END;

-- name: SetBotState :exec
UPDATE notice_settings SET bot_username = $1, bot_error = $2 WHERE bot_username <> $1 OR bot_error <> $2;

-- name: ListDestinations :many
SELECT d.*, coalesce(p.projects, '{}')::text[] AS person_projects FROM destinations d LEFT JOIN people p ON p.id = d.person_id ORDER BY d.id;

-- name: InsertDestination :exec
INSERT INTO destinations (channel, address, thread, title, projects, secret) VALUES ($1, $2, $3, $4, $5, $6);

-- name: UpdateDestination :exec
UPDATE destinations SET address = $2, title = $3, projects = $4, secret = $5 WHERE id = $1;

-- name: DeleteDestinationsExcept :exec
DELETE FROM destinations WHERE id <> ALL (@kept::bigint[]);

-- name: MarkDestinationHealthy :exec
UPDATE destinations SET last_error = '', failed_at = NULL, gave_up = false WHERE id = $1 AND failed_at IS NOT NULL;

-- name: MarkDestinationFailing :exec
UPDATE destinations
SET last_error = @cause, failed_at = now(), gave_up = coalesce(sqlc.narg(gave_up), gave_up), not_before = greatest(not_before, now() + @pause::interval)
WHERE id = @id;

-- name: LeasePolling :one
UPDATE notice_settings SET poller = @replica, poller_until = now() + @lease::interval
WHERE bot_token IS NOT NULL AND (poller = @replica OR poller_until <= now())
RETURNING bot_token;
