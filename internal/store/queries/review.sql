-- name: DeleteChangesSince :exec
DELETE FROM changes_since WHERE stage_id = $1;

-- name: InsertChangesSince :exec
INSERT INTO changes_since (stage_id, attempt, changes) VALUES ($1, $2, $3);

-- name: ChangesSince :one
SELECT changes FROM changes_since WHERE stage_id = $1 AND attempt = $2;

-- name: LastJudgedAttempt :one
SELECT coalesce(max((meta ->> 'attempt')::integer), 0)::integer FROM journal
WHERE task_id = @task_id AND stage_id = @stage_id::bigint AND kind IN ('accept', 'rework')
  AND meta ->> 'judge' = @judge::text AND (meta ->> 'attempt')::integer < @before_attempt::integer;

-- name: EarlierTaskChanges :many
SELECT task_changes FROM stages
WHERE task_id = $1 AND position < $2 AND status = 'done' AND (task_changes IS NOT NULL OR octet_length(diff) > 0)
ORDER BY position DESC LIMIT 1;

-- name: AcceptsWithCriteria :many
-- Lists the accepts that stand and have criteria, the last stage's first. One that passed its stage to a person stands too.
-- A stage_id of 0 means any stage.
SELECT j.* FROM (
    SELECT max(e.id) AS id FROM journal e JOIN stages s ON s.id = e.stage_id
    WHERE e.task_id = @task_id AND e.kind = 'accept' AND (s.status = 'done' OR s.passed_to_person) AND @stage_id::bigint IN (0, s.id)
      AND e.meta -> 'criteria' IS NOT NULL AND (e.meta ->> 'attempt')::integer = s.report_attempt
    GROUP BY e.stage_id
) newest JOIN journal j ON j.id = newest.id
ORDER BY j.id DESC LIMIT @row_limit::integer;

-- name: NewestFailures :many
-- Lists a stage's failed claims and expired leases since its last claim that ended well or was answered for.
SELECT j.* FROM journal j
WHERE j.task_id = @task_id AND j.stage_id = @stage_id::bigint AND (j.kind = 'expire' OR j.kind = 'release' AND j.meta ->> 'failed' = 'true')
  AND j.id > (SELECT coalesce(max(e.id), 0) FROM journal e
              WHERE e.task_id = @task_id AND e.stage_id = @stage_id::bigint AND e.kind IN ('report', 'unblock', 'rework', 'rollback'))
ORDER BY j.id DESC LIMIT @row_limit::integer;

-- name: ReportsWithReplies :many
-- Lists a stage's reports after an entry, oldest first, without their texts.
SELECT j.id, j.meta FROM journal j
WHERE j.task_id = @task_id AND j.stage_id = @stage_id::bigint AND j.kind = 'report' AND j.id > @after_id ORDER BY j.id LIMIT 100;
