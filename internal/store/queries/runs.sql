-- name: TaskOfRuns :one
-- Reads the selected task without its stages, which is all that a list of its runs needs.
SELECT t.id, t.status, p.slug FROM tasks t JOIN projects p ON p.id = t.project_id WHERE t.id = selected_task();

-- name: InsertRun :one
-- A request id that the claim has used before returns that run.
WITH run AS (
    INSERT INTO runs (task_id, stage_id, attempt, role, name, backend, profile, model, runner, withheld, credential, claim_token, request_id, bytes)
    VALUES (@task_id, @stage_id, @attempt, @role, @name, @backend, @profile, @model, @runner, @withheld, @credential, @claim_token, @request_id, @bytes)
    ON CONFLICT (claim_token, request_id) DO UPDATE SET heard_at = runs.heard_at
    RETURNING id
), saved AS (
    INSERT INTO run_prompts (run_id, prompt) SELECT id, @prompt::text FROM run ON CONFLICT DO NOTHING
)
SELECT id FROM run;

-- name: LockRun :one
SELECT now()::timestamptz AS now FROM runs WHERE id = $1 FOR NO KEY UPDATE;

-- name: CommitWithoutWaiting :exec
-- The transaction's commit then waits for no disk, so that streams do not queue up before moves. A crash of the database can lose the last second of events.
SELECT set_config('synchronous_commit', 'off', true);

-- name: GetRun :one
SELECT * FROM run_details WHERE id = $1;

-- name: RunPrompt :one
SELECT prompt FROM run_prompts WHERE run_id = $1;

-- name: RunsAfter :many
SELECT * FROM run_details WHERE task_id = @task_id AND id > @after_id ORDER BY id LIMIT @row_limit::integer;

-- name: NewestRuns :many
SELECT * FROM run_details WHERE task_id = @task_id ORDER BY id DESC LIMIT @row_limit::integer;

-- name: RunsOfClaim :many
SELECT * FROM run_details WHERE claim_token = @claim_token ORDER BY id LIMIT @row_limit::integer;

-- name: InsertChunk :exec
WITH counted AS (
    UPDATE runs SET last_chunk = @last_chunk, last_seq = @last_seq, bytes = @run_bytes, heard_at = @heard_at WHERE id = @run_id
)
INSERT INTO run_chunks (run_id, last_seq, bytes, events) VALUES (@run_id, @last_seq, @chunk_bytes, @events);

-- name: FinishRun :exec
UPDATE runs SET status = $2, exit_code = $3, outcome = $4, usage = $5, heard_at = $6 WHERE id = $1;

-- name: ChunksAfter :many
-- Stops after the chunk that reaches the byte limit or the event until_seq.
SELECT c.events FROM (
    SELECT last_seq, lag(last_seq, 1, 0::bigint) OVER in_order AS seq_before, sum(bytes) OVER in_order - bytes AS bytes_before
    FROM (
        SELECT e.last_seq, e.bytes FROM run_chunks e WHERE e.run_id = @run_id AND e.last_seq > @after_seq ORDER BY e.last_seq LIMIT @row_limit::integer
    ) candidates WINDOW in_order AS (ORDER BY last_seq)
) sized JOIN run_chunks c ON c.run_id = @run_id AND c.last_seq = sized.last_seq
WHERE sized.bytes_before < @byte_limit::integer AND sized.seq_before < @until_seq::bigint ORDER BY c.last_seq;

-- name: NewestChunks :many
SELECT c.events FROM (
    SELECT last_seq, sum(bytes) OVER (ORDER BY last_seq DESC) - bytes AS bytes_before
    FROM (
        SELECT e.last_seq, e.bytes FROM run_chunks e WHERE e.run_id = @run_id AND e.last_seq > @after_seq ORDER BY e.last_seq DESC
    ) candidates
) sized JOIN run_chunks c ON c.run_id = @run_id AND c.last_seq = sized.last_seq
WHERE sized.bytes_before < @byte_limit::integer ORDER BY c.last_seq;

-- name: DeleteOldRuns :execrows
-- A task closed when its last stage ended, if it has any.
DELETE FROM runs WHERE id IN (
    SELECT r.id FROM runs r JOIN closed_tasks c ON c.task_id = r.task_id
    WHERE r.started_at < now() - @retention::interval
      AND (SELECT coalesce(max(s.finished_at), c.closed_at) FROM stages s WHERE s.task_id = r.task_id) < now() - @retention::interval
    LIMIT @row_limit::integer FOR UPDATE OF r SKIP LOCKED);
