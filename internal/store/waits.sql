-- Everything that needs a person: what a move left waiting, and the stalls. A task has at most one row.
--
-- A stall depends on the clock and on other tasks, so no move can decide it, and its rule is here. Each reason is a workflow.Wait.
-- Paused projects have no stalls that a worker, a reviewer or a planner would end.
--
-- To change a rule, edit this file: Store.Migrate installs it whenever it differs from what the database has.
-- A migration has to drop the view only if it changes the view's columns, or drops or alters one that the view reads.
-- OFFSET 0 keeps PostgreSQL from merging a subquery into the query around it, so that each is run once.
CREATE OR REPLACE VIEW waits AS
SELECT w.task_id::bigint AS task_id, w.reason::text AS reason, w.since::timestamptz AS since
FROM (SELECT id, slug, paused, budget_spent_at, unpriced, now() - stale_after_seconds * interval '1 second' AS stale_before FROM projects WHERE NOT archived) p,
LATERAL (SELECT DISTINCT ON (any_reason.task_id) any_reason.task_id, any_reason.reason, any_reason.since FROM (
    -- A move has left the task waiting for a person. The rules chose the reason.
    SELECT t.id AS task_id, t.waiting_reason AS reason, t.active_at AS since
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'person'

    -- A holder with no lease has gone silent.
    UNION ALL
    SELECT t.id, 'silent_claim', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'held' AND t.claim_expires_at IS NULL AND t.active_at < p.stale_before

    -- No agent has come for a review that any may take.
    UNION ALL
    SELECT t.id, 'no_reviewer', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'review' AND t.route_profile = '' AND NOT p.paused AND t.active_at < p.stale_before

    -- Work that any agent may take is ready, and the project has held no claim for that long. Shown on the oldest task.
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

    -- No runner offers or plays a profile that stages need. Shown on the oldest task for each profile, for work and for review.
    UNION ALL
    SELECT oldest.id, 'no_profile', oldest.active_at FROM (
        SELECT DISTINCT ON (t.route_profile, t.lane) t.id, t.lane, t.route_profile, t.active_at FROM tasks t
        WHERE t.project_id = p.id AND t.route_profile <> '' AND t.active_at < p.stale_before AND NOT p.paused
          AND (t.lane = 'review' OR t.lane = 'work' AND p.budget_spent_at IS NULL)
        ORDER BY t.route_profile, t.lane, t.active_at, t.id
        OFFSET 0) oldest
    WHERE NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held' AND h.route_profile = oldest.route_profile)
      AND NOT EXISTS (SELECT 1 FROM offered_profiles o WHERE o.project_id = p.id AND o.lane = oldest.lane AND o.name = oldest.route_profile)

    -- A daily budget holds work back, because it is used up or lacks a price. Shown at once, on the oldest task.
    UNION ALL
    (SELECT t.id, CASE WHEN p.unpriced IS NULL THEN 'daily_budget' ELSE 'no_price' END, greatest(t.active_at, p.budget_spent_at)
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'work' AND t.route <> 'land' AND NOT p.paused AND p.budget_spent_at IS NOT NULL
     ORDER BY t.active_at, t.id LIMIT 1)

    -- It is a task's turn to land, nothing is landing, and no claim of a repair or of a closed task has ended for that long. Shown on the oldest task.
    UNION ALL
    SELECT idle.id, 'no_lander', idle.since FROM (
        SELECT oldest.id, greatest(oldest.active_at,
            (SELECT max(h.held_at) FROM tasks h WHERE h.project_id = p.id AND h.lane IN ('work', 'review') AND h.route = 'land' AND h.turn_until IS NULL),
            (SELECT max(c.held_at) FROM closed_tasks c WHERE c.project_id = p.id)) AS since
        FROM (SELECT t.id, t.active_at FROM offers t
              WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'land' AND NOT p.paused AND t.active_at < p.stale_before
                AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held' AND h.route = 'land')
              ORDER BY t.active_at, t.id LIMIT 1) oldest
        OFFSET 0) idle
    WHERE idle.since < p.stale_before

    -- A pull request waits to be merged. Shown at once.
    UNION ALL
    SELECT t.id, 'pull_request', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'waiting' AND t.route = 'land'
      AND (SELECT s.base_wait IS NULL FROM stages s WHERE s.id = t.stage_id)

    -- Work, a review or a landing waits because the base fails its checks by itself. Shown at once, on the oldest task.
    UNION ALL
    (SELECT t.id, 'base_fails', t.active_at
     FROM stages s JOIN tasks t ON t.id = s.task_id WHERE s.base_wait ? 'retry_at' AND t.project_id = p.id
     ORDER BY t.active_at, t.id LIMIT 1)

    -- A draft waits for a plan, and no runner has a planner. Shown on the oldest task.
    UNION ALL
    (SELECT t.id, 'no_planner', t.active_at
     FROM tasks t WHERE t.project_id = p.id AND t.lane = 'work' AND t.route = 'plan' AND NOT p.paused AND t.active_at < p.stale_before
       AND p.budget_spent_at IS NULL AND NOT EXISTS (SELECT 1 FROM planners WHERE planners.project_id = p.id)
     ORDER BY t.active_at, t.id LIMIT 1)

    -- A plan waits to be read. Shown at once, on its first task.
    UNION ALL
    SELECT t.id, 'plan', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'draft' AND t.assignment IS NOT NULL AND t.part_of = 0 AND t.stage_id IS NOT NULL

    -- There is work, and the project's runner has said nothing for two minutes, not even that it has stopped. No other has taken
    -- its place, and no other agent has been heard from since. Shown on the oldest task, for a day.
    UNION ALL
    SELECT oldest.id, 'runner_silent', greatest(oldest.active_at, last.seen_at)
    FROM (SELECT r.seen_at, r.state FROM runner_roles r
          WHERE r.project_id = p.id OR r.project_id IS NULL AND (r.key_projects = '{}' OR p.slug = ANY (r.key_projects))
          ORDER BY r.seen_at DESC LIMIT 1) last,
    LATERAL (SELECT t.id, t.active_at FROM tasks t
             WHERE NOT p.paused AND NOT last.state ? 'stopped' AND last.seen_at BETWEEN now() - interval '1 day' AND now() - interval '2 minutes'
               AND t.project_id = p.id AND t.lane IN ('work', 'review', 'held')
               AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held' AND h.active_at > last.seen_at + interval '1 minute')
             ORDER BY t.id + 0 LIMIT 1) oldest

-- A silent runner is the cause of any other stall of the same task.
) any_reason ORDER BY any_reason.task_id, any_reason.reason <> 'runner_silent') w;
