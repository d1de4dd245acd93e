-- name: NumberNewTask :one
INSERT INTO task_numbers (project_id, last_number) VALUES ($1, 1)
ON CONFLICT (project_id) DO UPDATE SET last_number = task_numbers.last_number + 1
RETURNING last_number, nextval('tasks_id_seq')::bigint AS id;

-- name: NewStageIDs :many
SELECT nextval('stages_id_seq')::bigint FROM generate_series(1, @count::integer);

-- name: PutTaskPlan :exec
INSERT INTO tasks (id, project_id, number, title, spec, acceptance, priority, branch, budget_tokens, version, created_at,
                   budget_usd, profile, review_profile, external_ref, assignment, ready_when_planned, part_of)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18)
ON CONFLICT (id) DO UPDATE
SET title = $4, spec = $5, acceptance = $6, priority = $7, branch = $8, budget_tokens = $9, version = $10,
    budget_usd = $12, profile = $13, review_profile = $14, assignment = $16, ready_when_planned = $17;

-- name: SetTaskState :exec
UPDATE tasks
SET status = $2, input_tokens = $3, output_tokens = $4, cost_usd = $5, seconds = $6, tokens_forgiven = $7,
    stage_id = $8, active_status = $9, lane = $10, rank = $11, waiting_reason = $12,
    claim_token = $13, claim_credential = $14, claim_holder = $15, claim_lease_seconds = $16, claim_expires_at = $17,
    active_at = $18, updated_at = $19, cancel_receipt = $20, route = $21, barred = $22, turn_until = $23, route_profile = $24, cost_forgiven = $25,
    costless_tokens = $26,
    held_at = CASE WHEN claim_token IS NULL THEN held_at ELSE now() END
WHERE id = $1;

-- name: PutStagePlan :exec
INSERT INTO stages (id, task_id, position, title, brief, acceptance, review_mode, checks, updated_at, kind, profile, review_profile)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
ON CONFLICT (id) DO UPDATE SET position = $3, title = $4, brief = $5, acceptance = $6, review_mode = $7, checks = $8, profile = $11, review_profile = $12;

-- name: SetStageState :exec
-- Stores all that a move can change about a stage.
-- A null report leaves the report as it is, and a null diff all the diffs, so that long texts are written once.
UPDATE stages
SET status = @status, assignee = @assignee, attempt = @attempt, note = @note,
    report = coalesce(sqlc.narg(report), report), diff = coalesce(sqlc.narg(diff), diff),
    files = CASE WHEN sqlc.narg(diff) IS NULL THEN files ELSE @files END,
    task_changes = CASE WHEN sqlc.narg(diff) IS NULL THEN task_changes ELSE @task_changes END,
    result_commit = @result_commit, person_accepted = @person_accepted, landing = @landing, watched = @watched,
    report_attempt = @report_attempt, result_ref = @result_ref, check_results = @check_results,
    rework_remarks = @rework_remarks, remarks_open = @remarks_open, questions = @questions, setbacks = @setbacks,
    workers = @workers, authors = @authors, receipts = @receipts,
    rollback_note = @rollback_note, claimed_at = @claimed_at,
    started_at = @started_at, reported_at = @reported_at, finished_at = @finished_at, updated_at = @updated_at
WHERE id = @id;

-- name: DeleteStage :exec
DELETE FROM stages WHERE id = $1;

-- name: InsertClosedTask :exec
INSERT INTO closed_tasks (task_id, project_id, lane, held_at, closed_at, landed, words)
SELECT t.id, t.project_id, t.lane, t.held_at, t.updated_at, coalesce(s.landed, false), concat_ws(E'\n', t.title, t.spec, s.titles)
FROM tasks t, (SELECT bool_or(o.kind = 'land' AND o.status = 'done') AS landed, string_agg(o.title, E'\n') FILTER (WHERE o.kind = 'work') AS titles
               FROM stages o WHERE o.task_id = @id) s
WHERE t.id = @id;

-- name: DeleteClosedTask :exec
DELETE FROM closed_tasks WHERE task_id = $1;
