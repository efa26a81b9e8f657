{# Cancels the given runs that have lost their reason. Returns the others, ready to advance. #}
{% from 'coaching/fragments/lookups.sql' import one_row %}
{% from 'coaching/fragments/matching.sql' import is_judged, plain_matches, still_matches %}
{% from 'coaching/fragments/trainee_of.sql' import trainee_of with context %}
{% set listed %}(SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM listed_runs){% endset %}
{% set subscription_id = "run.metadata ->> 'subscriptionId'" %}
{% set rechecked = trigger.swept and not trigger.passes_by_itself %}
WITH {% include 'flows/fragments/runs.sql' %},

{% include 'coaching/fragments/candidates.sql' %},

{% if rechecked %}
{{ plain_matches(matcher) }},

{% endif %}
vetted AS MATERIALIZED (
    SELECT
        run.studio_id, run.id,
        CASE
            WHEN trainee.client_id IS NULL THEN 'the trainee or studio was deleted'
            WHEN NOT {{ is_judged('run') }} THEN 'the automation was disabled'
            WHEN run.metadata ? 'subscriptionId' AND NOT EXISTS (
                SELECT FROM {{ one_row('subscriptions', 'run.studio_id', subscription_id) }} AS held
                WHERE held.status = 'ACTIVE'
            ) THEN 'the subscription is no longer active'
            {% if rechecked %}
            WHEN NOT {{ still_matches('run') }} THEN 'the rule no longer matches'
            {% endif %}
        END AS reason
    FROM (SELECT *, 0 AS block FROM listed_runs) AS run
    LEFT JOIN {{ trainee_of('run') }} AS trainee ON TRUE
),

cancelled AS (
    UPDATE spotter_private.runs AS run
    SET status = 'cancelled', due_at = NULL, finished_at = {{ bind.now }}::timestamptz, note = vetted.reason
    FROM vetted
    WHERE run.studio_id = vetted.studio_id AND run.id = vetted.id AND vetted.reason IS NOT NULL
)

SELECT jsonb_agg(jsonb_build_object('studio_id', studio_id, 'id', id))::text FROM vetted WHERE reason IS NULL
