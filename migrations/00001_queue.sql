-- +goose Up

-- Enums, because PostgreSQL parses a table's CHECK constraints again for each statement that writes to it.
CREATE TYPE priority AS ENUM ('low', 'normal', 'high');
CREATE TYPE task_status AS ENUM ('draft', 'waiting', 'ready', 'in_progress', 'review', 'done', 'cancelled');
CREATE TYPE stage_status AS ENUM ('pending', 'ready', 'in_progress', 'review', 'rework', 'blocked', 'done', 'cancelled');
CREATE TYPE review_mode AS ENUM ('auto', 'human');
CREATE TYPE actor_type AS ENUM ('person', 'agent', 'system');

-- What a task waits for: to be readied, its dependencies, a worker, a reviewer, its holder, a person, or nothing more.
CREATE TYPE lane AS ENUM ('draft', 'waiting', 'work', 'review', 'held', 'person', 'done', 'cancelled');

CREATE TABLE projects (
    id                    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    slug                  text NOT NULL UNIQUE,
    title                 text NOT NULL,
    workdir               text NOT NULL,
    repo_url              text NOT NULL,
    default_branch        text NOT NULL,
    rules                 text NOT NULL,
    archived              boolean NOT NULL,
    paused                boolean NOT NULL,
    max_active            integer NOT NULL,
    default_lease_seconds integer NOT NULL,
    stale_after_seconds   integer NOT NULL,
    max_attempts          integer NOT NULL,
    independence          text NOT NULL CHECK (independence IN ('credential', 'agent')),
    human_review          text NOT NULL CHECK (human_review IN ('any', 'direct')),
    last_stage_human      boolean NOT NULL,
    created_at            timestamptz NOT NULL DEFAULT now()
);

-- Apart from projects, so that numbering a task never waits for a claim that holds the project's row.
CREATE TABLE task_numbers (
    project_id  bigint PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    last_number bigint NOT NULL
);

-- A task's row is the lock for everything about the task, and its entry in the queue.
CREATE TABLE tasks (
    id                  bigserial PRIMARY KEY,
    project_id          bigint NOT NULL REFERENCES projects,
    number              bigint NOT NULL,
    title               text NOT NULL,
    spec                text NOT NULL,
    acceptance          text NOT NULL,
    priority            priority NOT NULL,
    branch              text NOT NULL,
    budget_tokens       bigint NOT NULL,
    version             integer NOT NULL,
    status              task_status NOT NULL DEFAULT 'draft',
    input_tokens        bigint NOT NULL DEFAULT 0,
    output_tokens       bigint NOT NULL DEFAULT 0,
    cost_usd            double precision NOT NULL DEFAULT 0,
    seconds             double precision NOT NULL DEFAULT 0,
    tokens_forgiven     bigint NOT NULL DEFAULT 0,
    -- True from when the task first has a dependency or a dependent. Most never do, and are spared the query.
    linked              boolean NOT NULL DEFAULT false,
    -- Derived from the stages by each move, so that the queue is read without them.
    stage_id            bigint,
    active_status       text,
    lane                lane NOT NULL DEFAULT 'draft',
    rank                integer NOT NULL DEFAULT 0,
    waiting_reason      text,
    -- A token is useless without the credential that it is bound to.
    claim_token         text,
    claim_credential    text,
    claim_holder        text NOT NULL DEFAULT '',
    claim_lease_seconds integer NOT NULL DEFAULT 0,
    claim_expires_at    timestamptz,
    -- Tells an idle project from one that is between two claims.
    held_at             timestamptz,
    active_at           timestamptz NOT NULL DEFAULT now(),
    created_at          timestamptz NOT NULL,
    updated_at          timestamptz NOT NULL DEFAULT now(),
    UNIQUE (project_id, number)
)
-- By default dead entries would stay at the head of the queue until they were a fifth of all history.
WITH (autovacuum_vacuum_scale_factor = 0.01, autovacuum_vacuum_threshold = 1000);

-- One index serves every view of the queue, because each move has to write to each index of this table.
CREATE INDEX tasks_by_lane ON tasks (lane, project_id, rank, id);

CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- What only history needs an index for, written once as a task closes.
CREATE TABLE closed_tasks (
    task_id    bigint PRIMARY KEY REFERENCES tasks ON DELETE CASCADE,
    project_id bigint NOT NULL,
    lane       lane NOT NULL,
    held_at    timestamptz,
    words      text NOT NULL
);

CREATE INDEX closed_tasks_last_held ON closed_tasks (project_id, held_at);
CREATE INDEX closed_tasks_words ON closed_tasks USING gin (words gin_trgm_ops) WITH (gin_pending_list_limit = 256);

CREATE TABLE dependencies (
    task_id       bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    depends_on_id bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    PRIMARY KEY (task_id, depends_on_id),
    CHECK (task_id <> depends_on_id)
);

CREATE INDEX dependencies_reversed ON dependencies (depends_on_id);

