-- name: LockNext :one
-- Locks the first task of a lane that the caller is eligible for, skipping those that are locked or already selected.
-- It compares the heads of each project's routes, so a paused or full project, or a route or a profile that the caller does not take,
-- costs nothing however long its queue is. With offered true and no task_id, other transactions hold every candidate just now.
-- A request_id is given only in a shared transaction. Nothing is locked for one that has a result, or that another transaction is answering.
WITH request AS MATERIALIZED (
    SELECT (@request_id::text <> '' AND (NOT pg_try_advisory_xact_lock(hashtextextended(@request_lock::text, 0)) OR EXISTS (
        SELECT FROM requests r WHERE r.credential = @credential::text AND r.operation = @operation::text AND r.request_id = @request_id::text)))::boolean AS repeated
), heads AS MATERIALIZED (
    SELECT p.id AS project_id, p.taker, wanted.route, wanted.profile
    FROM (SELECT o.id, o.budget_spent_at, (CASE o.independence WHEN 'agent' THEN @named::text ELSE @owner::text END) AS taker FROM projects o
          WHERE NOT (SELECT repeated FROM request) AND NOT o.paused AND NOT o.archived AND (@slugs::text[] IS NULL OR o.slug = ANY (@slugs::text[]))
            AND (o.max_active = 0 OR @lane::text <> 'work' OR o.max_active > (
                SELECT count(*) FROM tasks c WHERE c.project_id = o.id AND c.lane = 'held' AND c.active_status = 'in_progress'))) p,
    (SELECT unnest(@routes::text[]) AS route, unnest(@profiles::text[]) AS profile) wanted,
    LATERAL (SELECT h.rank, h.id FROM offers h
             WHERE h.lane = (@lane::text)::lane AND h.project_id = p.id AND h.route = wanted.route AND h.route_profile = wanted.profile
               AND h.id <> ALL ((SELECT selected_tasks())::bigint[]) AND p.taker <> ALL (h.barred)
               AND (p.budget_spent_at IS NULL OR @lane::text <> 'work' OR wanted.route = 'land')
             ORDER BY h.rank, h.id LIMIT 1) head
    ORDER BY head.rank, head.id
)
SELECT credential_has_ended(@credential::text) AS ended, (SELECT repeated FROM request)::boolean AS repeated,
       EXISTS (SELECT 1 FROM heads) AS offered, also_select_task(coalesce((
    SELECT picked.id FROM heads, LATERAL (
        SELECT t.id FROM offers t
        WHERE t.lane = (@lane::text)::lane AND t.project_id = heads.project_id AND t.route = heads.route AND t.route_profile = heads.profile
          AND t.id <> ALL ((SELECT selected_tasks())::bigint[]) AND heads.taker <> ALL (t.barred)
        ORDER BY t.rank, t.id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) picked
    LIMIT 1), 0)) AS task_id;

-- name: ExpiredClaims :many
SELECT id, claim_token::text, credential_has_ended(claim_credential) AS orphaned
FROM tasks
WHERE lane = 'held' AND (claim_expires_at <= now() OR credential_has_ended(claim_credential));

-- name: CountQueue :many
SELECT t.active_status::text AS status, count(*)::integer AS count
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.lane IN ('work', 'review', 'held', 'person') AND t.active_status IS NOT NULL AND NOT p.archived AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
GROUP BY 1;

-- name: ListQueue :many
SELECT t.id AS task_id, t.number, t.title AS task_title, t.priority, t.rank, t.waiting_reason, t.claim_holder, t.claim_expires_at,
       p.slug, s.id, s.position, s.kind, s.title, s.status, s.review_mode, s.attempt, s.assignee, s.claimed_at, s.updated_at
FROM tasks t JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = t.stage_id
WHERE t.id = ANY (ARRAY(
    SELECT q.id FROM tasks q JOIN projects qp ON qp.id = q.project_id
    WHERE q.lane IN ('work', 'review', 'held', 'person') AND q.active_status IS NOT NULL
      AND NOT qp.archived AND (@slugs::text[] IS NULL OR qp.slug = ANY (@slugs::text[]))
      AND (q.rank, q.id) > (@after_rank::integer, @after_id::bigint)
    ORDER BY q.rank, q.id LIMIT @row_limit::integer))
ORDER BY t.rank, t.id;
