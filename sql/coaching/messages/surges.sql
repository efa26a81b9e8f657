{% from 'coaching/fragments/candidates.sql' import holds_plan, rules_of_type %}
{% from 'coaching/fragments/trainees.sql' import is_muted, trainee_of %}
{% from 'coaching/messages/timing.sql' import end_of_grace, end_of_surge, expiry_after_waiting, is_recent, muted_note, next_slot, surge_can_hold, surge_note %}

-- name: surging
-- The studios where, within the hour, one type has written to at least 20 trainees and to over half of those it may.
WITH
{{ rules_of_type('studios', injected) }},

-- Old news counts too: a half-restored table makes much of it, and a little that looks fresh.
written AS MATERIALIZED (
    SELECT studio_id, count(DISTINCT client_id) AS trainees
    FROM (
        SELECT recent.*
        FROM unnest({{ bind.studio_ids }}::text[]) AS studio (id),
            LATERAL (
                SELECT message.studio_id, message.client_id, message.note,
                    message.finished_at IS NULL AND {{ surge_can_hold('message') }} AS can_be_held
                FROM spotter_private.outbox AS message
                WHERE message.studio_id = studio.id AND message.type = {{ bind.type }} AND {{ is_recent('message') }}
                OFFSET 0
            ) AS recent
        UNION ALL
        SELECT studio_id, client_id, note, status = 'pending'
        FROM json_to_recordset({{ bind.unwritten }}::json) AS draft (studio_id text, client_id text, note text, status text)
    ) AS each
    WHERE note IS DISTINCT FROM {{ muted_note() }}
    GROUP BY studio_id
    HAVING count(DISTINCT client_id) >= 20 AND bool_or(can_be_held)
)

SELECT written.studio_id
FROM written,
    LATERAL (SELECT * FROM enabled_rules AS own WHERE own.studio_id = written.studio_id LIMIT 1) AS rules
WHERE NOT EXISTS (
    -- It stops at twice their number, however large the studio.
    SELECT FROM (
        SELECT person.studio_id, person.id AS client_id, rules.type FROM {{ source('clients') }} AS person
        WHERE person.studio_id = rules.studio_id AND person.deleted_at IS NULL
            {% if trigger.trainees == 'active' %}
            AND person.status = 'ACTIVE'
            {% endif %}
    ) AS trainee
    WHERE {{ is_muted('trainee', swept=true) }} IS NULL
        {% if trigger.needs_plan %}
        AND {{ holds_plan() }}
        {% endif %}
    OFFSET 2 * written.trainees - 1
)

-- name: hold
-- Holds what is still pending of a surge. A message that a worker has in hand is passed over.
WITH held AS (
    UPDATE spotter_private.outbox AS message
    SET held_until = {{ end_of_surge() }}, send_after = greatest(message.send_after, chosen.slot), note = {{ surge_note() }},
        expires_at = greatest(message.expires_at, {{ expiry_after_waiting('message', 'chosen.slot') }})
    FROM (
        SELECT waiting.studio_id, waiting.place,
            {{ next_slot(end_of_surge(), 'waiting.studio_id', "coalesce(trainee.zone, 'UTC')", 'NULL') }} AS slot
        FROM (
            SELECT own.* FROM spotter_private.outbox AS own
            WHERE own.studio_id = ANY({{ bind.studio_ids }}::text[]) AND own.type = {{ bind.type }}
                AND own.finished_at IS NULL AND {{ surge_can_hold('own') }}
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS waiting
        LEFT JOIN {{ trainee_of('waiting') }} AS trainee ON TRUE
        OFFSET 0
    ) AS chosen
    WHERE message.studio_id = chosen.studio_id AND message.place = chosen.place
    RETURNING message.studio_id
)

SELECT studio_id, count(*) AS messages FROM held GROUP BY studio_id ORDER BY studio_id

-- name: keep_back
-- Keeps messages that this transaction wrote from leaving just yet.
UPDATE spotter_private.outbox AS message SET send_after = {{ end_of_grace('message') }}
FROM unnest({{ bind.studio_ids }}::text[], {{ bind.places }}::bigint[]) AS own (studio_id, place)
WHERE message.studio_id = own.studio_id AND message.place = own.place AND message.send_after <= message.created_at

-- name: let_go
-- Makes those due again, unless they have turned out to be a surge.
UPDATE spotter_private.outbox AS message SET send_after = message.created_at
FROM unnest({{ bind.studio_ids }}::text[], {{ bind.types }}::text[]) AS done (studio_id, type),
    LATERAL (
        SELECT own.studio_id, own.place FROM spotter_private.outbox AS own
        WHERE own.studio_id = done.studio_id AND own.type = done.type AND own.finished_at IS NULL
            AND {{ surge_can_hold('own') }} AND own.send_after = {{ end_of_grace('own') }}
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS kept
WHERE message.studio_id = kept.studio_id AND message.place = kept.place

-- name: held
-- The surges that are being held now, the largest first.
SELECT studio_id, type, count(*) AS messages, date_part('epoch', max(held_until) - {{ bind.now }}::timestamptz) AS seconds_left
FROM spotter_private.outbox
WHERE finished_at IS NULL AND held_until > {{ bind.now }}::timestamptz
GROUP BY studio_id, type
ORDER BY messages DESC, studio_id ASC, type ASC
