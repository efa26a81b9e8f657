-- name: remove
-- Rows of the simulated studio that have changed or gone.
DELETE FROM spotter_source.{{ table }}
WHERE {% if table != 'studios' %}studio_{% endif %}id = {{ bind.studio_id }} AND id = ANY({{ bind.ids }}::text[])

-- name: add
-- Rows of the simulated studio, as they now stand.
INSERT INTO spotter_source.{{ table }}
SELECT * FROM jsonb_populate_recordset(NULL::spotter_source.{{ table }}, {{ bind.rows }}::jsonb)

-- name: set_clock
-- The time that Spotter's functions see, until the transaction ends.
SELECT set_config('spotter.now', {{ bind.now }}, TRUE)
