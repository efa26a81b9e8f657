{# A note is due by the real clock. A made-up time that is later makes it due too. #}
{% set now %}greatest(clock_timestamp(), {{ bind.now }}::timestamptz){% endset %}

-- name: studios
-- The free studios, `slow` or not, that have a note which is due, the longest waiting first. It reads one index entry for each.
WITH RECURSIVE noted AS (
    (SELECT studio_id, due_at FROM spotter_private.notes ORDER BY studio_id, due_at LIMIT 1)
    UNION ALL
    SELECT later.* FROM noted,
        LATERAL (
            SELECT note.studio_id, note.due_at FROM spotter_private.notes AS note
            WHERE note.studio_id > noted.studio_id ORDER BY note.studio_id, note.due_at LIMIT 1
        ) AS later
)

SELECT spotter_private.try_lock_studios(ARRAY(
    SELECT studio_id FROM noted
    WHERE due_at <= {{ now }} AND {{ bind.slow }}::boolean = EXISTS (
        SELECT FROM spotter_private.slow_studios AS slow WHERE slow.studio_id = noted.studio_id AND slow.until > clock_timestamp()
    )
    ORDER BY due_at
    LIMIT {{ bind.limit }}::int
))

-- name: take
-- Removes up to a `share` of each studio's notes, and gives their trainees. An app that subscribes gets an event for each.
WITH
oldest AS (
    SELECT due.ctid AS place FROM unnest({{ bind.studio_ids }}::text[]) AS held (studio_id),
        LATERAL (
            SELECT note.ctid FROM spotter_private.notes AS note
            WHERE note.studio_id = held.studio_id AND note.due_at <= (SELECT {{ now }})
            ORDER BY note.due_at LIMIT {{ bind.share }}::int
            FOR UPDATE SKIP LOCKED
        ) AS due
),

taken AS (DELETE FROM spotter_private.notes WHERE ctid = ANY(ARRAY(SELECT place FROM oldest)) RETURNING *),

announced AS (
    INSERT INTO spotter_private.pending_events (created_at, depth, emitter_id, event_identifier, data)
    SELECT noted_at, depth, 'core', event, jsonb_build_object('studioId', studio_id, 'id', client_id) FROM taken
    WHERE event = ANY(ARRAY(
        SELECT name FROM (SELECT DISTINCT event AS name FROM taken OFFSET 0) AS heard WHERE spotter_private.has_subscribers(name)
    ))
    ORDER BY noted_at
    RETURNING id
)

SELECT
    studio_id, json_agg(DISTINCT client_id) AS client_ids, count(*) AS notes, min(noted_at) AS noted_at,
    (SELECT spotter_private.wake_workers() FROM announced LIMIT 1) IS NOT NULL AS woke_workers
FROM taken
GROUP BY studio_id

-- name: with_more
-- Those of some studios that still have a note which is due.
SELECT ARRAY(
    SELECT studio.id FROM unnest({{ bind.studio_ids }}::text[]) AS studio (id)
    WHERE (SELECT min(note.due_at) FROM spotter_private.notes AS note WHERE note.studio_id = studio.id) <= {{ now }}
)

-- name: put_back
-- Notes some trainees again, after a failure. They wait half as long as they have waited, within bounds.
INSERT INTO spotter_private.notes (studio_id, client_id, noted_at, due_at)
SELECT
    {{ bind.studio_id }}, unnest({{ bind.client_ids }}::text[]), {{ bind.noted_at }},
    {{ now }} + least(greatest(({{ now }} - {{ bind.noted_at }}) / 2, interval '2 seconds'), interval '10 minutes')

-- name: set_aside
-- Leaves a studio to the slow lane for a while.
INSERT INTO spotter_private.slow_studios (studio_id, until) VALUES ({{ bind.studio_id }}, clock_timestamp() + interval '10 minutes')
ON CONFLICT (studio_id) DO UPDATE SET until = excluded.until
