{#
The last look at due messages of one type: drops those that have lost their reason, holds those
that have run into quiet hours, and returns the rest. Without a `trigger`, the type is off.
#}
{% from 'coaching/fragments/episodes.sql' import latest_episode with context %}
{% from 'coaching/fragments/matching.sql' import plain_matches, still_matches %}
{% from 'coaching/fragments/trainee_of.sql' import trainee_of with context %}
{% from 'coaching/fragments/writes.sql' import next_slot with context %}
{% set listed %}(SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM due WHERE recheck){% endset %}
{% set rechecked = trigger is defined and trigger.swept %}
WITH due AS MATERIALIZED (
    SELECT message.*
    FROM jsonb_to_recordset({{ bind.messages }}::jsonb) AS chosen (studio_id text, id bigint),
        LATERAL (
            SELECT found.* FROM spotter_private.outbox AS found
            WHERE found.studio_id = chosen.studio_id AND found.place = chosen.id
            FOR NO KEY UPDATE
        ) AS message
    WHERE message.status = 'pending'
),

{% if rechecked %}
{% include 'coaching/fragments/candidates.sql' %},

{{ plain_matches(matcher) }},

{% endif %}
vetted AS MATERIALIZED (
    SELECT
        message.*,
        {{ next_slot('trainee.zone', 'message.prompt_until') }} AS slot,
        CASE
            WHEN trainee.client_id IS NULL THEN 'the trainee or studio was deleted'
            WHEN message.expires_at <= {{ bind.now }}::timestamptz THEN '48 hours overdue'
            WHEN message.recheck {% if rechecked %}AND NOT {{ still_matches('message') }}{% endif %}

                THEN 'the rule no longer matches'
            WHEN message.recheck AND latest.episode > message.episode THEN 'a later episode has begun'
        END AS reason
    FROM (SELECT *, recheck AS has_history FROM due) AS message
    LEFT JOIN {{ latest_episode('message') }} AS latest ON TRUE
    LEFT JOIN {{ trainee_of('message') }} AS trainee ON TRUE
),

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

SELECT place, id::text AS id, studio_id, client_id, type AS trigger_type, body
FROM vetted
WHERE reason IS NULL AND slot <= {{ bind.now }}::timestamptz
ORDER BY place
