{% from 'coaching/fragments/trainees.sql' import trainee_of %}
{% from 'coaching/messages/timing.sql' import expiry_after_waiting, is_begun, lag_note, next_slot, now, policy_of %}

-- name: read
-- Some studios' policies, as saved and as in force. The studio '' is the platform.
SELECT
    coalesce((SELECT own.settings FROM spotter_private.message_policies AS own WHERE own.studio_id = asked.id), '{}') AS saved,
    {{ policy_of('asked.id') }} AS in_force
FROM unnest({{ bind.studio_ids }}::text[]) WITH ORDINALITY AS asked (id, place)
ORDER BY asked.place

-- name: store
-- Replaces policies or, with `merging`, only the fields that are given.
INSERT INTO spotter_private.message_policies AS stored (studio_id, settings)
SELECT key, value FROM jsonb_each({{ bind.policies }}::jsonb) ORDER BY key
ON CONFLICT (studio_id) DO UPDATE
SET settings = CASE WHEN {{ bind.merging }}::boolean THEN stored.settings ELSE '{}' END || excluded.settings

-- name: reschedule
-- Moves what is waiting out quiet time to its slot under the new policies. The last check sees to what is due.
UPDATE spotter_private.outbox AS message
SET send_after = chosen.slot, expires_at = {{ expiry_after_waiting('message', 'chosen.slot') }}
FROM (
    SELECT waiting.studio_id, waiting.place,
        {{ next_slot(code('greatest(%s, waiting.created_at, waiting.held_until)') % now(), 'waiting.studio_id', 'trainee.zone', 'waiting.prompt_until') }} AS slot
    FROM (
        SELECT own.* FROM spotter_private.outbox AS own
        WHERE own.finished_at IS NULL AND own.send_after > {{ now() }} AND NOT {{ is_begun('own') }}
            AND own.note IS DISTINCT FROM {{ lag_note() }}
            AND ('' = ANY({{ bind.studio_ids }}::text[]) OR own.studio_id = ANY({{ bind.studio_ids }}::text[]))
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS waiting,
        {{ trainee_of('waiting') }} AS trainee
    OFFSET 0
) AS chosen
WHERE message.studio_id = chosen.studio_id AND message.place = chosen.place AND message.send_after <> chosen.slot
