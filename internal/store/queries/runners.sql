-- name: PutRunnerRole :exec
INSERT INTO runner_roles (credential, name, role, project_id, key_projects, credential_name, agent, state) VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
ON CONFLICT (credential, name, role, project_id) DO UPDATE SET key_projects = $5, credential_name = $6, agent = $7, state = $8, seen_at = now();

-- name: TrimRunnerRoles :exec
DELETE FROM runner_roles r WHERE r.credential = @credential AND r.seen_at <= (
    SELECT kept.seen_at FROM runner_roles kept WHERE kept.credential = @credential ORDER BY kept.seen_at DESC OFFSET @kept::integer LIMIT 1);

-- name: ListRunnerRoles :many
SELECT r.credential, r.credential_name, r.name, r.role, r.agent, r.state, r.seen_at, now()::timestamptz AS now,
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
