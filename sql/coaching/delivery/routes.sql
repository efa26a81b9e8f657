-- name: status
-- What stops a route for the whole platform, if anything does.
SELECT max(paused_at) AS paused_at, max(resting_until) FILTER (WHERE resting_until > spotter.now()) AS resting_until
FROM spotter_private.route_stops WHERE route = {{ bind.route }}

-- name: pause
-- Stops it until it is resumed.
INSERT INTO spotter_private.route_stops AS stop (route, paused_at) VALUES ({{ bind.route }}, spotter.now())
ON CONFLICT (route) DO UPDATE SET paused_at = coalesce(stop.paused_at, excluded.paused_at)
RETURNING route

-- name: resume
-- Starts it again, whoever stopped it.
DELETE FROM spotter_private.route_stops WHERE route = {{ bind.route }}
RETURNING route

-- name: rest
-- Stops it for as long as its receiver has asked.
INSERT INTO spotter_private.route_stops AS stop (route, resting_until)
VALUES ({{ bind.route }}, coalesce({{ bind.now }}::timestamptz, spotter.now()) + make_interval(secs => {{ bind.seconds }}))
ON CONFLICT (route) DO UPDATE SET resting_until = greatest(stop.resting_until, excluded.resting_until)
