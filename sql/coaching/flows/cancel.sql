{% from 'coaching/flows/walk.sql' import listed_runs %}
{% from 'coaching/fragments/candidates.sql' import candidates, is_judged, plain_matches, still_matches %}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/trainees.sql' import is_deleted, is_muted, trainee_of %}
{% set rechecked = trigger.swept and not trigger.passes_by_itself %}
-- Cancels those of some runs that have lost their reason. Returns the others, ready to advance.
WITH
{{ listed_runs() }},

{{ candidates(trigger, 'trainees', '(SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM listed_runs)') }},

{% if rechecked %}
{{ plain_matches(trigger) }},

{% endif %}
-- Each run with the reason to cancel it, if there is one.
vetted AS MATERIALIZED (
    SELECT
        run.studio_id, run.id, trainee.client_id IS NULL AS absent,
        CASE
            WHEN trainee.client_id IS NULL THEN CASE WHEN {{ is_deleted('run') }} THEN 'the trainee or studio was deleted' END
            WHEN {{ is_muted('run', trigger.swept) }} THEN 'the trainee is muted'
            WHEN NOT {{ is_judged('run') }} THEN 'the automation was disabled'
            {% if rechecked %}
            WHEN NOT {{ still_matches('run') }} THEN 'the rule no longer matches'
            {% else %}
            WHEN run.metadata ? 'subscriptionId' AND NOT EXISTS (
                SELECT FROM {{ one_row('subscriptions', 'run.studio_id', "run.metadata ->> 'subscriptionId'") }} AS held
                WHERE held.status = 'ACTIVE'
            ) THEN 'the subscription is no longer active'
            {% endif %}
        END AS reason
    {# A delayed type's run stands for all its blocks, so any of them speaks for it. #}
    FROM (SELECT *, {{ code('NULL::int' if trigger.delayed else '0') }} AS block FROM listed_runs) AS run
    LEFT JOIN {{ trainee_of('run') }} AS trainee ON TRUE
),

-- Ends those that have one.
cancelled AS (
    UPDATE spotter_private.runs AS run
    SET status = 'cancelled', due_at = NULL, finished_at = {{ bind.now }}::timestamptz, note = vetted.reason
    FROM vetted
    WHERE run.studio_id = vetted.studio_id AND run.id = vetted.id AND vetted.reason IS NOT NULL
),

-- A row that is simply gone may be a restore in progress.
postponed AS (
    UPDATE spotter_private.runs AS run
    SET due_at = {{ bind.now }}::timestamptz + interval '5 minutes', note = 'the trainee or studio is missing from its source'
    FROM vetted
    WHERE run.studio_id = vetted.studio_id AND run.id = vetted.id AND vetted.absent AND vetted.reason IS NULL
)

SELECT jsonb_agg(jsonb_build_object('studio_id', studio_id, 'id', id))::text FROM vetted WHERE reason IS NULL AND NOT absent
