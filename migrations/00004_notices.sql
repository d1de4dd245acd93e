-- +goose Up

-- One row.
CREATE TABLE notice_settings (
    muted        text[] NOT NULL DEFAULT '{}',
    bot_token    bytea,
    -- Telegram lets one replica at a time ask for updates.
    poller       text NOT NULL DEFAULT '',
    poller_until timestamptz NOT NULL DEFAULT now()
);

INSERT INTO notice_settings DEFAULT VALUES;

CREATE TABLE destinations (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel    text NOT NULL,
    address    text NOT NULL,
    thread     bigint NOT NULL,
    title      text NOT NULL,
    projects   text[],
    secret     bytea,
    last_error text NOT NULL DEFAULT '',
    failed_at  timestamptz,
    gave_up    boolean NOT NULL DEFAULT false,
    not_before timestamptz NOT NULL DEFAULT now()
);

-- The messages that ask for a verdict or an answer, so that they can be replied to and later rewritten.
CREATE TABLE sent_messages (
    ref            text PRIMARY KEY,
    task_id        bigint NOT NULL REFERENCES tasks ON DELETE CASCADE,
    -- Null for a prompt, which is never rewritten.
    destination_id bigint,
    message        jsonb NOT NULL,
    -- The person whose reply counts as remarks.
    remarks_from   bigint NOT NULL DEFAULT 0,
    closed_at      timestamptz
);

CREATE INDEX sent_messages_of_task ON sent_messages (task_id);

-- Like a sign-in, a linked account and the link that makes one live only in their person's epoch.
CREATE TABLE telegram_accounts (
    user_id   bigint PRIMARY KEY,
    person_id bigint NOT NULL UNIQUE REFERENCES people,
    epoch     integer NOT NULL,
    name      text NOT NULL
);

ALTER TABLE one_time_links ADD COLUMN epoch integer;

-- A stall's entry is the record that people were told of it.
CREATE INDEX journal_stalls ON journal (created_at) WHERE kind = 'stall';
