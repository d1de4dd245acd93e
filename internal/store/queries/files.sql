-- name: StartFileContent :one
INSERT INTO file_contents (discard_at) VALUES (now() + interval '1 day') RETURNING id;

-- name: InsertFileChunk :exec
INSERT INTO file_chunks (content_id, start, data) VALUES ($1, $2, $3);

-- name: FileChunkAt :one
SELECT start, data FROM file_chunks WHERE content_id = $1 AND start <= $2 ORDER BY start DESC LIMIT 1;

-- name: KeepFileContent :exec
UPDATE file_contents SET discard_at = NULL WHERE id = $1;

-- name: DeleteUnkeptFileContent :exec
DELETE FROM file_contents WHERE id = $1 AND discard_at IS NOT NULL;

-- name: DeleteOneUnusedFileContent :execrows
DELETE FROM file_contents WHERE id = (SELECT c.id FROM file_contents c WHERE c.discard_at <= now() LIMIT 1 FOR UPDATE SKIP LOCKED);

-- name: InsertFile :one
INSERT INTO files (task_id, kind, stage_id, attempt, path, bytes, sha256, executable, content_id, added_by, created_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
RETURNING id;

-- name: CopyInputFiles :exec
INSERT INTO files (task_id, kind, stage_id, attempt, path, bytes, sha256, executable, content_id, added_by, created_at, note)
SELECT @to_task::bigint, f.kind, f.stage_id, f.attempt, f.path, f.bytes, f.sha256, f.executable, f.content_id, f.added_by, f.created_at, f.note
FROM files f WHERE f.task_id = @from_task::bigint AND f.stage_id = 0 ORDER BY f.id;

-- name: SetWorkdirBundles :exec
UPDATE tasks SET workdir_bundles = $2 WHERE id = $1;

-- name: MarkTaskHasFiles :exec
UPDATE tasks SET has_files = true WHERE id = $1 AND NOT has_files;

-- name: DeleteFile :exec
DELETE FROM files WHERE id = $1;

-- name: GetFile :one
SELECT * FROM files WHERE id = $1;

-- name: ListFiles :many
SELECT * FROM files WHERE task_id = @task_id AND id > @after_id ORDER BY id LIMIT @row_limit::integer;

-- name: ListFilesOfAttempt :many
SELECT * FROM files WHERE task_id = @task_id AND stage_id = @stage_id AND attempt = @attempt ORDER BY path LIMIT @row_limit::integer;

-- name: ListReportedOutputs :many
-- The latest stages come first, so that the limit never hides what waits for a verdict.
SELECT f.* FROM stages s JOIN files f ON f.task_id = s.task_id AND f.stage_id = s.id AND f.attempt = s.report_attempt
WHERE s.task_id = @task_id ORDER BY s.position DESC, f.path LIMIT @row_limit::integer;

-- name: FileTotals :one
SELECT count(*)::integer AS files, coalesce(sum(bytes), 0)::bigint AS bytes FROM files WHERE task_id = $1;

-- name: FilesNearPath :many
-- The files that could not be on one disk with a file of this path.
SELECT * FROM files
WHERE task_id = @task_id AND stage_id = @stage_id AND attempt = @attempt
  AND (starts_with(lower(path) || '/', lower(@path::text) || '/') OR starts_with(lower(@path::text), lower(path) || '/'))
LIMIT 1;

-- name: NoteFile :exec
UPDATE files SET note = $2 WHERE id = $1;

-- name: FindFile :one
SELECT * FROM files WHERE task_id = $1 AND stage_id = $2 AND attempt = $3 AND path = $4;
