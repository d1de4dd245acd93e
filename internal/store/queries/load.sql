-- name: FindTask :one
SELECT select_task(t.id) FROM tasks t
WHERE t.id = coalesce(
    (SELECT n.id FROM tasks n JOIN projects p ON p.id = n.project_id WHERE p.slug = @project AND n.number = @number),
    (SELECT s.task_id FROM stages s WHERE s.id = @stage_id),
    @task_id::bigint);

-- name: LockTaskByID :one
-- Locks and selects a task. The lock is NO KEY, so that inserting a row that refers to the task does not make a claim skip it.
SELECT select_task(t.id) FROM tasks t WHERE t.id = $1 FOR NO KEY UPDATE;

-- name: LockTaskByNumber :one
SELECT select_task(t.id) FROM tasks t WHERE t.project_id = (SELECT p.id FROM projects p WHERE p.slug = $1) AND t.number = $2 FOR NO KEY UPDATE;

-- name: LockTaskOfStage :one
SELECT select_task(t.id) FROM tasks t WHERE t.id = (SELECT s.task_id FROM stages s WHERE s.id = $1) FOR NO KEY UPDATE;

-- name: SelectedTask :one
SELECT sqlc.embed(t), sqlc.embed(p), clock_timestamp()::timestamptz AS now
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.id = selected_task();

-- name: SelectedStages :many
-- An outline lacks the reports of accepted stages, apart from that of the stage opened.
SELECT id, position, kind, title, brief, acceptance, review_mode, checks, profile, review_profile, status, assignee, attempt, note, report_attempt,
       (CASE WHEN @outline::boolean AND status = 'done' AND id <> @opened::bigint THEN '' ELSE report END)::text AS report,
       result_ref, check_results, rework_remarks, remarks_open, questions, setbacks, workers, authors, receipts,
       result_commit, person_accepted, landing, rollback_note, started_at, claimed_at, reported_at, finished_at, updated_at
FROM stages WHERE task_id = selected_task() ORDER BY position;

-- name: SelectedDependencies :many
SELECT t.id, p.slug, t.number, t.status
FROM dependencies d JOIN tasks t ON t.id = d.depends_on_id JOIN projects p ON p.id = t.project_id
WHERE d.task_id = selected_task() ORDER BY t.id;

-- name: SelectedTaskHasDependents :one
SELECT EXISTS (SELECT 1 FROM dependencies WHERE depends_on_id = selected_task());

-- name: StageDiffs :one
SELECT diff, files, task_changes FROM stages WHERE id = $1;

-- name: FindExternalRef :one
SELECT select_task(t.id) FROM tasks t WHERE t.project_id = @project_id AND t.external_ref = @external_ref AND t.external_ref <> '';
