-- name: MissingProjects :many
SELECT given.slug::text FROM unnest(@slugs::text[]) AS given (slug) WHERE NOT EXISTS (SELECT FROM projects p WHERE p.slug = given.slug);

-- name: RemoveProjectFromLimits :exec
-- Takes a project that has just been deleted off everything that is limited to it, and revokes the keys that had no other.
WITH of_people AS (
    UPDATE people p SET projects = without_deleted_projects(p.projects), version = p.version + 1 WHERE @slug::text = ANY (p.projects)
), of_destinations AS (
    UPDATE destinations d SET projects = without_deleted_projects(d.projects) WHERE @slug::text = ANY (d.projects)
), of_runners AS (
    UPDATE runner_roles r SET key_projects = without_deleted_projects(r.key_projects) WHERE @slug::text = ANY (r.key_projects)
)
UPDATE keys k
SET projects = without_deleted_projects(k.projects),
    revoked_at = CASE WHEN k.projects <@ ARRAY[@slug::text] THEN coalesce(k.revoked_at, now()) ELSE k.revoked_at END
WHERE @slug::text = ANY (k.projects);

-- name: LimitOfPerson :one
SELECT projects FROM people WHERE id = $1;

-- name: LimitOfKey :one
SELECT projects FROM keys WHERE id = split_part(@credential::text, ':', 2)::bigint;

-- name: MarkPrivateChats :exec
-- A private chat with the bot has the id of its user.
UPDATE destinations d SET person_id = a.person_id FROM telegram_accounts a
WHERE d.channel = 'telegram' AND d.address = a.user_id::text AND d.person_id IS DISTINCT FROM a.person_id;

-- name: LimitsThatName :many
-- Lists the limits of the people and the live keys that may use this project.
SELECT p.projects FROM people p WHERE @slug::text = ANY (p.projects)
UNION
SELECT k.projects FROM keys k WHERE @slug::text = ANY (k.projects) AND k.revoked_at IS NULL AND (k.expires_at IS NULL OR k.expires_at > now());
