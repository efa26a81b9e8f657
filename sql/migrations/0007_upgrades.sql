-- Every version of the shipped SQL that this database has had, so that none returns by mistake.
CREATE TABLE spotter_private.versions (
    routines_hash text PRIMARY KEY,
    release text NOT NULL,
    installed_at timestamptz NOT NULL DEFAULT now()
);

-- The views, functions and triggers that `spotter migrate` made, with a hash of each one's text.
CREATE TABLE spotter_private.routines (name text PRIMARY KEY, hash text NOT NULL);

-- Version 0.1.0 kept no such list.
INSERT INTO spotter_private.routines (name, hash)
SELECT 'spotter.' || name, '' FROM unnest('{
    add_item, client_changed, close_item, coaches_changed, day_anchor, day_start, days_between,
    emit, enqueue, enqueue_many, events, flow_runs, folders, form_feedback_sent, form_filled,
    form_sent, inbox, key_part, local_date, mark_notifications_read, messages, notifications, now,
    objects, percent, reassign_item, reopen_item, sane, snooze_item, subscription_assigned, sunday,
    sweep_runs, tasks, users, verify_email
}'::text[]) AS name
UNION ALL
SELECT 'spotter_private.' || name, '' FROM unnest('{
    after_quiet_hours, announce_item, announce_items, announce_tasks, appended, attempt_log,
    cancel_tasks, check_chain, checked_data, chosen_owners, claim_tasks, collect_for_notifications,
    current_rule, declared_kind, depth, enqueue_unless_present, finish_tasks,
    handled_events.collect_for_notifications, has_pending_events, has_subscribers, has_suspects,
    hold_lease, is_due, item_for_update, items.announce_changed, items.announce_new, lock_studios,
    max_attempts, max_depth, media_type, new_tasks, owners, publish, queue.announce, queue_event,
    reap_leases, renew_leases, report_log, report_progress, requeue_tasks, shown, studio_lock,
    take_events, trainee_exists, try_lock_studios, wake_workers
}'::text[]) AS name;

CREATE TABLE spotter_private.grants (
    role text NOT NULL,
    level text NOT NULL,
    PRIMARY KEY (role, level)
);

-- In 0.1.0 any role that could use the schema could call its functions. Those that work on the
-- private tables succeeded only with rights to them. A new database has no `installation` row.
INSERT INTO spotter_private.grants (role, level)
SELECT DISTINCT role.rolname, earned.level
FROM spotter_private.installation, pg_namespace AS schema,
    aclexplode(coalesce(schema.nspacl, acldefault('n', schema.nspowner))) AS acl
INNER JOIN pg_roles AS role ON acl.grantee IN (role.oid, 0) OR role.oid IN (
    -- These may use every schema.
    SELECT member FROM pg_auth_members WHERE roleid IN ('pg_read_all_data'::regrole, 'pg_write_all_data'::regrole)
)
CROSS JOIN LATERAL (
    SELECT
        bool_or(has_it) FILTER (WHERE relname = 'items') AS items,
        bool_and(has_it) FILTER (WHERE relname IN ('items', 'runs', 'outbox')) AS coaching
    FROM pg_class, has_table_privilege(role.oid, oid, 'UPDATE') AS has_it
    WHERE relnamespace = 'spotter_private'::regnamespace AND relkind = 'r'
        AND has_schema_privilege(role.oid, relnamespace, 'USAGE')
) AS writes
CROSS JOIN LATERAL (
    VALUES ('legacy', TRUE), ('inbox', writes.items), ('python', writes.coaching)
) AS earned (level, holds)
WHERE schema.nspname = 'spotter' AND acl.privilege_type = 'USAGE' AND earned.holds
    AND role.rolname !~ '^pg_' AND NOT pg_has_role(role.oid, current_user, 'USAGE');

-- Without one, a publication FOR ALL TABLES refuses every DELETE.
ALTER TABLE spotter_private.unfolded_events REPLICA IDENTITY FULL;
