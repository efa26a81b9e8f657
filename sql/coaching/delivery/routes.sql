-- name: status
-- What stops a route for the whole platform, if anything does.
SELECT paused_at, CASE WHEN resting_until > spotter.now() THEN resting_until END AS resting_until
FROM spotter_private.routes WHERE name = {{ bind.route }}

-- name: pause
-- Stops it until it is resumed.
UPDATE spotter_private.routes SET paused_at = coalesce(paused_at, spotter.now()) WHERE name = {{ bind.route }}
RETURNING name

-- name: resume
-- Starts it again, whoever stopped it.
UPDATE spotter_private.routes SET paused_at = NULL, resting_until = NULL WHERE name = {{ bind.route }}
RETURNING name

-- name: rest
-- Stops it for as long as its receiver has asked.
UPDATE spotter_private.routes
SET resting_until = greatest(
    resting_until, coalesce({{ bind.now }}::timestamptz, spotter.now()) + make_interval(secs => {{ bind.seconds }})
)
WHERE name = {{ bind.route }}
