-- name: LockByName :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: RepeatRequest :one
UPDATE requests SET repeated = true
WHERE credential = $1 AND operation = $2 AND request_id = $3 AND created_at > now() - interval '24 hours' AND request_is_stored($1, $2, $3)
RETURNING result;

-- name: TryLockByNames :many
SELECT pg_try_advisory_xact_lock(hashtextextended(name, 0)) FROM unnest(@names::text[]) name;

-- name: SaveRequestResults :exec
INSERT INTO requests (credential, operation, request_id, result)
SELECT unnest(@credentials::text[]), unnest(@operations::text[]), unnest(@request_ids::text[]), unnest(@results::bytea[])
ON CONFLICT (credential, operation, request_id) DO UPDATE SET result = excluded.result, repeated = false, created_at = now();

-- name: DeleteUnrepeatedRequest :execrows
DELETE FROM requests WHERE credential = $1 AND operation = $2 AND request_id = $3 AND NOT repeated;

-- name: DeleteOldRequests :execrows
DELETE FROM requests WHERE created_at <= now() - interval '24 hours';
