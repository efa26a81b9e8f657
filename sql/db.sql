-- name: installed
-- What the last `migrate` recorded.
SELECT * FROM spotter_private.installation

-- name: begin_migration
-- No wait for a lock is long, and a process that freezes loses those that it holds.
SELECT
    set_config('lock_timeout', {{ bind.lock_timeout }}, TRUE) AS lock_timeout,
    set_config('idle_in_transaction_session_timeout', {{ bind.idle_timeout }}, TRUE) AS idle_timeout

-- name: lock_schema
-- Lets one `migrate`, `grant` or `revoke` run at a time.
SELECT pg_advisory_xact_lock(hashtextextended('spotter migrate', 0))

-- name: owner
-- The role that owns Spotter's tables, if there are any, and whether this session may act as it.
SELECT pg_get_userbyid(relowner) AS name, pg_has_role(session_user, relowner, 'MEMBER') AS is_ours
FROM pg_class INNER JOIN pg_namespace ON relnamespace = pg_namespace.oid
WHERE nspname = 'spotter_private' AND relname = 'installation'

-- name: swap_setting
-- Changes a setting until the transaction ends, and gives what it was.
WITH setting AS MATERIALIZED (SELECT current_setting({{ bind.name }}) AS before)

SELECT before, set_config({{ bind.name }}, {{ bind.value }}, TRUE) FROM setting

-- name: safe_search_path
-- The current path, in a form that means the same to every role and that no temporary table shadows.
SELECT array_to_string(ARRAY(
    SELECT quote_ident(name) FROM unnest(current_schemas(FALSE)) AS name WHERE name !~ '^pg_temp_'
) || '{pg_temp}', ', ')

-- name: stop_other_versions
-- Each writer reads this table first, so this waits for those at work and holds back the rest.
LOCK TABLE spotter_private.installation

-- name: add_yoyo_schema
-- yoyo's records get a schema of their own, apart from those of a host that also uses yoyo.
DO $$ BEGIN
    IF to_regnamespace('spotter_migrations') IS NULL THEN
        CREATE SCHEMA spotter_migrations;
    END IF;
END $$

-- name: versions
-- Every version of the shipped SQL that the database has had.
SELECT routines_hash, release, installed_at FROM spotter_private.versions

-- name: record_version
-- Notes which code the database now suits.
WITH remembered AS (
    INSERT INTO spotter_private.versions (routines_hash, release)
    VALUES ({{ bind.routines_hash }}, {{ bind.release }})
    ON CONFLICT (routines_hash) DO UPDATE SET release = excluded.release, installed_at = DEFAULT
)

INSERT INTO spotter_private.installation (version, routines_hash)
VALUES ({{ bind.version }}, {{ bind.routines_hash }})
ON CONFLICT (only_row) DO UPDATE
SET version = excluded.version, routines_hash = excluded.routines_hash

-- name: forget_newer_versions
-- After a downgrade, the version that was left may be installed again.
DELETE FROM spotter_private.versions WHERE routines_hash = {{ bind.left }} OR installed_at > (
    SELECT installed_at FROM spotter_private.versions WHERE routines_hash = {{ bind.routines_hash }}
)

-- name: lock_holders
-- The transactions that can have made `migrate` wait this long, the oldest first.
SELECT
    held.virtualtransaction AS transaction,
    activity.pid, activity.usename AS role, activity.application_name AS application,
    date_part('epoch', clock_timestamp() - activity.xact_start) AS seconds,
    array_agg(DISTINCT schema.nspname || '.' || class.relname) FILTER (WHERE class.oid IS NOT NULL) AS tables
FROM pg_locks AS held
INNER JOIN pg_stat_activity AS activity ON held.pid = activity.pid
LEFT JOIN pg_class AS class ON held.relation = class.oid AND class.relkind IN ('r', 'p', 'v')
LEFT JOIN pg_namespace AS schema ON class.relnamespace = schema.oid
WHERE held.granted AND held.pid <> pg_backend_pid() AND activity.datname = current_database()
    -- Another role's times are hidden.
    AND coalesce(activity.xact_start < clock_timestamp() - {{ bind.waited }}::interval, TRUE)
    AND (
        schema.nspname IN ('spotter', 'spotter_private')
        OR (class.oid IS NOT NULL AND held.mode = 'AccessExclusiveLock')
        OR (held.locktype = 'advisory'
            AND (held.classid::bigint << 32 | held.objid::bigint) = hashtextextended('spotter migrate', 0))
    )
GROUP BY held.virtualtransaction, activity.pid, activity.usename, activity.application_name, activity.xact_start
ORDER BY activity.xact_start, activity.pid

-- name: objects
-- What is in Spotter's two schemas, or only what has this name. A trigger is named after its table.
WITH schemas AS (
    SELECT oid, nspname, nspacl, nspowner FROM pg_namespace WHERE nspname IN ('spotter', 'spotter_private')
),

found (catalog, oid, name, owner, acl, is_definer) AS (
    SELECT 'pg_namespace'::regclass, oid, nspname::text, nspowner, nspacl, FALSE FROM schemas
    UNION ALL
    SELECT
        'pg_proc'::regclass, pg_proc.oid, nspname || '.' || proname, proowner,
        coalesce(proacl, acldefault('f', proowner)), prosecdef
    FROM pg_proc INNER JOIN schemas ON pronamespace = schemas.oid
    WHERE obj_description(pg_proc.oid, 'pg_proc') IS DISTINCT FROM 'retired'
    UNION ALL
    SELECT 'pg_class'::regclass, pg_class.oid, nspname || '.' || relname, relowner, relacl, FALSE
    FROM pg_class INNER JOIN schemas ON relnamespace = schemas.oid
    WHERE relkind IN ('r', 'p', 'v', 'S')
    UNION ALL
    SELECT 'pg_trigger'::regclass, pg_trigger.oid, concat_ws('.', nspname, relname, tgname), relowner, NULL, FALSE
    FROM pg_trigger
    INNER JOIN pg_class ON tgrelid = pg_class.oid
    INNER JOIN schemas ON relnamespace = schemas.oid
    WHERE NOT tgisinternal
)

