SELECT
    set_config('spotter.depth', {{ bind.depth }}::text, TRUE),
    CASE WHEN {{ bind.now }}::text IS NOT NULL THEN set_config('spotter.now', {{ bind.now }}, TRUE) END
