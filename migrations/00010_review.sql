-- +goose Up

-- What a stage's latest report changes against earlier attempts that someone judged. A new report replaces the stage's rows.
CREATE TABLE changes_since (
    stage_id bigint NOT NULL REFERENCES stages ON DELETE CASCADE,
    attempt  integer NOT NULL,
    changes  jsonb NOT NULL,
    PRIMARY KEY (stage_id, attempt)
);
