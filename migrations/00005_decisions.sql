-- +goose Up

-- Each counts the changes to its row, so that an edit can name the state that it was made from.
ALTER TABLE projects ADD COLUMN version integer NOT NULL DEFAULT 1;
ALTER TABLE people ADD COLUMN version integer NOT NULL DEFAULT 1;

-- The receipt of the move that cancelled the task. A task need not have a stage to keep it on.
ALTER TABLE tasks ADD COLUMN cancel_receipt text NOT NULL DEFAULT '';

ALTER TABLE stages
    ADD COLUMN claimed_at    timestamptz,
    ADD COLUMN rollback_note text NOT NULL DEFAULT '';

UPDATE stages s
SET claimed_at = (SELECT max(j.created_at) FROM journal j WHERE j.task_id = t.id AND j.stage_id = s.id AND j.kind IN ('claim', 'reserve'))
FROM tasks t WHERE t.lane = 'held' AND t.stage_id = s.id;

-- Withdraws the reports that an earlier rollback took back, where they could still be accepted. Their text stays readable.
UPDATE stages s
SET report_attempt = 0,
    rollback_note = 'The task was rolled back; its journal says why. This stage''s earlier code is gone from the branch.'
WHERE s.status NOT IN ('done', 'cancelled') AND s.report_attempt > 0
  AND EXISTS (SELECT FROM journal j WHERE j.task_id = s.task_id AND j.stage_id = s.id AND j.kind = 'rollback' AND j.created_at > s.reported_at);

-- Who changed a project, with the old and new value of each field.
CREATE TABLE project_changes (
    project_id      bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    version         integer NOT NULL,
    actor_type      actor_type NOT NULL,
    actor_name      text NOT NULL,
    credential      text NOT NULL,
    credential_name text NOT NULL,
    channel         text NOT NULL,
    fields          jsonb NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (project_id, version)
);
