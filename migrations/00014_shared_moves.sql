-- +goose Up

-- A transaction that several moves share selects a task for each. The selection is a list in the setting that select_task writes.
CREATE FUNCTION also_select_task(id bigint) RETURNS bigint LANGUAGE sql
    AS $$ SELECT split_part(set_config('baton.task', concat_ws(',', id, nullif(current_setting('baton.task', true), '')), true), ',', 1)::bigint $$;

CREATE FUNCTION selected_tasks() RETURNS bigint[] LANGUAGE sql STABLE
    AS $$ SELECT string_to_array(coalesce(current_setting('baton.task', true), ''), ',')::bigint[] $$;

-- A claim's stored answer is a few kilobytes, which cost more to compress than to keep for a day.
ALTER TABLE requests SET (toast_tuple_target = 8160);

-- True while the project's tasks are being deleted, which takes many transactions for a large one.
ALTER TABLE projects ADD COLUMN deleting boolean NOT NULL DEFAULT false;
