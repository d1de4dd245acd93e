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
    budget_usd = $12, profile = $13, review_profile = $14, assignment = $16, ready_when_planned = $17, part_of = $18;

-- name: SetTaskStates :exec
-- The second condition is always true. It makes the planner expect one row, and so look each up by its id.
UPDATE tasks t
SET status = u.status, input_tokens = u.input_tokens, output_tokens = u.output_tokens, cost_usd = u.cost_usd, seconds = u.seconds,
    tokens_forgiven = u.tokens_forgiven, cost_forgiven = u.cost_forgiven,
    cached_tokens = u.cached_tokens, unknown_costs = u.unknown_costs, meters = u.meters, unpriced = u.unpriced, uncounted = u.uncounted,
    stage_id = u.stage_id, active_status = u.active_status, lane = u.lane, waiting_reason = u.waiting_reason,
    route = u.route, route_profile = u.route_profile, rank = u.rank, barred = u.barred, turn_until = u.turn_until,
    claim_token = u.claim_token, claim_credential = u.claim_credential, claim_holder = u.claim_holder,
    claim_lease_seconds = u.claim_lease_seconds, claim_expires_at = u.claim_expires_at,
    revision = u.revision, may_change = u.may_change, may_change_proposed = u.may_change_proposed, waiting_flags = u.waiting_flags,
    dry_run = u.dry_run, cancel_receipt = u.cancel_receipt, active_at = u.active_at, updated_at = u.updated_at,
    held_at = CASE WHEN t.claim_token IS NULL THEN t.held_at ELSE now() END
FROM json_populate_recordset(NULL::tasks, @changes::json) u
WHERE t.id = u.id AND u.id + 0 = u.id;

-- name: PutStagePlan :exec
INSERT INTO stages (id, task_id, position, title, brief, acceptance, review_mode, checks, updated_at, kind, profile, review_profile)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
ON CONFLICT (id) DO UPDATE SET position = $3, title = $4, brief = $5, acceptance = $6, review_mode = $7, checks = $8, profile = $11, review_profile = $12;

-- name: SetStageStates :exec
-- A null report or flags leave that column as it is, and a null diff all the diffs. The second condition is as in SetTaskStates.
UPDATE stages s
SET report = coalesce(u.report, s.report), diff = coalesce(u.diff, s.diff),
    files = CASE WHEN u.diff IS NULL THEN s.files ELSE u.files END,
    task_changes = CASE WHEN u.diff IS NULL THEN s.task_changes ELSE u.task_changes END,
    status = u.status, assignee = u.assignee, attempt = u.attempt, note = u.note,
    result_commit = u.result_commit, person_accepted = u.person_accepted, landing = u.landing, watched = u.watched, base_wait = u.base_wait,
    commit_message = coalesce(u.commit_message, s.commit_message),
    work_left = u.work_left, passed_to_person = u.passed_to_person, dry_run = u.dry_run, flags = coalesce(u.flags, s.flags),
    report_attempt = u.report_attempt, result_ref = u.result_ref, check_results = u.check_results,
    rework_remarks = u.rework_remarks, remarks_open = u.remarks_open, questions = u.questions, setbacks = u.setbacks,
    workers = u.workers, authors = u.authors, receipts = u.receipts, rollback_note = u.rollback_note,
    claimed_at = u.claimed_at, started_at = u.started_at, reported_at = u.reported_at, finished_at = u.finished_at, updated_at = u.updated_at
FROM json_populate_recordset(NULL::stages, @changes::json) u
WHERE s.id = u.id AND u.id + 0 = u.id;

-- name: DeleteStage :exec
DELETE FROM stages WHERE id = $1;

-- name: InsertClosedTask :exec
INSERT INTO closed_tasks (task_id, project_id, lane, held_at, closed_at, landed, flags)
SELECT t.id, t.project_id, t.lane, t.held_at, t.updated_at, @landed, @flags FROM tasks t WHERE t.id = @id;

-- name: PutTaskWords :exec
INSERT INTO task_words (task_id, words) VALUES ($1, $2) ON CONFLICT (task_id) DO UPDATE SET words = $2;

-- name: DeleteClosedTask :exec
DELETE FROM closed_tasks WHERE task_id = $1;
