-- Remembers which sources are large. One that has emptied stays remembered until it is forced.
WITH counted (name, size) AS (
    VALUES
    {% for name in names %}
    ({{ bind[name] }}::text, (
        SELECT count(*) FROM (SELECT FROM {{ source(name) }} AS present LIMIT 1000) AS sample
    )){% if not loop.last %},{% endif %}

    {% endfor %}
),

forgotten AS (
    DELETE FROM spotter_private.large_sources
    WHERE name IN (SELECT counted.name FROM counted WHERE size < 1000 AND (size > 0 OR {{ bind.force }}::boolean))
)

INSERT INTO spotter_private.large_sources (name)
SELECT name FROM counted WHERE size = 1000 ORDER BY name
ON CONFLICT DO NOTHING
