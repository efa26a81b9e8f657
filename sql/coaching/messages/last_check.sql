{% from 'coaching/fragments/candidates.sql' import candidates, judged, rules_of_type %}
{% from 'coaching/fragments/episodes.sql' import action, latest_episode %}
{% from 'coaching/fragments/lookups.sql' import among %}
{% from 'coaching/fragments/trainees.sql' import trainee_of %}
{% from 'coaching/messages/objections.sql' import objection %}
{% from 'coaching/messages/timing.sql' import behind_note, end_of_surge, is_begun, next_slot, now, shelf_life, surge_can_hold, surge_note %}
{% from 'coaching/messages/wording.sql' import facts_in, lacks_a_name, worded %}
{% set KEY = code('jsonb_build_array(studio_id, entity, block)::text') %}
-- What becomes of some messages of one type, each taken by itself: sent now, held or dropped.
-- It only reads, so delivery, a sweep's counts, a preview and `why` all ask it. `caps.sql` comes next.
WITH
-- Stored messages by their keys, and drafts given whole. A draft's rule has only just matched.
given AS MATERIALIZED (
    SELECT message.*, FALSE AS is_draft
    FROM jsonb_to_recordset({{ bind.keys }}::jsonb) AS chosen (studio_id text, place bigint),
        LATERAL (
            SELECT found.* FROM spotter_private.outbox AS found
            WHERE found.studio_id = chosen.studio_id AND found.place = chosen.place
            LIMIT 1
        ) AS message
    UNION ALL
    SELECT draft.*, TRUE FROM json_populate_recordset(NULL::spotter_private.outbox, {{ bind.drafts }}::json) AS draft
),

{% if trigger.swept %}
-- The trainees whose rule is run again.
asked AS MATERIALIZED (SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM given WHERE recheck AND NOT is_draft),

{{ candidates(trigger, 'trainees', 'asked', injected=injected) }},

-- What it still matches.
matches AS MATERIALIZED (
    SELECT studio_id, type, entity, block, anchor, evidence, metadata, once, cooldown, raise_gate_if_any
    FROM (
        {{ judged(trigger) }}
    ) AS judged
    WHERE failed_gate IS NULL
),

-- The matches that begin an episode at the next sweep, which will write a message of its own.
beginning AS (
    SELECT hit.* FROM matches AS hit
    LEFT JOIN {{ latest_episode('hit') }} AS latest ON TRUE
    WHERE {{ action(trigger, 'hit', 'latest') }} = 'start'
),
{% else %}
{{ rules_of_type('trainees', injected) }},
{% endif %}

-- Each with its trainee, its wording as the settings have it now, and the earliest it may leave.
situated AS MATERIALIZED (
    SELECT
        message.studio_id, message.place, message.id, message.client_id, message.type, message.entity, message.block,
        message.episode, message.follows, message.from_call, message.prompt_until, message.expires_at, message.attempts,
        message.body, message.note, message.of_block, message.facts,
        message.recheck AND NOT message.is_draft AS recheck,
        {{ is_begun('message') }} AS begun,
        trainee.client_id IS NULL AS missing, trainee.active, trainee.first_name, trainee.zone, trainee.locale_tag,
        CASE WHEN message.of_block THEN (
            SELECT jsonb_object_agg(block || ' ' || studio_id, message_body) FROM enabled_rules
        ) ->> (message.block || ' ' || message.studio_id) ELSE message.template END AS template,
        hold.until > {{ now() }} AS in_surge,
        ahead.until AS behind_until,
        greatest({{ now() }}, message.send_after, hold.until, ahead.until) AS earliest
    FROM given AS message
    LEFT JOIN {{ trainee_of('message') }} AS trainee ON TRUE
    -- A forecast names the studios whose surge is yet to be written down.
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN message.studio_id = ANY({{ bind.surging }}::text[]) AND {{ surge_can_hold('message') }} THEN {{ end_of_surge() }}
            ELSE message.held_until
        END AS until
    ) AS hold
    -- It waits for an earlier one that is being retried, or is about the same thing. A reply waits only for replies.
    CROSS JOIN LATERAL (
        SELECT max(other.send_after) AS until FROM spotter_private.outbox AS other
        WHERE other.studio_id = message.studio_id AND other.client_id = message.client_id AND other.finished_at IS NULL
            AND other.place < message.place AND other.send_after > greatest(message.send_after, {{ now() }})
            AND (other.prompt_until >= {{ now() }} OR (message.prompt_until >= {{ now() }}) IS NOT TRUE)
            AND ({{ is_begun('other') }} OR (other.type = message.type AND other.entity = message.entity))
    ) AS ahead
),

