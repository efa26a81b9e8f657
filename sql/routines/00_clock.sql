-- The engine's one clock. Tests and `--now` move it with the setting `spotter.now`. Anyone can set
-- that, so it counts only for a role that could write any time into the tables anyway. Inside a
-- SECURITY DEFINER function current_user is the owner, but `role` and session_user are the caller's.
CREATE OR REPLACE FUNCTION spotter.now() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE
    WHEN coalesce(current_setting('spotter.now', TRUE), '') = '' THEN statement_timestamp()
    WHEN has_table_privilege(
        coalesce(nullif(current_setting('role'), 'none'), session_user)::name,
        'spotter_private.items'::regclass, 'UPDATE'
    ) THEN current_setting('spotter.now', TRUE)::timestamptz
    ELSE statement_timestamp()
END;
