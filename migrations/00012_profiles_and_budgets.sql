-- +goose Up

ALTER TABLE projects
    ADD COLUMN daily_budget_usd    double precision NOT NULL DEFAULT 0,
    ADD COLUMN daily_budget_tokens bigint NOT NULL DEFAULT 0,
    ADD COLUMN budget_set_at       timestamptz NOT NULL DEFAULT now(),
    -- Set while the last 24 hours have used up a daily budget.
    ADD COLUMN budget_spent_at     timestamptz;

ALTER TABLE stages
    ADD COLUMN profile        text NOT NULL DEFAULT '',
    ADD COLUMN review_profile text NOT NULL DEFAULT '';

ALTER TABLE tasks
    ADD COLUMN profile        text NOT NULL DEFAULT '',
    ADD COLUMN review_profile text NOT NULL DEFAULT '',
    ADD COLUMN budget_usd     double precision NOT NULL DEFAULT 0,
    ADD COLUMN cost_forgiven  double precision NOT NULL DEFAULT 0,
    ADD COLUMN costless_tokens bigint NOT NULL DEFAULT 0,
    ADD COLUMN external_ref   text NOT NULL DEFAULT '',
    -- The profile that the current stage needs for its next step, as the rules decided it at the last move.
    ADD COLUMN route_profile  text NOT NULL DEFAULT '';

CREATE UNIQUE INDEX tasks_by_external_ref ON tasks (project_id, external_ref) WHERE external_ref <> '';

DROP INDEX tasks_by_lane;
CREATE INDEX tasks_by_lane ON tasks (lane, project_id, route, route_profile, rank, id);
CREATE INDEX tasks_by_profile ON tasks (project_id, route_profile, active_at, id) WHERE route_profile <> '';

CREATE OR REPLACE VIEW offers AS
SELECT t.id, t.project_id, t.lane, t.route, t.rank, t.barred, t.active_at, t.route_profile FROM tasks t
WHERE t.turn_until IS NULL OR t.lane <> 'work' OR t.turn_until > now() OR NOT EXISTS (
    SELECT FROM tasks other JOIN projects p ON p.id = other.project_id
    WHERE other.project_id = t.project_id AND other.turn_until > now()
      AND coalesce(nullif(other.branch, ''), p.default_branch) = coalesce(nullif(t.branch, ''), p.default_branch));

-- The profiles that runners offer to each project just now, for work or for reviews. A runner that has been silent for 45 seconds is offline.
CREATE VIEW offered_profiles AS
SELECT p.id AS project_id, (CASE r.role WHEN 'worker' THEN 'work' ELSE 'review' END)::lane AS lane, (offered.profile ->> 'name')::text AS name
FROM runner_roles r
JOIN projects p ON p.id = r.project_id OR r.project_id IS NULL AND (r.key_projects = '{}' OR p.slug = ANY (r.key_projects)),
LATERAL (SELECT jsonb_array_elements(r.state -> 'profiles') AS profile) offered
WHERE r.seen_at > now() - interval '45 seconds' AND NOT r.state ? 'stopped';

-- Everything that needs a person: what a move left waiting, and what has been silent for too long. A task has at most one row.
CREATE OR REPLACE VIEW waits AS
SELECT w.task_id::bigint AS task_id, w.reason::text AS reason, w.since::timestamptz AS since
FROM (SELECT id, paused, budget_spent_at, now() - stale_after_seconds * interval '1 second' AS stale_before FROM projects WHERE NOT archived) p,
LATERAL (
    SELECT t.id AS task_id, t.waiting_reason AS reason, t.active_at AS since
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'person'
    UNION ALL
    SELECT t.id, 'silent_claim', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'held' AND t.claim_expires_at IS NULL AND t.active_at < p.stale_before
    UNION ALL
    SELECT t.id, 'no_reviewer', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'review' AND t.route_profile = '' AND NOT p.paused AND t.active_at < p.stale_before
    UNION ALL
    SELECT idle.id, 'no_worker', idle.since FROM (
        SELECT oldest.id, greatest(oldest.active_at,
            (SELECT max(h.held_at) FROM tasks h WHERE h.project_id = p.id AND h.lane IN ('waiting', 'work', 'review', 'person')),
            (SELECT max(c.held_at) FROM closed_tasks c WHERE c.project_id = p.id)) AS since
        FROM (SELECT t.id, t.active_at FROM tasks t
              WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'work' AND t.route_profile = '' AND t.active_at < p.stale_before
                AND NOT p.paused AND p.budget_spent_at IS NULL
                AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held')
              ORDER BY t.active_at, t.id LIMIT 1) oldest
        OFFSET 0) idle
    WHERE idle.since < p.stale_before
    UNION ALL
    SELECT oldest.id, 'no_profile', oldest.active_at FROM (
        SELECT DISTINCT ON (t.route_profile, t.lane) t.id, t.lane, t.route_profile, t.active_at FROM tasks t
        WHERE t.project_id = p.id AND t.route_profile <> '' AND t.active_at < p.stale_before AND NOT p.paused
          AND (t.lane = 'review' OR t.lane = 'work' AND p.budget_spent_at IS NULL)
        ORDER BY t.route_profile, t.lane, t.active_at, t.id
        OFFSET 0) oldest
    WHERE NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held' AND h.route_profile = oldest.route_profile)
      AND NOT EXISTS (SELECT 1 FROM offered_profiles o WHERE o.project_id = p.id AND o.lane = oldest.lane AND o.name = oldest.route_profile)
    UNION ALL
    (SELECT t.id, 'daily_budget', greatest(t.active_at, p.budget_spent_at)
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'work' AND NOT p.paused AND p.budget_spent_at IS NOT NULL
     ORDER BY t.active_at, t.id LIMIT 1)
    UNION ALL
    SELECT idle.id, 'no_lander', idle.since FROM (
        SELECT oldest.id, greatest(oldest.active_at, (SELECT max(c.held_at) FROM closed_tasks c WHERE c.project_id = p.id)) AS since
        FROM (SELECT t.id, t.active_at FROM offers t
              WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'land' AND NOT p.paused AND t.active_at < p.stale_before
                AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held' AND h.route = 'land')
              ORDER BY t.active_at, t.id LIMIT 1) oldest
        OFFSET 0) idle
    WHERE idle.since < p.stale_before
    UNION ALL
    SELECT t.id, 'pull_request', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'waiting' AND t.route = 'land'
      AND (SELECT NOT s.landing ? 'failing_base' FROM stages s WHERE s.id = t.stage_id)
    UNION ALL
    (SELECT t.id, 'base_fails', t.active_at
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'waiting' AND t.route = 'land'
       AND (SELECT s.landing ? 'failing_base' FROM stages s WHERE s.id = t.stage_id)
     ORDER BY t.active_at, t.id LIMIT 1)
) w;
