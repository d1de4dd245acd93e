-- +goose Up

ALTER TABLE projects
    ADD COLUMN landing        text NOT NULL DEFAULT 'none' CHECK (landing IN ('none', 'merge', 'pull_request')),
    ADD COLUMN landing_method text NOT NULL DEFAULT 'squash' CHECK (landing_method IN ('squash', 'merge_commit')),
    ADD COLUMN landing_checks text[] NOT NULL DEFAULT '{}',
    ADD COLUMN repairs        text NOT NULL DEFAULT 'agent' CHECK (repairs IN ('agent', 'person'));

ALTER TABLE stages
    ADD COLUMN kind            text NOT NULL DEFAULT 'work',
    ADD COLUMN result_commit   jsonb,
    ADD COLUMN files           jsonb,
    ADD COLUMN task_changes    jsonb,
    ADD COLUMN person_accepted boolean NOT NULL DEFAULT false,
    ADD COLUMN landing         jsonb,
    -- True while runners have to look after the landing without a claim.
    ADD COLUMN watched         boolean NOT NULL DEFAULT false;

CREATE INDEX stages_watched ON stages (id) WHERE watched;

-- Who may take the task's offer, as the rules decided it at the last move.
ALTER TABLE tasks
    ADD COLUMN route      text NOT NULL DEFAULT 'work',
    ADD COLUMN barred     text[] NOT NULL DEFAULT '{}',
    ADD COLUMN turn_until timestamptz;

UPDATE tasks t SET barred = coalesce(s.authors, '{}') FROM stages s WHERE s.id = t.stage_id AND t.active_status = 'review';

DROP INDEX tasks_by_lane;
CREATE INDEX tasks_by_lane ON tasks (lane, project_id, route, rank, id);
CREATE INDEX tasks_taking_turns ON tasks (project_id, turn_until) WHERE turn_until IS NOT NULL;

-- The tasks, apart from those that would land on a base where it is another task's turn. An empty branch is the project's default.
-- A task whose own turn is running is always among them, so two turns that overlap cannot hold each other up.
CREATE VIEW offers AS
SELECT t.id, t.project_id, t.lane, t.route, t.rank, t.barred, t.active_at FROM tasks t
WHERE t.turn_until IS NULL OR t.lane <> 'work' OR t.turn_until > now() OR NOT EXISTS (
    SELECT FROM tasks other JOIN projects p ON p.id = other.project_id
    WHERE other.project_id = t.project_id AND other.turn_until > now()
      AND coalesce(nullif(other.branch, ''), p.default_branch) = coalesce(nullif(t.branch, ''), p.default_branch));

-- Everything that needs a person: what a move left waiting, and what has been silent for too long.
CREATE OR REPLACE VIEW waits AS
SELECT w.task_id::bigint AS task_id, w.reason::text AS reason, w.since::timestamptz AS since
FROM (SELECT id, paused, now() - stale_after_seconds * interval '1 second' AS stale_before FROM projects WHERE NOT archived) p,
LATERAL (
    SELECT t.id AS task_id, t.waiting_reason AS reason, t.active_at AS since
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'person'
    UNION ALL
    SELECT t.id, 'silent_claim', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'held' AND t.claim_expires_at IS NULL AND t.active_at < p.stale_before
    UNION ALL
    SELECT t.id, 'no_reviewer', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'review' AND NOT p.paused AND t.active_at < p.stale_before
    UNION ALL
    SELECT idle.id, 'no_worker', idle.since FROM (
        SELECT oldest.id, greatest(oldest.active_at,
            (SELECT max(h.held_at) FROM tasks h WHERE h.project_id = p.id AND h.lane IN ('waiting', 'work', 'review', 'person')),
            (SELECT max(c.held_at) FROM closed_tasks c WHERE c.project_id = p.id)) AS since
        FROM (SELECT t.id, t.active_at FROM tasks t
              WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'work' AND NOT p.paused AND t.active_at < p.stale_before
                AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held')
              ORDER BY t.active_at, t.id LIMIT 1) oldest
        OFFSET 0) idle
    WHERE idle.since < p.stale_before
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
