-- Clones the newest task. Copy n gets the ids of the newest task's rows plus n strides, and a title of its own.
DO $$
DECLARE
    copies  constant bigint := %d;
    source  constant bigint := (SELECT max(id) FROM tasks);
    stages  constant bigint := (SELECT count(*) FROM stages WHERE task_id = source);
    entries constant bigint := (SELECT count(*) FROM journal WHERE task_id = source);
    before  constant bigint := (SELECT max(id) FROM journal);
    -- Finished copies lie this far apart in the past, so that a larger history is also a longer one.
    gap     constant interval := CASE WHEN EXISTS (SELECT FROM closed_tasks WHERE task_id = source) THEN '2 minutes' ELSE '0' END;
BEGIN
    INSERT INTO tasks SELECT copy.* FROM tasks t, generate_series(1, copies) n, jsonb_populate_record(t, jsonb_build_object(
        'id', t.id + n, 'number', t.number + n, 'stage_id', t.stage_id + n * stages, 'title', t.title || ' ' || md5(n::text))) copy
    WHERE t.id = source;
    INSERT INTO stages SELECT copy.* FROM generate_series(1, copies) n, stages s, jsonb_populate_record(s, jsonb_build_object(
        'id', s.id + n * stages, 'task_id', source + n)) copy
    WHERE s.task_id = source;
    INSERT INTO journal SELECT copy.* FROM generate_series(1, copies) n, journal j, jsonb_populate_record(j, jsonb_build_object(
        'id', j.id + n * entries, 'task_id', source + n, 'stage_id', j.stage_id + n * stages,
        'created_at', j.created_at - (copies - n) * gap)) copy
    WHERE j.task_id = source;
    INSERT INTO closed_tasks SELECT copy.* FROM closed_tasks c, tasks t, jsonb_populate_record(c, jsonb_build_object(
        'task_id', t.id, 'words', t.title || E'\n' || (to_jsonb(c) ->> 'words'), 'closed_at', c.closed_at - (source + copies - t.id) * gap)) copy
    WHERE c.task_id = source AND t.id > source;
    -- A released schema has the words in closed_tasks.
    IF to_regclass('task_words') IS NOT NULL THEN
        INSERT INTO task_words SELECT t.id, t.title || E'\n' || w.words FROM task_words w, tasks t WHERE w.task_id = source AND t.id > source;
    END IF;
    INSERT INTO dependencies SELECT source + n, d.depends_on_id FROM dependencies d, generate_series(1, copies) n WHERE d.task_id = source;
    PERFORM pg_advisory_xact_lock(hashtextextended('feed', 0));
    INSERT INTO feed SELECT (SELECT coalesce(max(number), 0) FROM feed) + id - before, id FROM journal WHERE id > before;

    UPDATE task_numbers SET last_number = last_number + copies WHERE project_id = (SELECT project_id FROM tasks WHERE id = source);
    PERFORM setval('tasks_id_seq', source + copies), setval('stages_id_seq', (SELECT max(id) FROM stages)), setval('journal_id_seq', before + copies * entries);
END
$$
