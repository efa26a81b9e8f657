{% from 'coaching/flows/walk.sql' import listed_runs, unfinished, walk %}
{% from 'coaching/fragments/writes.sql' import insert_items %}
{% from 'coaching/messages/drafts.sql' import insert_messages, listed_drafts %}
-- Takes some runs of one type through their tasks and messages, to their next stop.
WITH
{{ listed_runs() }},

{{ walk() }},

-- Each task raises an item.
raised AS (
    {{ insert_items(trigger, "(SELECT * FROM steps WHERE kind = 'task')") }}
),

-- Each message goes to the outbox.
queued AS (
    {{ insert_messages('spoken') }}
),

-- Each run moves to its stop.
moved AS (
    UPDATE spotter_private.runs AS run
    SET node = leg.stop,
        next_node = leg.after_stop,
        due_at = leg.next_due_at,
        waited = leg.has_waited,
        message_slot = leg.latest_slot,
        fell_due_at = leg.next_fell_due_at,
        status = CASE WHEN leg.stop IS NULL THEN 'completed' ELSE 'running' END,
        finished_at = CASE WHEN leg.stop IS NULL THEN {{ bind.now }}::timestamptz END,
        note = CASE WHEN run.old_news THEN 'it sends no message, since the lapse is over 48 hours old' END
    FROM legs AS leg
    WHERE run.studio_id = leg.studio_id AND run.id = leg.id
)

SELECT
    (SELECT count(*) FROM raised) AS raised,
    (SELECT jsonb_agg(raised) FROM raised WHERE {{ bind.list_items }}::boolean) AS items,
    (SELECT count(*) FROM queued WHERE status = 'pending') AS messages,
    {{ listed_drafts('queued') }} AS drafts,
    {{ unfinished("jsonb_build_object('studio_id', studio_id, 'id', id)") }} AS unfinished
