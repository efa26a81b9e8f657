-- No search path, as under `spotter migrate`: a source must work on any caller's connection.
SELECT
    set_config('search_path', '', TRUE) AS search_path,
    set_config('spotter.now', coalesce({{ bind.now }}::timestamptz::text, ''), TRUE) AS now
