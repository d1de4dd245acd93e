-- name: CountClosedSince :one
SELECT count(*)::integer FROM closed_tasks c
WHERE c.project_id = ANY (ARRAY(SELECT p.id FROM projects p WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])))
  AND c.lane = @lane AND c.landed = @landed AND c.closed_at >= @since;

-- name: ListClosedSince :many
-- Lists the tasks that closed last in one way, each with the entry that says how: its landing or its cancel.
SELECT t.id, t.number, t.title, t.dry_run, t.cost_usd, t.unknown_costs, newest.slug, newest.closed_at,
       coalesce(how.actor_name, '')::text AS actor_name, coalesce(left(how.body, 1000), '')::text AS body, newest.flags,
       EXISTS (SELECT FROM tasks r JOIN closed_tasks rc ON rc.task_id = r.id
               WHERE r.project_id = t.project_id AND r.reverts = t.number AND r.reverts <> 0 AND rc.landed) AS reverted,
       coalesce(left(work.summary, 1000), '')::text AS summary, coalesce(size.files, 0)::integer AS files,
       least(coalesce(size.added, 0), 1e9)::integer AS added, least(coalesce(size.deleted, 0), 1e9)::integer AS deleted,
       (SELECT count(*) FROM notes n WHERE n.task_id = t.id)::integer AS notes
FROM (SELECT p.slug, c.task_id, c.closed_at, c.flags FROM projects p, LATERAL (
          SELECT o.task_id, o.closed_at, o.flags FROM closed_tasks o
          WHERE o.project_id = p.id AND o.lane = @lane AND o.landed = @landed AND o.closed_at >= @since
          ORDER BY o.closed_at DESC LIMIT @row_limit::integer) c
      WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])
      ORDER BY c.closed_at DESC, c.task_id DESC LIMIT @row_limit::integer) newest
JOIN tasks t ON t.id = newest.task_id
LEFT JOIN LATERAL (
    SELECT j.actor_name, j.body FROM journal j
    WHERE j.task_id = t.id AND (j.kind = 'landed' OR j.kind = 'cancel' AND j.stage_id IS NULL) ORDER BY j.id DESC LIMIT 1) how ON true
LEFT JOIN LATERAL (
    SELECT coalesce(nullif(s.commit_message, ''), s.report) AS summary FROM stages s
    WHERE s.task_id = t.id AND t.status = 'done' AND s.kind = 'work' AND s.status = 'done' ORDER BY s.position DESC LIMIT 1) work ON true
LEFT JOIN LATERAL (
    SELECT count(*) AS files, sum((f ->> 'added')::bigint) AS added, sum((f ->> 'deleted')::bigint) AS deleted
    FROM (SELECT jsonb_path_query(last.files, '$[*] ? (@.type() == "object")') AS f
          FROM (SELECT coalesce(s.task_changes -> 'files', CASE s.position WHEN 1 THEN s.files END) AS files FROM stages s
                WHERE s.task_id = t.id AND t.status = 'done' AND s.status = 'done' AND s.report_attempt > 0
                ORDER BY s.position DESC LIMIT 1) last) listed) size ON true
ORDER BY newest.closed_at DESC, t.id DESC;

-- name: ListStopsSince :many
-- Lists what has come to wait for a person in the period, and every stall, since a stall has no moment at which it begins.
-- If there is none, it still returns one older wait, which carries the counts.
SELECT w.reason, w.since, w.recent, w.recent_count, w.waiting_count, t.id, t.number, t.title, t.dry_run, t.cost_usd, t.unknown_costs, t.claim_holder, t.route_profile, t.waiting_flags, w.slug, s.title AS stage_title,
       (CASE s.status WHEN 'blocked' THEN left(s.questions -> -1 ->> 'question', 1000) ELSE '' END)::text AS question,
       (CASE WHEN w.reason IN ('daily_budget', 'no_price') THEN (
           SELECT count(*) FROM tasks h WHERE h.project_id = t.project_id AND h.lane = 'work' AND h.route <> 'land') ELSE 0 END)::integer AS held
FROM (SELECT a.task_id, a.reason, a.since, a.slug, a.recent,
             (count(*) FILTER (WHERE a.recent) OVER ())::integer AS recent_count, (count(*) OVER ())::integer AS waiting_count
      FROM (SELECT waits.task_id, waits.reason, waits.since, p.slug, (waits.since >= @since::timestamptz OR o.waiting_reason IS NULL AND waits.reason NOT IN ('pull_request', 'plan'))::boolean AS recent
            FROM waits JOIN tasks o ON o.id = waits.task_id JOIN projects p ON p.id = o.project_id
            WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])) a
      ORDER BY a.recent DESC, a.since DESC, a.task_id DESC LIMIT @row_limit::integer) w
JOIN tasks t ON t.id = w.task_id JOIN stages s ON s.id = t.stage_id
ORDER BY w.since DESC, t.id DESC;

-- name: ListRunning :many
-- Leaves out a claim that has gone silent, which counts as stopped.
SELECT t.id, t.number, t.title, t.dry_run, t.cost_usd, t.unknown_costs, t.claim_holder, held.slug, held.total, s.title AS stage_title, s.kind, s.status, s.claimed_at
FROM (SELECT h.id, p.slug, (count(*) OVER ())::integer AS total FROM tasks h JOIN projects p ON p.id = h.project_id
      WHERE h.lane = 'held' AND h.id NOT IN (SELECT waits.task_id FROM waits WHERE waits.reason = 'silent_claim')
        AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
      ORDER BY h.id + 0 DESC LIMIT @row_limit::integer) held
JOIN tasks t ON t.id = held.id JOIN stages s ON s.id = t.stage_id
ORDER BY s.claimed_at DESC, t.id DESC;

-- name: FindSeenAt :one
SELECT seen_at FROM visits WHERE person_id = $1;

-- name: PutSeenAt :exec
INSERT INTO visits (person_id, seen_at) VALUES (@person_id, least(@seen_at::timestamptz, now()))
ON CONFLICT (person_id) DO UPDATE SET seen_at = greatest(visits.seen_at, excluded.seen_at);

-- name: SetDigestSchedule :exec
UPDATE notice_settings SET time_zone = $1, digest_hour = $2, digest_due_at = $3, digest_sent_at = $4;

-- name: DigestIsDue :one
SELECT coalesce(digest_due_at <= now(), false)::boolean FROM notice_settings;

-- name: QueueDelivery :exec
INSERT INTO river_job (kind, max_attempts, args) VALUES (@kind::text, @max_attempts::integer, @args::jsonb);

-- name: ListFlakySince :many
SELECT t.id, t.number, t.title, t.dry_run, t.cost_usd, t.unknown_costs, p.slug, flaky.seen_at, flaky.names, (count(*) OVER ())::integer AS total
FROM (SELECT j.task_id, max(j.created_at)::timestamptz AS seen_at, array_agg(DISTINCT result ->> 'name')::text[] AS names
      FROM journal j, LATERAL (SELECT jsonb_array_elements(j.meta -> 'checks') AS result) results
      WHERE j.meta @> '{"checks": [{"flaky": true}]}' AND j.created_at >= @since::timestamptz AND result @> '{"flaky": true}'
      GROUP BY j.task_id) flaky
JOIN tasks t ON t.id = flaky.task_id JOIN projects p ON p.id = t.project_id
WHERE @slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[])
ORDER BY flaky.seen_at DESC, t.id DESC LIMIT @row_limit::integer;
