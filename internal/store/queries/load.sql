-- name: FindTask :one
SELECT select_task(t.id) FROM tasks t
WHERE t.id = coalesce(
    (SELECT n.id FROM tasks n JOIN projects p ON p.id = n.project_id WHERE p.slug = @project AND n.number = @number),
    (SELECT s.task_id FROM stages s WHERE s.id = @stage_id),
    @task_id::bigint);

-- name: PrepareClaim :exec
-- Empties the selection, and keeps LockNext from being planned anew for each claim, which would cost more than running it.
SELECT set_config('baton.task', '', true), set_config('plan_cache_mode', 'force_generic_plan', true);

-- name: RestorePlanning :exec
SELECT set_config('plan_cache_mode', 'auto', true);

-- name: LockTaskByID :one
-- Locks and selects a task. The lock is NO KEY, so that inserting a row that refers to the task does not make a claim skip it.
SELECT select_task(t.id) FROM tasks t WHERE t.id = $1 FOR NO KEY UPDATE;

-- name: LockTasksByID :exec
-- Locks these tasks, and makes them the selection.
SELECT set_config('baton.task', coalesce(string_agg(locked.id::text, ','), ''), true)
FROM (SELECT t.id FROM unnest(@ids::bigint[]) AS wanted, LATERAL (SELECT id FROM tasks WHERE id = wanted FOR NO KEY UPDATE) t) locked;

-- name: LockTaskByNumber :one
SELECT select_task(t.id) FROM tasks t WHERE t.project_id = (SELECT p.id FROM projects p WHERE p.slug = $1) AND t.number = $2 FOR NO KEY UPDATE;

-- name: LockTaskOfStage :one
SELECT select_task(t.id) FROM tasks t WHERE t.id = (SELECT s.task_id FROM stages s WHERE s.id = $1) FOR NO KEY UPDATE;

-- name: PrepareSharedTransaction :exec
-- Its statements are not planned anew for each length of their lists, and give up on any lock that they did not expect.
SELECT set_config('plan_cache_mode', 'force_generic_plan', true), set_config('lock_timeout', '100ms', true);

-- name: LockTargets :many
-- Locks and selects tasks that are named as for FindTask. It gives 0 for one that is missing or that another transaction holds.
SELECT also_select_task(coalesce((
    SELECT t.id FROM tasks t
    WHERE t.id = coalesce(
        (SELECT s.task_id FROM stages s WHERE s.id = u.stage_id),
        (SELECT n.id FROM tasks n WHERE n.project_id = (SELECT p.id FROM projects p WHERE p.slug = u.project) AND n.number = u.number),
        u.task_id)
    FOR NO KEY UPDATE SKIP LOCKED), 0))
FROM (SELECT unnest(@projects::text[]) AS project, unnest(@numbers::bigint[]) AS number,
             unnest(@stage_ids::bigint[]) AS stage_id, unnest(@task_ids::bigint[]) AS task_id) u;

-- name: SelectedTasks :many
-- A row's xmin and ctid together change with each write to it.
SELECT sqlc.embed(t), concat(p.xmin, p.ctid)::text AS project_stamp, clock_timestamp()::timestamptz AS now
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.id = ANY ((SELECT selected_tasks())::bigint[]);

-- name: StampedProject :one
SELECT sqlc.embed(p), concat(p.xmin, p.ctid)::text AS stamp FROM projects p WHERE p.id = $1;

-- name: SelectedStages :many
-- An outline lacks the reports of accepted stages, apart from that of the stage opened.
SELECT id, task_id, position, kind, title, brief, acceptance, review_mode, checks, profile, review_profile, status, assignee, attempt, note, report_attempt,
       (CASE WHEN @outline::boolean AND status = 'done' AND id <> @opened::bigint THEN '' ELSE report END)::text AS report,
       result_ref, commit_message, check_results, rework_remarks, remarks_open, questions, setbacks, workers, authors, receipts, work_left, passed_to_person, flags,
       dry_run, result_commit, person_accepted, landing, base_wait, rollback_note, started_at, claimed_at, reported_at, finished_at, updated_at
FROM stages WHERE task_id = ANY ((SELECT selected_tasks())::bigint[]) ORDER BY position;

-- name: StagesByID :many
-- Has the columns of SelectedStages, with no report.
SELECT id, task_id, position, kind, title, brief, acceptance, review_mode, checks, profile, review_profile, status, assignee, attempt, note, report_attempt,
       ''::text AS report,
       result_ref, commit_message, check_results, rework_remarks, remarks_open, questions, setbacks, workers, authors, receipts, work_left, passed_to_person, flags,
       dry_run, result_commit, person_accepted, landing, base_wait, rollback_note, started_at, claimed_at, reported_at, finished_at, updated_at
FROM stages WHERE id = ANY (@ids::bigint[]);

-- name: SelectedDependencies :many
SELECT d.task_id, t.id, p.slug, t.number, t.status
FROM dependencies d JOIN tasks t ON t.id = d.depends_on_id JOIN projects p ON p.id = t.project_id
WHERE d.task_id = ANY ((SELECT selected_tasks())::bigint[]) ORDER BY t.id;

-- name: SelectedWithDependents :many
-- The min is one step in the index. Asked for any one row, the planner would scan the table where most rows name the same task.
SELECT selected.id::bigint FROM (SELECT unnest(selected_tasks()) AS id) selected
WHERE selected.id = (SELECT min(depends_on_id) FROM dependencies WHERE depends_on_id >= selected.id);

-- name: StageDiffs :one
SELECT diff, files, task_changes FROM stages WHERE id = $1;

-- name: FindExternalRef :one
SELECT select_task(t.id) FROM tasks t WHERE t.project_id = @project_id AND t.external_ref = @external_ref AND t.external_ref <> '';
