-- +goose Up

-- What the panel's forms were answered with. Each row is found and encrypted by a secret that only a browser has.
CREATE TABLE form_results (
    id         bytea PRIMARY KEY,
    -- Null while the form is being carried out.
    sealed     bytea,
    expires_at timestamptz NOT NULL
);

-- What Telegram last told the replica that polls it.
ALTER TABLE notice_settings
    ADD COLUMN bot_username text NOT NULL DEFAULT '',
    ADD COLUMN bot_error    text NOT NULL DEFAULT '';
