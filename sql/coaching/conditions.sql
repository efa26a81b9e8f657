-- The time goes as JSON text, which reads the same whatever the session's DateStyle.
SELECT
    to_jsonb(spotter.now()) AS now,
    ARRAY(SELECT name FROM spotter_private.large_sources) AS large_sources
