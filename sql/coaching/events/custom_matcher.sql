{#
The matcher of a custom event. The type's `own` matcher, if it has one, can turn the event down
and add to what the caller gave. It sees one candidate at a time.
#}
SELECT
    c.*,
    c.subject_id AS entity,
    c.now AS anchor,
    {% if own %}
    verdict.failed_gate, verdict.raise_gate, verdict.due_at,
    event.evidence || coalesce(verdict.evidence, '{}') AS evidence,
    event.metadata || coalesce(verdict.metadata, '{}') AS metadata
    {% else %}
    NULL::text AS failed_gate,
    event.evidence, event.metadata
    {% endif %}
FROM candidates AS c
-- A flow that looks again after a wait has only what its run kept of the event.
LEFT JOIN LATERAL (
    SELECT found.evidence, found.metadata FROM spotter_private.runs AS found
    WHERE {{ bind.event }}::jsonb IS NULL
        AND found.studio_id = c.studio_id AND found.type = c.type AND found.entity = c.subject_id
    LIMIT 1
) AS run ON TRUE
CROSS JOIN LATERAL (
    SELECT
        coalesce({{ bind.event }}::jsonb -> 'evidence', run.evidence, '{}') AS evidence,
        coalesce({{ bind.event }}::jsonb -> 'metadata', run.metadata, '{}') AS metadata
) AS event
{% if own %}
CROSS JOIN LATERAL (
    WITH candidates AS (SELECT c.*, event.evidence AS event_evidence, event.metadata AS event_metadata)

    -- Where the matcher lacks an optional column, that name finds the null beside it.
    SELECT complete.*
    FROM (SELECT NULL::text AS raise_gate, NULL::timestamptz AS due_at, NULL::jsonb AS evidence, NULL::jsonb AS metadata) AS optional,
        LATERAL (
            SELECT own.failed_gate, raise_gate, due_at, evidence, metadata
            FROM (
                {{ own }}
            ) AS own
        ) AS complete
    ORDER BY complete.failed_gate NULLS FIRST
    LIMIT 1
) AS verdict
{% endif %}
