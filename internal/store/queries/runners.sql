-- name: PutRunnerRole :exec
INSERT INTO runner_roles (credential, name, role, project_id, key_projects, credential_name, agent, state) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (credential, name, role, project_id) DO UPDATE SET key_projects = $5, credential_name = $6, agent = $7, state = $8, seen_at = now();

-- name: TrimRunnerRoles :exec
DELETE FROM runner_roles r WHERE r.credential = @credential AND r.seen_at <= (
    SELECT kept.seen_at FROM runner_roles kept WHERE kept.credential = @credential ORDER BY kept.seen_at DESC OFFSET @kept::integer LIMIT 1);

-- name: ListRunnerRoles :many
SELECT r.credential, r.credential_name, r.name, r.role, r.agent, r.state, r.seen_at, r.key_projects, now()::timestamptz AS now,
       coalesce(p.slug, '')::text AS project, coalesce(p.paused OR p.archived, false)::boolean AS project_paused
FROM runner_roles r LEFT JOIN projects p ON p.id = r.project_id
WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]) OR p.id IS NULL AND (r.key_projects = '{}' OR r.key_projects && @slugs::text[])
ORDER BY r.seen_at DESC LIMIT @row_limit::integer;

-- name: ListRunnerHolds :many
SELECT t.id, t.number, t.claim_holder, t.claim_credential::text AS credential, p.slug, s.id AS stage_id, s.title, s.status
FROM tasks t JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = t.stage_id
WHERE t.lane = 'held' AND (t.claim_credential, t.claim_holder) IN (SELECT credential, agent FROM runner_roles)
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
ORDER BY t.id LIMIT @row_limit::integer;

-- name: DeleteOldRunnerRoles :exec
DELETE FROM runner_roles WHERE seen_at < now() - @retention::interval;

-- name: PutMachine :execrows
UPDATE runner_roles SET machine = @machine
WHERE credential = @credential AND name = @name AND role = @role AND project_id IS NOT DISTINCT FROM sqlc.narg(project_id);

-- name: TakeOrders :one
WITH given AS (
    SELECT r.credential, r.name, r.role, r.project_id, r.orders FROM runner_roles r
    WHERE r.credential = @credential AND r.name = @name AND r.role = @role AND r.project_id IS NOT DISTINCT FROM sqlc.narg(project_id) AND r.orders <> '[]'
    FOR UPDATE
)
UPDATE runner_roles taken SET orders = '[]' FROM given
WHERE (taken.credential, taken.name, taken.role) = (given.credential, given.name, given.role) AND taken.project_id IS NOT DISTINCT FROM given.project_id
RETURNING given.orders::jsonb;

-- name: ListMachines :many
-- Lists what the runners that serve any of these projects last said of their machines, newest first.
SELECT r.credential, r.name, r.role, r.project_id, coalesce(p.slug, '')::text AS project, r.machine, r.orders
FROM runner_roles r LEFT JOIN projects p ON p.id = r.project_id
WHERE r.machine IS NOT NULL
  AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]) OR p.id IS NULL AND (r.key_projects = '{}' OR r.key_projects && @slugs::text[]))
ORDER BY r.seen_at DESC LIMIT @row_limit::integer;

-- name: AddOrder :exec
UPDATE runner_roles SET orders = orders || @added::jsonb
WHERE credential = @credential AND name = @name AND role = @role AND project_id IS NOT DISTINCT FROM sqlc.narg(project_id) AND NOT orders @> @added::jsonb;
