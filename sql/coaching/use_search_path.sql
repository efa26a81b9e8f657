-- Sets the search path that was in force at `spotter migrate`, or the given one. Returns the old.
SELECT old.path, set_config('search_path', coalesce({{ bind.path }}::text, old.installed, old.path), TRUE) AS new_path
FROM (
    SELECT current_setting('search_path') AS path, search_path AS installed FROM spotter_private.installation
    OFFSET 0
) AS old
