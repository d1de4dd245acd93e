-- name: StartForm :execrows
INSERT INTO form_results AS f (id, expires_at) VALUES (@id, now() + @lifetime::interval)
ON CONFLICT (id) DO UPDATE SET sealed = NULL, expires_at = excluded.expires_at WHERE f.expires_at <= now();

-- name: SaveFormResult :exec
INSERT INTO form_results (id, sealed, expires_at) VALUES (@id, @sealed, now() + @lifetime::interval)
ON CONFLICT (id) DO UPDATE SET sealed = excluded.sealed, expires_at = excluded.expires_at;

-- name: FindFormResult :many
SELECT sealed FROM form_results WHERE id = $1 AND expires_at > now();

-- name: DeleteFormResult :exec
DELETE FROM form_results WHERE id = $1;

-- name: DeleteOldFormResults :exec
DELETE FROM form_results WHERE expires_at <= now();