SELECT
    found.oid, found.name, known.type, known.identity, found.is_definer,
    pg_has_role(found.owner, 'USAGE') AS is_ours,
    -- Each is [role, privilege, column, with grant option]. A null role is PUBLIC.
    (
        SELECT coalesce(jsonb_agg(jsonb_build_array(
            pg_get_userbyid(nullif(given.grantee, 0)), given.privilege_type, part.name, given.is_grantable
        )), '[]')
        FROM (
            SELECT NULL AS name, found.acl
            UNION ALL
            SELECT attname, attacl FROM pg_attribute WHERE attrelid = found.oid AND known.type = 'view'
        ) AS part, aclexplode(part.acl) AS given
        WHERE given.grantee <> found.owner
    ) AS grants,
    ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = found.oid AND known.type = 'view') AS columns,
    -- The functions that run with the rights of whoever uses this view or function.
    ARRAY(
        SELECT refobjid FROM pg_depend
        WHERE refclassid = 'pg_proc'::regclass AND NOT found.is_definer AND (classid, objid) IN (
            (found.catalog, found.oid),
            ('pg_rewrite'::regclass, (SELECT oid FROM pg_rewrite WHERE ev_class = found.oid AND ev_type = '1'))
        )
    ) AS calls
FROM found, pg_identify_object(found.catalog, found.oid, 0) AS known
WHERE found.name = coalesce({{ bind.name }}, found.name)
ORDER BY found.name

-- name: dependents
-- Whatever a DROP ... CASCADE of one of these views or functions would take with it.
SELECT DISTINCT
    classid AS catalog, objid AS oid, objsubid AS part,
    array_to_string(array_remove(address.object_names, '_RETURN'), '.') AS name,
    regexp_replace(pg_describe_object(classid, objid, objsubid), '^rule _RETURN on ', '') AS description
FROM pg_depend, pg_identify_object_as_address(classid, objid, objsubid) AS address
WHERE deptype = 'n' AND (refclassid, refobjid) IN (
    SELECT 'pg_proc'::regclass, oid FROM pg_proc WHERE oid = ANY({{ bind.oids }}::oid[])
    UNION ALL
    SELECT 'pg_class'::regclass, oid FROM pg_class WHERE oid = ANY({{ bind.oids }}::oid[])
    UNION ALL
    SELECT 'pg_type'::regclass, unnest(ARRAY[oid, typarray]) FROM pg_type WHERE typrelid = ANY({{ bind.oids }}::oid[])
)

-- name: exists
-- Whether an object that `dependents` gave is still there.
SELECT pg_describe_object({{ bind.catalog }}::oid, {{ bind.oid }}::oid, {{ bind.part }}) IS NOT NULL

-- name: is_ambiguous
-- Whether one of these functions has a namesake that can be called with as many arguments.
SELECT EXISTS (
    SELECT FROM pg_proc AS given
    INNER JOIN pg_proc AS namesake USING (pronamespace, proname)
    WHERE given.oid = ANY({{ bind.oids }}::oid[]) AND namesake.oid <> given.oid
        AND greatest(given.pronargs - given.pronargdefaults, namesake.pronargs - namesake.pronargdefaults)
            <= least(given.pronargs, namesake.pronargs)
)

-- name: retired
-- The functions that have been replaced, and wait to be dropped.
SELECT (pg_identify_object('pg_proc'::regclass, oid, 0)).identity FROM pg_proc
WHERE pronamespace = to_regnamespace('spotter_migrations')
    OR (pronamespace = to_regnamespace('spotter_private') AND obj_description(oid, 'pg_proc') = 'retired')

-- name: routines
-- The routines that `migrate` made.
SELECT name, hash FROM spotter_private.routines

-- name: record_routines
-- Makes the list of routines equal to this one.
WITH forgotten AS (
    DELETE FROM spotter_private.routines WHERE name <> ALL({{ bind.names }}::text[])
)

INSERT INTO spotter_private.routines (name, hash)
SELECT * FROM unnest({{ bind.names }}::text[], {{ bind.hashes }}::text[])
ON CONFLICT (name) DO UPDATE SET hash = excluded.hash

-- name: levels
-- Each role's levels. One that lost the schema, as a dropped role has, has lost its levels too.
WITH lapsed AS (
    DELETE FROM spotter_private.grants
    WHERE NOT EXISTS (
        SELECT FROM pg_roles WHERE rolname = grants.role AND has_schema_privilege(oid, 'spotter', 'USAGE')
    )
    RETURNING role
)

SELECT role, array_agg(level ORDER BY level) AS levels FROM spotter_private.grants
WHERE role NOT IN (SELECT lapsed.role FROM lapsed)
GROUP BY role ORDER BY role

-- name: role
-- Whether a role exists, and whether it has the owner's rights whatever it is granted.
SELECT pg_has_role(oid, {{ bind.owner }}::name, 'MEMBER') AS acts_as_owner
FROM pg_roles WHERE rolname::text = {{ bind.role }}

-- name: forget_levels
-- Goes before `record_levels`.
DELETE FROM spotter_private.grants WHERE role = {{ bind.role }}

-- name: record_levels
-- Has each later `migrate` extend these levels to the objects that it adds.
INSERT INTO spotter_private.grants (role, level) SELECT {{ bind.role }}, unnest({{ bind.levels }}::text[])
