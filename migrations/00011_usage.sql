-- +goose Up

-- What journal entries add to the usage: what a move reported, and each accepted stage of work.
-- An accepted stage counts for the agent and the model that first reported it, not for its reviewer, nor for whoever mended it after a send-back.
CREATE VIEW usage_entries AS
SELECT j.id, t.project_id, j.created_at, j.actor_name AS agent, coalesce(j.meta ->> 'model', '')::text AS model,
       coalesce(j.meta -> 'usage' ->> 'input_tokens', '0')::bigint AS input_tokens,
       coalesce(j.meta -> 'usage' ->> 'output_tokens', '0')::bigint AS output_tokens,
       coalesce(j.meta -> 'usage' ->> 'cost_usd', '0')::numeric AS cost_usd,
       0::bigint AS accepted, 0::bigint AS accepted_first_try
FROM journal j JOIN tasks t ON t.id = j.task_id
WHERE j.meta ? 'usage'
UNION ALL
SELECT j.id, t.project_id, j.created_at, report.actor_name, coalesce(report.meta ->> 'model', ''),
       0::bigint, 0::bigint, 0::numeric, 1::bigint, (j.meta @> '{"attempt": 1}')::integer::bigint
FROM journal j JOIN tasks t ON t.id = j.task_id
JOIN journal report ON report.id = (
    SELECT r.id FROM journal r WHERE r.task_id = j.task_id AND r.stage_id = j.stage_id AND r.kind = 'report' AND r.id + 0 < j.id ORDER BY r.id + 0 LIMIT 1)
WHERE j.kind = 'accept' AND j.meta ->> 'to' = 'done';

-- The sums of usage_entries for each quarter of an hour, since every time zone's day begins on one.
-- Background work adds to them by following the feed, so a move writes nothing here.
CREATE TABLE usage_sums (
    project_id         bigint NOT NULL REFERENCES projects ON DELETE CASCADE,
    starts_at          timestamptz NOT NULL,
    agent              text NOT NULL,
    model              text NOT NULL,
    input_tokens       bigint NOT NULL,
    output_tokens      bigint NOT NULL,
    cost_usd           numeric NOT NULL,
    accepted           bigint NOT NULL,
    accepted_first_try bigint NOT NULL,
    -- The row's entries lie between these numbers of the feed, where a period that begins within the quarter finds them.
    first_event        bigint NOT NULL,
    last_event         bigint NOT NULL,
    PRIMARY KEY (project_id, starts_at, agent, model)
);

-- One row: the number in the feed up to which usage_sums is complete.
CREATE TABLE usage_progress (last_event bigint NOT NULL);

INSERT INTO usage_progress SELECT coalesce(max(number), 0) FROM feed;

INSERT INTO usage_sums
SELECT e.project_id, date_bin('15 minutes', e.created_at, 'epoch'), e.agent, e.model,
       sum(e.input_tokens), sum(e.output_tokens), sum(e.cost_usd), sum(e.accepted), sum(e.accepted_first_try), min(f.number), max(f.number)
FROM feed f JOIN usage_entries e ON e.id = f.entry_id
WHERE f.number <= (SELECT last_event FROM usage_progress)
GROUP BY 1, 2, 3, 4;

-- Building the trigram index anew is quicker than updating it row by row.
DROP INDEX closed_tasks_words;

ALTER TABLE closed_tasks
    ADD COLUMN closed_at timestamptz NOT NULL DEFAULT now(),
    ADD COLUMN landed    boolean NOT NULL DEFAULT false;

UPDATE closed_tasks c
SET closed_at = coalesce((SELECT max(j.created_at) FROM journal j WHERE j.task_id = c.task_id AND j.stage_id IS NULL AND j.kind IN ('done', 'cancel')), c.closed_at),
    landed = EXISTS (SELECT FROM stages s WHERE s.task_id = c.task_id AND s.kind = 'land' AND s.status = 'done'),
    words = concat_ws(E'\n', c.words, (SELECT string_agg(s.title, E'\n') FROM stages s WHERE s.task_id = c.task_id AND s.kind = 'work'));

CREATE INDEX closed_tasks_words ON closed_tasks USING gin (words gin_trgm_ops) WITH (gin_pending_list_limit = 256);
CREATE INDEX closed_tasks_by_time ON closed_tasks (project_id, lane, landed, closed_at);

-- When a person last opened the home page, and when they last did so in the visit before.
CREATE TABLE visits (
    person_id   bigint PRIMARY KEY REFERENCES people ON DELETE CASCADE,
    seen_at     timestamptz NOT NULL,
    previous_at timestamptz
);

ALTER TABLE notice_settings
    ADD COLUMN time_zone      text NOT NULL DEFAULT 'UTC',
    ADD COLUMN digest_hour    integer NOT NULL DEFAULT 8,
    -- Null while the daily digest is off.
    ADD COLUMN digest_due_at  timestamptz,
    -- Where the last digest's period ended, and so where the next one's begins.
    ADD COLUMN digest_sent_at timestamptz;
