-- +goose Up

ALTER TABLE projects ADD COLUMN landing_batch integer NOT NULL DEFAULT 16;

-- What a search looks in, for open and closed tasks alike. It is apart from the tasks, so that a move does not touch its index.
CREATE TABLE task_words (
    task_id bigint PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    words   text NOT NULL
);

INSERT INTO task_words
SELECT t.id, coalesce(c.words, concat_ws(E'\n', t.title, t.spec, (SELECT string_agg(s.title, E'\n') FROM stages s WHERE s.task_id = t.id AND s.kind = 'work')))
FROM tasks t LEFT JOIN closed_tasks c ON c.task_id = t.id;

ALTER TABLE closed_tasks DROP COLUMN words;
CREATE INDEX task_words_trigrams ON task_words USING gin (words gin_trgm_ops) WITH (gin_pending_list_limit = 256);
ANALYZE task_words;

-- Looks a request up by its key whatever the statistics say. A statement's plan is kept, and one that was made while the table
-- was nearly empty would read all of it through the next burst.
-- +goose StatementBegin
CREATE FUNCTION request_is_stored(credential text, operation text, request_id text) RETURNS boolean
LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN EXISTS (SELECT FROM requests r WHERE r.credential = $1 AND r.operation = $2 AND r.request_id = $3);
END
$$;
-- +goose StatementEnd
