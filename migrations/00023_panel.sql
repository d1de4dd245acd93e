-- +goose Up

ALTER TABLE projects
    ADD COLUMN agents          jsonb NOT NULL DEFAULT '{}',
    -- The project was paused together with all others, and is resumed with them.
    ADD COLUMN paused_with_all boolean NOT NULL DEFAULT false;

ALTER TABLE runner_roles
    -- What the runner last said of its machine. Only one of its roles has it.
    ADD COLUMN machine jsonb,
    -- What people have asked of the runner since it last checked in.
    ADD COLUMN orders  jsonb NOT NULL DEFAULT '[]';

-- Runners ask for these, and then remove what they keep for them. A new project of the same slug takes its row away.
CREATE TABLE deleted_projects (
    slug       text PRIMARY KEY,
    deleted_at timestamptz NOT NULL DEFAULT now()
);

-- What a runner could not read of an input.
ALTER TABLE files ADD COLUMN note text NOT NULL DEFAULT '';

-- The home page's period now begins where a person has marked it as seen.
UPDATE visits SET seen_at = coalesce(previous_at, seen_at - interval '24 hours');
ALTER TABLE visits DROP COLUMN previous_at;
