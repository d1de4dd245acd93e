-- name: InsertProject :one
INSERT INTO projects (slug, title, workdir, repo_url, default_branch, rules, archived, paused, max_active,
                      default_lease_seconds, stale_after_seconds, max_attempts, independence, human_review, last_stage_human, version,
                      landing, landing_method, landing_checks, repairs, daily_budget_usd, daily_budget_tokens, guard, protected_paths, prices,
                      agents, paused_with_all, landing_batch)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28)
ON CONFLICT (slug) DO NOTHING
RETURNING *;

-- name: UpdateProject :exec
UPDATE projects
SET title = $2, workdir = $3, repo_url = $4, default_branch = $5, rules = $6, archived = $7, paused = $8, max_active = $9,
    default_lease_seconds = $10, stale_after_seconds = $11, max_attempts = $12, independence = $13, human_review = $14,
    last_stage_human = $15, version = $16, landing = $17, landing_method = $18, landing_checks = $19, repairs = $20,
    daily_budget_usd = $21, daily_budget_tokens = $22, guard = $23, protected_paths = $24, prices = $25, agents = $26, paused_with_all = $27, landing_batch = $28,
    budget_set_at = CASE WHEN (daily_budget_usd, daily_budget_tokens, prices) = ($21, $22, $25) THEN budget_set_at ELSE now() END,
    budget_spent_at = CASE WHEN (daily_budget_usd, daily_budget_tokens, prices) = ($21, $22, $25) THEN budget_spent_at END
WHERE slug = $1;

-- name: GetProject :one
SELECT sqlc.embed(projects), clock_timestamp()::timestamptz AS now FROM projects WHERE slug = $1;

-- name: LockProject :one
SELECT * FROM projects WHERE slug = $1 FOR NO KEY UPDATE;

-- name: ListProjects :many
SELECT * FROM projects
WHERE (@with_archived::boolean OR NOT archived) AND (@slugs::text[] IS NULL OR slug = ANY (@slugs::text[])) AND slug > @after_slug::text
ORDER BY slug LIMIT sqlc.narg(row_limit)::bigint;

-- name: InsertProjectChange :exec
INSERT INTO project_changes (project_id, version, actor_type, actor_name, credential, credential_name, channel, fields)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8);

-- name: ListProjectChanges :many
SELECT * FROM project_changes WHERE project_id = @project_id AND version < @before_version::bigint
ORDER BY version DESC LIMIT @row_limit::integer;

-- name: CountInProgress :one
SELECT count(*)::integer FROM tasks WHERE project_id = $1 AND lane = 'held' AND active_status = 'in_progress';

-- name: OpenDependentsOfProject :many
SELECT DISTINCT p.slug, t.number
FROM tasks needed
JOIN dependencies d ON d.depends_on_id = needed.id
JOIN tasks t ON t.id = d.task_id
JOIN projects p ON p.id = t.project_id
WHERE needed.project_id = $1 AND t.project_id <> $1 AND t.status NOT IN ('done', 'cancelled')
ORDER BY 1, 2
LIMIT 10;

-- name: AllowJournalDeletion :exec
SELECT set_config('baton.deleting_project', 'on', true);

-- name: DeleteTasksOfProject :many
DELETE FROM tasks WHERE id = ANY (ARRAY(SELECT t.id FROM tasks t WHERE t.project_id = @project_id ORDER BY t.number LIMIT @row_limit::integer)) RETURNING id;

-- name: MarkProjectDeleting :exec
UPDATE projects SET deleting = true WHERE id = $1 AND NOT deleting;

-- name: ListProjectsBeingDeleted :many
SELECT * FROM projects WHERE deleting ORDER BY id;

-- name: DeleteJournals :exec
DELETE FROM journal WHERE task_id = ANY (@task_ids::bigint[]);

-- name: DeleteProject :exec
DELETE FROM projects WHERE id = $1;

-- name: NoteProjectDeleted :exec
INSERT INTO deleted_projects (slug) VALUES ($1) ON CONFLICT (slug) DO UPDATE SET deleted_at = now();

-- name: ForgetProjectDeleted :exec
DELETE FROM deleted_projects WHERE slug = $1;

-- name: ListDeletedProjects :many
SELECT slug, deleted_at FROM deleted_projects WHERE slug = ANY (@slugs::text[]) ORDER BY slug;

-- name: CountLanes :many
-- Counts each project's tasks that are queued and open.
SELECT p.slug, t.lane, count(*)::integer AS count FROM projects p JOIN tasks t ON t.project_id = p.id
WHERE t.lane IN ('waiting', 'work', 'review', 'held', 'person') AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
GROUP BY p.slug, t.lane;
