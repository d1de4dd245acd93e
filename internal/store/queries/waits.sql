-- name: ListWaits :many
SELECT w.reason, w.since, w.total::integer AS total, t.id, t.number, t.title, t.dry_run, t.claim_holder, t.route_profile, t.waiting_flags, p.slug, s.title AS stage_title, s.kind AS stage_kind,
       (CASE s.status WHEN 'blocked' THEN left(s.questions -> -1 ->> 'question', 1000) ELSE '' END)::text AS question,
       (CASE WHEN w.reason IN ('daily_budget', 'no_price') THEN (
           SELECT count(*) FROM tasks h WHERE h.project_id = t.project_id AND h.lane = 'work' AND h.route <> 'land') ELSE 0 END)::integer AS held
FROM (SELECT waits.task_id, waits.reason, waits.since, count(*) OVER () AS total FROM waits
      WHERE @slugs::text[] IS NULL OR waits.task_id IN (
          SELECT st.id FROM tasks st JOIN projects sp ON sp.id = st.project_id WHERE sp.slug = ANY (@slugs::text[]))
      ORDER BY waits.since, waits.task_id LIMIT @row_limit::integer) w
JOIN tasks t ON t.id = w.task_id JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = t.stage_id
ORDER BY w.since, t.id;

-- name: UnrecordedStalls :many
SELECT w.task_id, w.reason, w.since FROM waits w JOIN tasks t ON t.id = w.task_id
WHERE t.waiting_reason IS NULL AND w.reason NOT IN ('pull_request', 'plan')
  AND NOT EXISTS (SELECT 1 FROM journal j WHERE j.task_id = w.task_id AND j.kind = 'stall' AND j.created_at >= w.since AND j.meta ->> 'wait' = w.reason)
  AND NOT (w.reason IN ('no_worker', 'no_lander', 'runner_silent') AND EXISTS (
      SELECT 1 FROM journal j JOIN tasks other ON other.id = j.task_id
      WHERE other.project_id = t.project_id AND j.kind = 'stall' AND j.created_at >= w.since AND j.meta ->> 'wait' = w.reason))
  -- A failing base is announced once, for as long as any task of the project waits for it or is trying again.
  AND NOT (w.reason = 'base_fails' AND EXISTS (
      SELECT 1 FROM journal j JOIN tasks other ON other.id = j.task_id
      WHERE other.project_id = t.project_id AND j.kind = 'stall' AND j.meta ->> 'wait' = w.reason
        AND j.created_at >= (SELECT (s.base_wait ->> 'since')::timestamptz FROM stages s WHERE s.id = t.stage_id)))
  -- As the 24 hours slide, a budget can run out again and again. That is announced once a day, or once for each new budget.
  AND NOT (w.reason IN ('daily_budget', 'no_price') AND EXISTS (
      SELECT 1 FROM journal j JOIN tasks other ON other.id = j.task_id JOIN projects p ON p.id = other.project_id
      WHERE p.id = t.project_id AND j.kind = 'stall' AND j.created_at > now() - interval '24 hours' AND j.created_at >= p.budget_set_at
        AND j.meta ->> 'wait' = w.reason))
ORDER BY w.task_id LIMIT @row_limit::integer;

-- name: WaitOfTask :one
SELECT reason FROM waits WHERE task_id = $1;

-- name: AgentStopIsKnown :one
SELECT EXISTS (
    SELECT 1 FROM journal j JOIN tasks t ON t.id = j.task_id
    WHERE t.project_id = @project_id AND j.kind = 'stall' AND j.created_at > now() - @within::interval
      AND j.meta ->> 'wait' = 'agent_stopped' AND j.actor_name = @agent);
