-- +goose Up

-- One program that a runner started under a claim. Nothing here takes the task's lock or writes to the journal.
CREATE TABLE runs (
    id          bigserial PRIMARY KEY,
    task_id     bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    stage_id    bigint NOT NULL,
    attempt     integer NOT NULL,
    role        text NOT NULL,
    name        text NOT NULL,
    backend     text NOT NULL,
    profile     text NOT NULL,
    model       text NOT NULL,
    runner      text NOT NULL,
    withheld    boolean NOT NULL,
    credential  text NOT NULL,
    claim_token text NOT NULL,
    request_id  text,
    status      text NOT NULL DEFAULT 'running',
    exit_code   bigint,
    outcome     text NOT NULL DEFAULT '',
    usage       jsonb NOT NULL DEFAULT '{}',
    last_chunk  bigint NOT NULL DEFAULT 0,
    last_seq    bigint NOT NULL DEFAULT 0,
    bytes       integer NOT NULL,
    started_at  timestamptz NOT NULL DEFAULT now(),
    -- When the run last sent anything.
    heard_at    timestamptz NOT NULL DEFAULT now(),
    UNIQUE (claim_token, request_id)
);

CREATE INDEX runs_of_task ON runs (task_id, id);
CREATE INDEX runs_by_age ON runs (started_at);

-- Apart from runs, whose row is written again with each chunk.
CREATE TABLE run_prompts (
    run_id bigint PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    prompt text NOT NULL
);

CREATE TABLE run_chunks (
    run_id   bigint NOT NULL REFERENCES runs ON DELETE CASCADE,
    last_seq bigint NOT NULL,
    bytes    integer NOT NULL,
    events   jsonb NOT NULL,
    PRIMARY KEY (run_id, last_seq)
);

-- A run with what readers and the rules need of its task.
CREATE VIEW run_details AS
SELECT r.*, p.slug, t.number, s.position, coalesce(t.claim_token = r.claim_token, false)::boolean AS claim_is_live
FROM runs r JOIN tasks t ON t.id = r.task_id JOIN projects p ON p.id = t.project_id JOIN stages s ON s.id = r.stage_id;

-- What each runner last said about each role that it plays.
CREATE TABLE runner_roles (
    credential      text NOT NULL,
    name            text NOT NULL,
    role            text NOT NULL,
    -- Null for a runner that serves every project that its key sees.
    project_id      bigint REFERENCES projects ON DELETE CASCADE,
    key_projects    text[] NOT NULL,
    credential_name text NOT NULL,
    agent           text NOT NULL,
    state           jsonb NOT NULL,
    seen_at         timestamptz NOT NULL DEFAULT now(),
    UNIQUE NULLS NOT DISTINCT (credential, name, role, project_id)
);
