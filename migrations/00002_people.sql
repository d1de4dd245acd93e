-- +goose Up

CREATE TABLE people (
    id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    email         text NOT NULL UNIQUE,
    name          text NOT NULL,
    permissions   text[] NOT NULL,
    password_hash text NOT NULL,
    disabled      boolean NOT NULL DEFAULT false,
    -- A sign-in or grant lives only in the epoch that it came from. Counting it up ends them all,
    -- even one that is being made at that moment.
    epoch         integer NOT NULL DEFAULT 1,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE sign_ins (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    person_id   bigint NOT NULL REFERENCES people,
    epoch       integer NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    browser     text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz NOT NULL
);

-- Counted for any address that is typed, so that the limit does not tell who exists.
CREATE TABLE sign_in_tries (
    email_hash bytea PRIMARY KEY,
    tries      integer NOT NULL,
    expires_at timestamptz NOT NULL
);

CREATE TABLE one_time_links (
    secret_hash bytea PRIMARY KEY,
    purpose     text NOT NULL,
    person_id   bigint REFERENCES people,
    expires_at  timestamptz NOT NULL
);

CREATE TABLE oauth_clients (
    id            text PRIMARY KEY,
    name          text NOT NULL,
    redirect_uris text[] NOT NULL,
    approved      boolean NOT NULL DEFAULT false,
    created_at    timestamptz NOT NULL DEFAULT now()
);

-- A grant begins at consent, with its code, and lasts only minutes unless that is redeemed.
CREATE TABLE grants (
    id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    person_id      bigint NOT NULL REFERENCES people,
    epoch          integer NOT NULL,
    client_id      text NOT NULL,
    client_name    text NOT NULL,
    resource       text NOT NULL CHECK (resource IN ('mcp', 'api')),
    scopes         text[] NOT NULL,
    redirect_uri   text NOT NULL,
    code_hash      bytea NOT NULL UNIQUE,
    code_challenge text NOT NULL,
    created_at     timestamptz NOT NULL DEFAULT now(),
    renewed_at     timestamptz,
    expires_at     timestamptz NOT NULL
);

CREATE TABLE refresh_tokens (
    secret_hash bytea PRIMARY KEY,
    grant_id    bigint NOT NULL REFERENCES grants ON DELETE CASCADE,
    used_at     timestamptz,
    expires_at  timestamptz NOT NULL
);

CREATE INDEX refresh_tokens_of_grant ON refresh_tokens (grant_id);

CREATE VIEW live_sign_ins AS
SELECT s.* FROM sign_ins s JOIN people p ON p.id = s.person_id AND p.epoch = s.epoch WHERE s.expires_at > now();

CREATE VIEW live_grants AS
SELECT g.* FROM grants g JOIN people p ON p.id = g.person_id AND p.epoch = g.epoch WHERE g.expires_at > now();

-- Signs access tokens on every replica. Two random UUIDs hold 244 bits from the system's strong source.
CREATE TABLE signing_key (secret bytea NOT NULL);
INSERT INTO signing_key SELECT sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()));

-- +goose StatementBegin
CREATE OR REPLACE FUNCTION credential_has_ended(credential text) RETURNS boolean LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF credential LIKE 'key:%' THEN
        RETURN EXISTS (SELECT FROM keys
                       WHERE id = split_part(credential, ':', 2)::bigint AND (revoked_at IS NOT NULL OR expires_at <= now()));
    ELSIF credential LIKE 'grant:%' THEN
        RETURN NOT EXISTS (SELECT FROM live_grants WHERE id = split_part(credential, ':', 2)::bigint);
    END IF;
    RETURN false;
END
$$;
-- +goose StatementEnd
