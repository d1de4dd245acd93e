-- name: SigningKey :one
SELECT secret FROM signing_key;

-- name: InsertClient :exec
INSERT INTO oauth_clients (id, name, redirect_uris) VALUES ($1, $2, $3);

-- name: TrimUnapprovedClients :exec
DELETE FROM oauth_clients
WHERE id IN (SELECT c.id FROM oauth_clients c WHERE NOT c.approved ORDER BY c.created_at DESC OFFSET @keep::integer FOR UPDATE SKIP LOCKED);

-- name: FindClient :one
SELECT id, name, redirect_uris FROM oauth_clients WHERE id = $1;

-- name: InsertGrant :execrows
-- Stores a grant in the epoch of the sign-in that consented, and inserts nothing if that has ended.
WITH approved AS (UPDATE oauth_clients c SET approved = true WHERE c.id = @client_id)
INSERT INTO grants (person_id, epoch, client_id, client_name, resource, scopes, redirect_uri, code_hash, code_challenge, expires_at)
SELECT s.person_id, s.epoch, @client_id, @client_name, @resource, @scopes, @redirect_uri, @code_hash, @code_challenge, now() + @lifetime::interval
FROM live_sign_ins s WHERE 'sign_in:' || s.id = @credential::text;

-- name: LockGrantByCode :one
SELECT g.* FROM grants g WHERE g.code_hash = $1 AND NOT credential_has_ended('grant:' || g.id) FOR UPDATE;

-- name: LockGrantByRefreshToken :one
SELECT g.* FROM grants g
WHERE g.id = (SELECT r.grant_id FROM refresh_tokens r WHERE r.secret_hash = $1 AND r.expires_at > now())
  AND NOT credential_has_ended('grant:' || g.id)
FOR UPDATE;

-- name: UseRefreshToken :one
WITH earlier AS (SELECT e.used_at FROM refresh_tokens e WHERE e.secret_hash = @secret_hash)
UPDATE refresh_tokens r SET used_at = coalesce(r.used_at, clock_timestamp()) WHERE r.secret_hash = @secret_hash
RETURNING coalesce((SELECT earlier.used_at FROM earlier) + @grace::interval < clock_timestamp(), false)::boolean AS replayed;

-- name: RenewGrant :exec
WITH renewed AS (UPDATE grants g SET renewed_at = now(), expires_at = now() + @lifetime::interval WHERE g.id = @grant_id RETURNING g.id, g.expires_at)
INSERT INTO refresh_tokens (secret_hash, grant_id, expires_at) SELECT @secret_hash, renewed.id, renewed.expires_at FROM renewed;

-- name: DeleteGrant :exec
DELETE FROM grants WHERE id = $1;

-- name: PersonOfGrant :one
SELECT p.* FROM live_grants g JOIN people p ON p.id = g.person_id WHERE g.id = $1;

-- name: ListGrants :many
SELECT * FROM live_grants WHERE person_id = $1 AND renewed_at IS NOT NULL ORDER BY id DESC;
