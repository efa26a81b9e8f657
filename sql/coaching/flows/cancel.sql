{% from 'coaching/flows/walk.sql' import listed_runs %}
{% from 'coaching/fragments/candidates.sql' import candidates, plain_matches, rules_of_type %}
{% from 'coaching/fragments/trainees.sql' import trainee_of %}
{% from 'coaching/messages/objections.sql' import objection %}
{% set rechecked = trigger.swept and not trigger.passes_by_itself %}
-- Cancels those of some runs that have lost their reason. Returns the others, ready to advance.
WITH
{{ listed_runs() }},

{% if rechecked %}
-- Their trainees.
asked AS MATERIALIZED (SELECT DISTINCT studio_id, client_id, NULL::text AS subject_id FROM listed_runs),

{{ candidates(trigger, 'trainees', 'asked') }},

{{ plain_matches(trigger) }},
{% else %}
{{ rules_of_type('trainees') }},
{% endif %}

-- Each run with the reason to cancel it, if there is one.
vetted AS MATERIALIZED (
    SELECT
        run.studio_id, run.id, trainee.client_id IS NULL AS absent,
        {{ objection(trigger, 'run', 'trainee.client_id IS NOT NULL', 'trainee.active', matched=rechecked) }} AS reason
    FROM (
        SELECT
            *, FALSE AS from_call, TRUE AS recheck, metadata AS facts,
            {# A delayed type's run stands for all its blocks, so any of them speaks for it. #}
            {{ code('NULL::int' if trigger.delayed else '0') }} AS block
        FROM listed_runs
    ) AS run
    LEFT JOIN {{ trainee_of('run') }} AS trainee ON TRUE
),

-- Ends those that have one.
cancelled AS (
    UPDATE spotter_private.runs AS run
    SET status = 'cancelled', due_at = NULL, finished_at = {{ bind.now }}::timestamptz, note = vetted.reason,
        fell_due_at = coalesce(run.fell_due_at, run.due_at)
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
