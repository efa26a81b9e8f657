{# Without a `trigger`, the messages' type is off or gone. #}
{% from 'coaching/fragments/candidates.sql' import candidates, plain_matches, still_matches %}
{% from 'coaching/fragments/episodes.sql' import latest_episode %}
{% from 'coaching/fragments/trainees.sql' import is_deleted, is_muted, trainee_of %}
{% from 'coaching/fragments/writes.sql' import next_slot %}
{% set rechecked = trigger and trigger.swept %}
-- The last look at some due messages of one type. Returns those that may be sent now.
WITH
-- Their rows, which this transaction has locked.
due AS MATERIALIZED (
    SELECT message.*
    FROM jsonb_to_recordset({{ bind.messages }}::jsonb) AS chosen (studio_id text, id bigint),
        LATERAL (
            SELECT found.* FROM spotter_private.outbox AS found
            WHERE found.studio_id = chosen.studio_id AND found.place = chosen.id
            LIMIT 1
        ) AS message
),

{% if rechecked %}
{{ candidates(trigger, 'trainees', '(SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM due WHERE recheck)') }},

{{ plain_matches(trigger) }},

{% endif %}
-- Each with the time at which it may leave, and the reason to drop it if there is one.
vetted AS MATERIALIZED (
    SELECT
        message.*,
        CASE
            -- A row that is simply gone may be a restore in progress.
            WHEN trainee.client_id IS NULL THEN {{ bind.now }}::timestamptz + interval '5 minutes'
            ELSE {{ next_slot('trainee.zone', 'message.prompt_until') }}
        END AS slot,
        CASE
            WHEN trainee.client_id IS NULL AND {{ is_deleted('message') }} THEN 'the trainee or studio was deleted'
            WHEN message.expires_at <= {{ bind.now }}::timestamptz THEN '48 hours overdue'
            WHEN trainee.client_id IS NULL THEN NULL
            WHEN {{ is_muted('message', trigger and trigger.swept, message=true) }} THEN 'the trainee is muted'
            WHEN message.recheck AND NOT {{ still_matches('message') if rechecked else code('FALSE') }}
                THEN 'the rule no longer matches'
            WHEN message.recheck AND latest.episode > message.episode THEN 'a later episode has begun'
            WHEN message.recheck AND latest.client_id <> message.client_id THEN 'its subject has moved to another trainee'
        END AS reason
    FROM (SELECT *, recheck AS has_history FROM due) AS message
    LEFT JOIN {{ latest_episode('message') }} AS latest ON TRUE
    LEFT JOIN {{ trainee_of('message') }} AS trainee ON TRUE
),

-- Drops those that have lost their reason, and holds those that must wait.
kept_back AS (
    UPDATE spotter_private.outbox AS message
    SET status = CASE WHEN vetted.reason IS NULL THEN 'pending' ELSE 'dropped' END,
        finished_at = CASE WHEN vetted.reason IS NOT NULL THEN {{ bind.now }}::timestamptz END,
        send_after = CASE WHEN vetted.reason IS NULL THEN vetted.slot ELSE message.send_after END,
        note = coalesce(vetted.reason, message.note)
    FROM vetted
    WHERE message.studio_id = vetted.studio_id AND message.place = vetted.place
        AND (vetted.reason IS NOT NULL OR vetted.slot > {{ bind.now }}::timestamptz)
)

SELECT place, id::text AS id, studio_id, client_id, type AS trigger_type, body, attempts
FROM vetted
WHERE reason IS NULL AND slot <= {{ bind.now }}::timestamptz
ORDER BY place
