-- name: LockNext :one
-- Locks and selects the first tasks of a lane that the caller is eligible for, up to a count, skipping those that are locked or already selected.
-- It compares only the first few of each project's routes, so a paused or full project, or a route or a profile that the caller does not take,
-- costs nothing however long its queue is. With offered true and too few task_ids, other transactions may hold the rest just now.
-- request_ids are given only in a shared transaction. Nothing is locked for one that has a result, or that another transaction is answering.
WITH repeats AS MATERIALIZED (
    SELECT u.id FROM (SELECT unnest(@request_ids::text[]) AS id, unnest(@request_locks::text[]) AS lock) u
    WHERE NOT pg_try_advisory_xact_lock(hashtextextended(u.lock, 0))
       OR request_is_stored(@credential::text, @operation::text, u.id)
), candidates AS MATERIALIZED (
    SELECT head.id, p.taker, wanted.route, wanted.profile
    FROM (SELECT o.id, o.budget_spent_at, (CASE o.independence WHEN 'agent' THEN @named::text ELSE @owner::text END) AS taker FROM projects o
          WHERE NOT o.paused AND NOT o.archived AND (@slugs::text[] IS NULL OR o.slug = ANY (@slugs::text[]))
            AND (o.max_active = 0 OR @lane::text <> 'work' OR o.max_active > (
                SELECT count(*) FROM tasks c WHERE c.project_id = o.id AND c.lane = 'held' AND c.active_status = 'in_progress'))) p,
    (SELECT unnest(@routes::text[]) AS route, unnest(@profiles::text[]) AS profile) wanted,
    LATERAL (SELECT h.rank, h.id FROM offers h
             WHERE h.lane = (@lane::text)::lane AND h.project_id = p.id AND h.route = wanted.route AND h.route_profile = wanted.profile
               AND p.taker <> ALL (h.barred) AND (p.budget_spent_at IS NULL OR @lane::text <> 'work' OR wanted.route = 'land')
             ORDER BY h.rank, h.id LIMIT sqlc.arg(count)::integer + sqlc.arg(look_past)::integer) head
    ORDER BY head.rank, head.id
)
SELECT credential_has_ended(@credential::text) AS ended, ARRAY(SELECT id FROM repeats)::text[] AS repeats, EXISTS (SELECT 1 FROM candidates) AS offered, ARRAY(
    SELECT also_select_task(picked.id) FROM candidates, LATERAL (
        -- The conditions are checked again once the row is locked. The cast keeps the planner to the primary key.
        SELECT t.id FROM offers t
        WHERE t.id = candidates.id AND t.lane::text = @lane::text AND t.route = candidates.route AND t.route_profile = candidates.profile
          AND t.id <> ALL ((SELECT selected_tasks())::bigint[]) AND candidates.taker <> ALL (t.barred)
        FOR NO KEY UPDATE SKIP LOCKED) picked
    LIMIT sqlc.arg(count)::integer - (SELECT count(*) FROM repeats))::bigint[] AS task_ids;

-- name: ExpiredClaims :many
-- A claim is orphaned if its credential has ended, or is that of a person who has been limited to other projects.
SELECT held.id, held.claim_token, held.orphaned
FROM (SELECT t.id, t.claim_token::text AS claim_token, t.claim_expires_at, (credential_has_ended(t.claim_credential) OR EXISTS (
          SELECT FROM grants g JOIN people holder ON holder.id = g.person_id JOIN projects p ON p.id = t.project_id
          WHERE g.id = substring(t.claim_credential FROM '^grant:(\d+)$')::bigint AND holder.projects <> '{}' AND p.slug <> ALL (holder.projects)))::boolean AS orphaned
      FROM tasks t WHERE t.lane = 'held') held
WHERE held.claim_expires_at <= now() OR held.orphaned;

-- name: CountQueue :many
SELECT t.active_status::text AS status, count(*)::integer AS count
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.lane IN ('work', 'review', 'held', 'person') AND t.active_status IS NOT NULL AND NOT p.archived AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
GROUP BY 1;

-- name: ListQueue :many
SELECT t.id AS task_id, t.number, t.title AS task_title, t.dry_run, t.priority, t.rank, t.waiting_reason, t.claim_holder, t.claim_expires_at,
       p.slug, s.id, s.position, s.kind, s.title, s.status, s.review_mode, s.attempt, s.assignee, s.claimed_at, s.updated_at
FROM tasks t JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = t.stage_id
WHERE t.id = ANY (ARRAY(
    SELECT q.id FROM tasks q JOIN projects qp ON qp.id = q.project_id
    WHERE q.lane IN ('work', 'review', 'held', 'person') AND q.active_status IS NOT NULL
      AND NOT qp.archived AND (@slugs::text[] IS NULL OR qp.slug = ANY (@slugs::text[]))
      AND (q.rank, q.id) > (@after_rank::integer, @after_id::bigint)
    ORDER BY q.rank, q.id LIMIT @row_limit::integer))
ORDER BY t.rank, t.id;
