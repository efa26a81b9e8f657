-- The engine's one clock. Tests and `--now` move it with the setting `spotter.now`.
CREATE OR REPLACE FUNCTION spotter.now() RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE AS $$
    SELECT coalesce(
        nullif(current_setting('spotter.now', TRUE), '')::timestamptz, statement_timestamp()
    )
$$;