-- The slot in which it may leave, and its text.
slotted AS MATERIALIZED (
    SELECT
        message.*,
        CASE
            -- A row that is simply gone may be a restore in progress.
            WHEN message.missing THEN greatest(message.earliest, {{ now() }} + interval '5 minutes')
            ELSE {{ next_slot('message.earliest', 'message.studio_id', 'message.zone', 'message.prompt_until') }}
        END AS slot,
        CASE WHEN message.template IS NULL OR message.missing THEN message.body ELSE coalesce(
            {% set current %}
            message.facts
            {%- if trigger.swept %} || coalesce(
                (SELECT jsonb_object_agg({{ KEY }}, {{ facts_in('metadata', 'evidence') }}) FROM matches) -> {{ KEY }}, '{}'
            )
            {%- endif %}
            {% endset %}
            {{ worded('message.template', current, 'message') }},
            ''
        ) END AS text
    FROM situated AS message
),

-- The reason to drop it, if it is due and there is one.
vetted AS MATERIALIZED (
    SELECT
        message.*, expiry.at AS expires, expiry.at <= CASE WHEN message.missing THEN {{ now() }} ELSE message.slot END AS overdue,
        CASE
            WHEN message.earliest > {{ now() }} THEN NULL
            WHEN objection.reason IS NOT NULL THEN objection.reason
            WHEN expiry.at <= CASE WHEN message.missing THEN {{ now() }} ELSE message.slot END
                THEN concat_ws(': ', '48 hours overdue', CASE WHEN message.attempts > 0 THEN message.note END)
            WHEN message.missing THEN NULL
            WHEN message.of_block AND message.template IS NULL THEN 'the settings no longer send it'
            {% if trigger.swept %}
            WHEN message.recheck AND (
                latest.episode > message.episode
                OR (latest.resolved_at IS NOT NULL AND {{ among('message', ['studio_id', 'entity', 'block'], 'beginning') }})
            ) THEN 'a later episode has begun'
            WHEN message.recheck AND latest.client_id <> message.client_id THEN 'its subject has moved to another trainee'
            {% endif %}
            {% if trigger.custom_event %}
            -- A caller's mistyped key would leave a hole in the text.
            WHEN {{ lacks_a_name('message.template', 'message.facts') }} THEN 'its event lacks a name that the text uses'
            {% endif %}
            WHEN message.text !~ '\S' THEN 'the text is empty'
        END AS reason
    FROM slotted AS message
    {% if trigger.swept %}
    LEFT JOIN {{ latest_episode('message') }} AS latest ON TRUE
    {% endif %}
    CROSS JOIN LATERAL (
        SELECT {{ objection(trigger, 'message', 'NOT message.missing', 'message.active', matched=trigger.swept, message=true) }} AS reason
        LIMIT 1
    ) AS objection
    -- Its 48 hours count from the first moment at which today's policy lets it leave.
    CROSS JOIN LATERAL (
        SELECT CASE
            WHEN message.begun OR message.missing OR (message.slot <= {{ now() }} AND message.expires_at > {{ now() }}) THEN message.expires_at
            ELSE {{ shelf_life() }} + {{ next_slot(code('(message.expires_at - %s)') % shelf_life(), 'message.studio_id', 'message.zone', 'message.prompt_until') }}
        END AS at
        LIMIT 1
    ) AS expiry
)

SELECT
    studio_id, place, type AS trigger_type,
    CASE WHEN reason IS NOT NULL THEN 'dropped' WHEN slot > {{ now() }} THEN 'held' ELSE 'send' END AS fate,
    coalesce(reason, CASE
        WHEN slot <= {{ now() }} THEN NULL
        WHEN missing THEN 'the trainee or studio is missing from its source'
        WHEN in_surge THEN {{ surge_note() }}
        WHEN behind_until IS NOT NULL THEN {{ behind_note() }}
        WHEN earliest > {{ now() }} AND note <> {{ surge_note() }} THEN note
    END) AS reason,
    CASE WHEN reason IS NULL AND slot > {{ now() }} THEN to_char(
        slot AT TIME ZONE coalesce(zone, 'UTC'),
        CASE WHEN slot < {{ now() }} + interval '24 hours' THEN 'HH24:MI' ELSE 'FMDD FMMonth "at" HH24:MI' END
    ) END AS until,
    client_id, entity, block, text AS body, id::text AS id, attempts, begun, follows, zone,
    -- What `verdicts#enforce` must store, if anything.
    CASE WHEN reason IS NOT NULL OR slot > {{ now() }} OR text <> body OR expires <> expires_at THEN json_build_object(
        'send_after', CASE WHEN reason IS NULL AND slot > {{ now() }} THEN slot END,
        'expires_at', CASE WHEN reason IS NOT NULL AND overdue THEN least(expires, {{ now() }}) ELSE expires END
    ) END AS changes
FROM vetted