CREATE TABLE stages (
    id             bigserial PRIMARY KEY,
    task_id        bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    position       integer NOT NULL,
    title          text NOT NULL,
    brief          text NOT NULL,
    acceptance     text NOT NULL,
    review_mode    review_mode NOT NULL,
    checks         text[] NOT NULL,
    status         stage_status NOT NULL DEFAULT 'pending',
    assignee       text NOT NULL DEFAULT '',
    attempt        integer NOT NULL DEFAULT 1,
    note           text NOT NULL DEFAULT '',
    report         text NOT NULL DEFAULT '',
    report_attempt integer NOT NULL DEFAULT 0,
    result_ref     text NOT NULL DEFAULT '',
    diff           text NOT NULL DEFAULT '',
    check_results  jsonb,
    rework_remarks text NOT NULL DEFAULT '',
    remarks_open   boolean NOT NULL DEFAULT false,
    questions      jsonb,
    setbacks       jsonb NOT NULL DEFAULT '{}',
    workers        text[],
    authors        text[],
    receipts       text[],
    started_at     timestamptz,
    reported_at    timestamptz,
    finished_at    timestamptz,
    updated_at     timestamptz NOT NULL,
    UNIQUE (task_id, position) DEFERRABLE INITIALLY DEFERRED
);

CREATE UNIQUE INDEX stages_one_active ON stages (task_id)
    WHERE status IN ('ready', 'in_progress', 'review', 'rework', 'blocked');

-- No foreign keys: an entry is written under its task's lock, and those about a draft's dropped stage stay.
CREATE TABLE journal (
    id              bigserial PRIMARY KEY,
    task_id         bigint NOT NULL,
    stage_id        bigint,
    kind            text NOT NULL,
    actor_type      actor_type NOT NULL,
    actor_name      text NOT NULL,
    credential      text NOT NULL,
    credential_name text NOT NULL,
    channel         text NOT NULL,
    body            text NOT NULL,
    meta            jsonb NOT NULL,
    created_at      timestamptz NOT NULL
);

CREATE INDEX journal_of_task ON journal (task_id, id);

-- +goose StatementBegin
CREATE FUNCTION keep_journal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('baton.deleting_project', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION 'the journal is append-only';
END
$$;
-- +goose StatementEnd

CREATE TRIGGER journal_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON journal
    FOR EACH STATEMENT EXECUTE FUNCTION keep_journal();

CREATE TRIGGER tasks_keep_their_journal BEFORE DELETE OR TRUNCATE ON tasks
    FOR EACH STATEMENT EXECUTE FUNCTION keep_journal();

-- Entry ids become visible out of order, so a reader that followed them would miss some.
-- An entry waits in feed_inbox until it has committed, and is then given its number in the feed.
CREATE TABLE feed_inbox (entry_id bigint NOT NULL);

CREATE TABLE feed (
    number   bigint PRIMARY KEY,
    entry_id bigint NOT NULL
);

CREATE TABLE requests (
    credential text NOT NULL,
    operation  text NOT NULL,
    request_id text NOT NULL,
    result     bytea NOT NULL,
    repeated   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (credential, operation, request_id)
);

CREATE INDEX requests_by_age ON requests (created_at);

CREATE TABLE keys (
    id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL,
    prefix       text NOT NULL,
    secret_hash  bytea NOT NULL UNIQUE,
    scopes       text[] NOT NULL,
    projects     text[] NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    expires_at   timestamptz,
    revoked_at   timestamptz,
    last_used_at timestamptz
);

-- +goose StatementBegin
CREATE FUNCTION credential_has_ended(credential text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF credential LIKE 'key:%' THEN
        RETURN EXISTS (SELECT FROM keys
                       WHERE id = split_part(credential, ':', 2)::bigint AND (revoked_at IS NOT NULL OR expires_at <= now()));
    END IF;
    RETURN false;
END
$$;
-- +goose StatementEnd

-- One statement picks and locks a task, and the next ones read it with a snapshot taken after the lock.
-- The id passes between them in a setting of the transaction, so that all go in one round trip.
CREATE FUNCTION select_task(id bigint) RETURNS bigint LANGUAGE sql
    AS $$ SELECT set_config('baton.task', id::text, true)::bigint $$;

CREATE FUNCTION selected_task() RETURNS bigint LANGUAGE sql STABLE
    AS $$ SELECT nullif(current_setting('baton.task', true), '')::bigint $$;

-- Everything that needs a person: what a move left waiting, and what has been silent for too long.
CREATE VIEW waits AS
SELECT w.task_id::bigint AS task_id, w.reason::text AS reason, w.since::timestamptz AS since
FROM (SELECT id, paused, now() - stale_after_seconds * interval '1 second' AS stale_before FROM projects WHERE NOT archived) p,
LATERAL (
    SELECT t.id AS task_id, t.waiting_reason AS reason, t.active_at AS since
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'person'
    UNION ALL
    SELECT t.id, 'silent_claim', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'held' AND t.claim_expires_at IS NULL AND t.active_at < p.stale_before
    UNION ALL
    SELECT t.id, 'no_reviewer', t.active_at
    FROM tasks t WHERE t.project_id = p.id AND t.lane = 'review' AND NOT p.paused AND t.active_at < p.stale_before
    UNION ALL
    SELECT idle.id, 'no_worker', idle.since FROM (
        SELECT oldest.id, greatest(oldest.active_at,
            (SELECT max(h.held_at) FROM tasks h WHERE h.project_id = p.id AND h.lane IN ('waiting', 'work', 'review', 'person')),
            (SELECT max(c.held_at) FROM closed_tasks c WHERE c.project_id = p.id)) AS since
        FROM (SELECT t.id, t.active_at FROM tasks t
              WHERE t.project_id = p.id AND t.lane = 'work' AND NOT p.paused AND t.active_at < p.stale_before
                AND NOT EXISTS (SELECT 1 FROM tasks h WHERE h.project_id = p.id AND h.lane = 'held')
              ORDER BY t.active_at, t.id LIMIT 1) oldest
        OFFSET 0) idle
    WHERE idle.since < p.stale_before
) w;
