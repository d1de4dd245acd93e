-- name: LockNextWork :one
-- Locks the first task that has work on offer, skipping those that are locked.
-- It compares the heads of the projects, so a paused or full project costs nothing however long its queue is.
-- With offered true and no task_id, other transactions hold every candidate just now.
WITH heads AS MATERIALIZED (
    SELECT p.id AS project_id
    FROM projects p,
    LATERAL (SELECT h.rank, h.id FROM tasks h WHERE h.lane = 'work' AND h.project_id = p.id ORDER BY h.rank, h.id LIMIT 1) head
    WHERE NOT p.paused AND NOT p.archived AND (@slugs::text[] IS NULL OR p.slug = ANY (@slugs::text[]))
      AND (p.max_active = 0 OR p.max_active > (
          SELECT count(*) FROM tasks c WHERE c.project_id = p.id AND c.lane = 'held' AND c.active_status = 'in_progress'))
    ORDER BY head.rank, head.id
)
SELECT EXISTS (SELECT 1 FROM heads) AS offered, select_task(coalesce((
    SELECT picked.id FROM heads, LATERAL (
        SELECT t.id FROM tasks t WHERE t.lane = 'work' AND t.project_id = heads.project_id
        ORDER BY t.rank, t.id LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) picked
    LIMIT 1), 0)) AS task_id;

-- name: LockNextReview :one
-- Locks the first task that has a review on offer, as LockNextWork does, leaving out what the caller worked on.
WITH heads AS MATERIALIZED (
    SELECT p.id AS project_id, p.author
    FROM (SELECT id, (CASE independence WHEN 'agent' THEN @named::text ELSE @owner::text END) AS author FROM projects
          WHERE NOT paused AND NOT archived AND (@slugs::text[] IS NULL OR slug = ANY (@slugs::text[]))) p,
    LATERAL (SELECT h.rank, h.id FROM tasks h
             WHERE h.lane = 'review' AND h.project_id = p.id
               AND (SELECT p.author <> ALL (s.authors) FROM stages s WHERE s.id = h.stage_id)
             ORDER BY h.rank, h.id LIMIT 1) head
    ORDER BY head.rank, head.id
)
SELECT EXISTS (SELECT 1 FROM heads) AS offered, select_task(coalesce((
    SELECT picked.id FROM heads, LATERAL (
        SELECT t.id FROM tasks t
        WHERE t.lane = 'review' AND t.project_id = heads.project_id
          AND (SELECT heads.author <> ALL (s.authors) FROM stages s WHERE s.id = t.stage_id)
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
       p.slug, s.id, s.position, s.title, s.status, s.review_mode, s.attempt, s.assignee, s.claimed_at, s.updated_at
FROM tasks t JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = t.stage_id
WHERE t.id = ANY (ARRAY(
    SELECT q.id FROM tasks q JOIN projects qp ON qp.id = q.project_id
    WHERE q.lane IN ('work', 'review', 'held', 'person') AND q.active_status IS NOT NULL
      AND NOT qp.archived AND (@slugs::text[] IS NULL OR qp.slug = ANY (@slugs::text[]))
      AND (q.rank, q.id) > (@after_rank::integer, @after_id::bigint)
    ORDER BY q.rank, q.id LIMIT @row_limit::integer))
ORDER BY t.rank, t.id;
