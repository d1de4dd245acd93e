-- name: LockByName :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: RepeatRequest :one
UPDATE requests SET repeated = true
WHERE credential = $1 AND operation = $2 AND request_id = $3 AND created_at > now() - interval '24 hours'
RETURNING result;

-- name: SaveRequestResult :exec
INSERT INTO requests (credential, operation, request_id, result) VALUES ($1, $2, $3, $4)
ON CONFLICT (credential, operation, request_id) DO UPDATE SET result = $4, repeated = false, created_at = now();

-- name: DeleteUnrepeatedRequest :execrows
DELETE FROM requests WHERE credential = $1 AND operation = $2 AND request_id = $3 AND NOT repeated;

-- name: DeleteOldRequests :execrows
DELETE FROM requests WHERE created_at <= now() - interval '24 hours';
