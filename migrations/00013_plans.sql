-- +goose Up

ALTER TABLE tasks
    -- Null for a task that no planner wrote.
    ADD COLUMN assignment         text,
    ADD COLUMN ready_when_planned boolean NOT NULL DEFAULT false,
    -- The first task of the plan that made this one, which is in the same project, or 0.
    ADD COLUMN part_of            bigint NOT NULL DEFAULT 0;

CREATE INDEX tasks_by_plan ON tasks (part_of) WHERE part_of <> 0;

-- A planner's run outlasts its stage, and keeps the position 0.
DROP VIEW run_details;
CREATE VIEW run_details AS
SELECT r.*, p.slug, t.number, coalesce(s.position, 0)::integer AS position, coalesce(t.claim_token = r.claim_token, false)::boolean AS claim_is_live
FROM runs r JOIN tasks t ON t.id = r.task_id JOIN projects p ON p.id = t.project_id LEFT JOIN stages s ON s.id = r.stage_id;

-- The projects that a runner can plan for just now. A runner that has been silent for 45 seconds is offline.
CREATE VIEW planners AS
SELECT p.id AS project_id
FROM runner_roles r JOIN projects p ON p.id = r.project_id OR r.project_id IS NULL AND (r.key_projects = '{}' OR p.slug = ANY (r.key_projects))
WHERE r.role = 'planner' AND r.seen_at > now() - interval '45 seconds' AND NOT r.state ?| ARRAY['stopped', 'fault'];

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
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'work' AND t.route <> 'land' AND NOT p.paused AND p.budget_spent_at IS NOT NULL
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
    UNION ALL
    (SELECT t.id, 'no_planner', t.active_at
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'plan' AND NOT p.paused AND t.active_at < p.stale_before
       AND p.budget_spent_at IS NULL AND NOT EXISTS (SELECT 1 FROM planners WHERE planners.project_id = p.id)
     ORDER BY t.active_at, t.id LIMIT 1)
) w;
