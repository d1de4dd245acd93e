-- name: TaskStamp :one
-- Reads a text that changes whenever the task does, or its files, its project, a task linked to it, what holds it back, or the number of waits.
SELECT p.slug, concat_ws(' ', t.id, t.version, t.updated_at, t.active_at, p.version, p.budget_spent_at,
    EXISTS (SELECT FROM offered_profiles o WHERE t.route_profile <> '' AND o.project_id = p.id AND o.lane = t.lane AND o.name = t.route_profile),
    (SELECT string_agg(r.unreachable, ' ' ORDER BY r.name, r.role) FROM serving_roles r WHERE t.lane IN ('work', 'review') AND r.project_id = p.id),
    EXISTS (SELECT FROM planners WHERE t.route = 'plan' AND planners.project_id = p.id),
    (SELECT string_agg(concat_ws(':', o.id, o.revision, o.status), ' ' ORDER BY o.id) FROM tasks o WHERE o.part_of = t.id AND o.part_of <> 0),
    (SELECT max(j.id) FROM journal j WHERE j.task_id = t.id),
    (SELECT string_agg(o.id || o.status::text, ' ' ORDER BY o.id) FROM dependencies d JOIN tasks o ON o.id = d.depends_on_id WHERE d.task_id = t.id),
    (SELECT string_agg(o.id || o.status::text, ' ' ORDER BY o.id) FROM dependencies d JOIN tasks o ON o.id = d.task_id WHERE d.depends_on_id = t.id),
    (SELECT concat_ws(' ', count(*), max(f.id), max(f.created_at), sum(length(f.note))) FROM files f WHERE f.task_id = t.id),
    CASE WHEN t.lane = 'work' AND p.max_active > 0 THEN (SELECT count(*) FROM tasks h WHERE h.lane = 'held' AND h.project_id = p.id) END,
    (SELECT string_agg(o.id::text, ' ' ORDER BY o.id) FROM tasks o WHERE t.route = 'land' AND o.project_id = p.id AND o.turn_until > now()),
    (SELECT string_agg(concat_ws(':', md5(r.state::text), r.seen_at > now() - interval '45 seconds'), ' ' ORDER BY r.credential, r.name, r.role) FROM runner_roles r),
    (SELECT count(*) FROM waits))::text AS stamp
FROM tasks t JOIN projects p ON p.id = t.project_id
WHERE t.id = selected_task();

-- name: QueueStamp :one
-- Reads a text that changes with each journal entry, each change to a project or a runner, and the number of waits.
-- It counts the entries that have committed, because their ids become visible out of order.
SELECT concat_ws(' ',
    (SELECT coalesce(max(number), 0) FROM feed) + (SELECT count(*) FROM feed_inbox),
    (SELECT concat_ws(' ', count(*), max(id), sum(version)) FROM projects),
    (SELECT string_agg(concat_ws(':', md5(r.state::text), r.seen_at > now() - interval '45 seconds'), ' ' ORDER BY r.credential, r.name, r.role) FROM runner_roles r),
    (SELECT count(*) FROM waits))::text;
