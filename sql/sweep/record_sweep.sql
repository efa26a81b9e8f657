WITH pruned AS (
    DELETE FROM spotter_private.sweeps WHERE id IN (
        SELECT old.id FROM spotter_private.sweeps AS old
        WHERE old.started_at < clock_timestamp() - interval '90 days'
        FOR UPDATE SKIP LOCKED
    )
)

INSERT INTO spotter_private.sweeps (started_at, finished_at, as_of, whole, steps, failures)
VALUES (
    clock_timestamp() - make_interval(secs => {{ bind.seconds }}), clock_timestamp(), {{ bind.now }},
    {{ bind.whole }}, {{ bind.steps }}::jsonb, {{ bind.failures }}::jsonb
)
