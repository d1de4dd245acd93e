-- +goose Up

-- The tasks that exist now may name their inputs in comments. Later ones do not.
ALTER TABLE tasks
    ADD COLUMN predates_files boolean NOT NULL DEFAULT true,
    -- Spares a claim the search for files that were never there.
    ADD COLUMN has_files      boolean NOT NULL DEFAULT false;
ALTER TABLE tasks ALTER COLUMN predates_files SET DEFAULT false;

-- The bytes of one upload. A follow-up's file shares them with the original.
CREATE TABLE file_contents (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    -- Set while no file refers to the row: during its upload, and after its last file is gone.
    discard_at timestamptz
);

CREATE INDEX file_contents_unused ON file_contents (discard_at) WHERE discard_at IS NOT NULL;

CREATE TABLE file_chunks (
    content_id bigint NOT NULL REFERENCES file_contents ON DELETE CASCADE,
    start      bigint NOT NULL,
    data       bytea NOT NULL,
    PRIMARY KEY (content_id, start)
);

-- Most large files are compressed already.
ALTER TABLE file_chunks ALTER COLUMN data SET STORAGE EXTERNAL;

CREATE TABLE files (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task_id    bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    kind       text NOT NULL CHECK (kind IN ('input', 'output')),
    -- Both are 0 for an input.
    stage_id   bigint NOT NULL,
    attempt    integer NOT NULL,
    path       text NOT NULL,
    bytes      bigint NOT NULL,
    sha256     text NOT NULL,
    executable boolean NOT NULL,
    content_id bigint NOT NULL REFERENCES file_contents,
    added_by   text NOT NULL,
    created_at timestamptz NOT NULL,
    UNIQUE (task_id, stage_id, attempt, path)
);

CREATE INDEX files_by_content ON files (content_id);

-- +goose StatementBegin
CREATE FUNCTION release_file_content() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE file_contents SET discard_at = now()
    WHERE id = OLD.content_id AND NOT EXISTS (SELECT FROM files WHERE content_id = OLD.content_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER release_file_content AFTER DELETE ON files FOR EACH ROW EXECUTE FUNCTION release_file_content();
