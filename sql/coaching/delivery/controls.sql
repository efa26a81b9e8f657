{% from 'coaching/delivery/filters.sql' import chosen %}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
{% from 'coaching/messages/timing.sql' import behind_note, shelf_life %}

-- name: list
-- Messages, the newest first. Naming `finished_at` lets a trainee's be found in the partial indexes.
SELECT * FROM spotter.messages
WHERE {{ chosen(in_view=true) }}
    AND ({{ bind.status }}::text IS NULL OR status = {{ bind.status }})
    AND (NOT {{ bind.retrying }}::boolean OR (finished_at IS NULL AND attempts > 0))
    AND ({{ bind.client_id }}::text IS NULL OR {{ live_or_ended('finished_at') }})
    AND ({{ bind.after_place }}::bigint IS NULL OR place < {{ bind.after_place }})
ORDER BY place DESC
LIMIT {{ bind.limit }}::bigint

-- name: cancel
-- Drops pending messages. One that a worker is sending may still arrive, and is then recorded as sent.
WITH changed AS (
    UPDATE spotter_private.outbox SET status = 'dropped', finished_at = spotter.now(), note = 'cancelled'
    WHERE finished_at IS NULL AND {{ chosen() }}
    RETURNING place
)

SELECT count(*) FROM changed

-- name: retry
-- Makes due what is waiting for a retry, or was given up in the last week. Older news stays unsent.
WITH changed AS (
    UPDATE spotter_private.outbox
    SET status = 'pending', finished_at = NULL, send_after = spotter.now(),
        expires_at = CASE WHEN finished_at IS NULL THEN expires_at ELSE spotter.now() + {{ shelf_life() }} END
    WHERE attempts > 0 AND body <> '' AND {{ chosen() }}
        AND CASE status
            WHEN 'pending' THEN send_after > spotter.now()
            WHEN 'sent' THEN FALSE
            ELSE (status = 'failed' OR finished_at >= expires_at) AND finished_at > spotter.now() - interval '7 days'
        END
    RETURNING place
)

SELECT count(*) FROM changed

-- name: release
-- Ends the hold on a surge. `held_until` stays set, so that they are not held again.
WITH changed AS (
    UPDATE spotter_private.outbox
    SET held_until = spotter.now(), send_after = spotter.now(), note = NULL,
        expires_at = least(expires_at, spotter.now() + {{ shelf_life() }})
    WHERE finished_at IS NULL AND held_until > spotter.now() AND {{ chosen() }}
    RETURNING place
)

SELECT count(*) FROM changed

-- name: look_again
-- Makes due those that waited for a message that may just have changed. The last check holds again those that still must.
UPDATE spotter_private.outbox SET send_after = spotter.now(), note = NULL
WHERE finished_at IS NULL AND note = {{ behind_note() }} AND send_after > spotter.now() AND {{ chosen() }}
RETURNING place
