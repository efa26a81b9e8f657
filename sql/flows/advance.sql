{#
Takes a set of runs of one type through their tasks and messages to their next wait, branch or
end. A run that reaches a branch comes back with the condition, and returns with its `answer`.
#}
{% from 'coaching/fragments/trainee_of.sql' import trainee_of with context %}
{% from 'coaching/fragments/writes.sql' import insert_items, insert_messages with context %}
{% from 'flows/fragments/nodes.sql' import client_fields, node_of %}
WITH {% include 'flows/fragments/runs.sql' %},

legs AS MATERIALIZED (
    SELECT
        run.*,
        trainee.first_name, trainee.zone, trainee.locale, trainee.primary_coach_id, trainee.other_coach_ids,
        entered.steps, stop.node AS stop, stop.kind AS stop_kind, stop.condition,
        CASE stop.kind WHEN 'branch' THEN stop.node ELSE stop.next END AS after_stop,
        CASE stop.kind
            WHEN 'branch' THEN {{ bind.now }}::timestamptz
            WHEN 'wait' THEN make_interval(secs => stop.wait_seconds)
                + CASE WHEN stop.wait_from_start THEN run.started_at ELSE {{ bind.now }}::timestamptz END
        END AS next_due_at,
        CASE WHEN stop.kind = 'branch' THEN jsonb_build_object(
            'client', {{ client_fields('trainee') }}, 'metadata', run.metadata, 'evidence', run.evidence
        ) END AS branch_scope
    FROM listed_runs AS run
    CROSS JOIN {{ trainee_of('run') }} AS trainee
    CROSS JOIN LATERAL (
        SELECT CASE WHEN run.answer IS NULL THEN run.next_node ELSE (
            SELECT CASE WHEN run.answer THEN branch.next ELSE branch.otherwise END
            FROM {{ node_of('run', 'run.next_node') }} AS branch
        ) END AS node
    ) AS entry
    LEFT JOIN {{ node_of('run', 'entry.node') }} AS entered ON TRUE
    LEFT JOIN {{ node_of('run', 'entered.stop') }} AS stop ON TRUE
),

steps AS NOT MATERIALIZED (
    SELECT
        leg.studio_id, leg.client_id, leg.type, leg.entity, leg.episode, leg.anchor, leg.evidence,
        leg.metadata, leg.muted, leg.prompt_until, leg.first_name, leg.zone, leg.locale,
        leg.primary_coach_id, leg.other_coach_ids,
        step.kind, step.node, step.block, step.assignee_mode, step.assignee_coach_ids,
        step.body AS message_body,
        leg.entity_key || ':fx:' || spotter.key_part(step.node) AS auto_key,
        coalesce(step.name, {{ bind.entry }}::jsonb -> 'title' ->> leg.locale) AS title,
        {# Once a run has waited, the day or the sign-up it began with has passed by design. #}
        leg.waited AND {{ bind.dated }}::boolean AS kept_open,
        {{ bind.swept }}::boolean AND NOT (leg.waited AND {{ bind.passes_by_itself }}::boolean) AS recheck
    FROM legs AS leg, unnest(leg.steps) AS taken (node), {{ node_of('leg', 'taken.node') }} AS step
),

new_items AS (SELECT * FROM steps WHERE kind = 'task'),

new_messages AS (SELECT * FROM steps WHERE kind = 'message'),

raised AS (
    {{ insert_items('new_items') }}
),

queued AS (
    {{ insert_messages('new_messages') }}
),

moved AS (
    UPDATE spotter_private.runs AS run
    SET node = leg.stop,
        next_node = leg.after_stop,
        due_at = leg.next_due_at,
        waited = run.waited OR leg.stop_kind IS NOT DISTINCT FROM 'wait',
        status = CASE WHEN leg.stop IS NULL THEN 'completed' ELSE 'running' END,
        finished_at = CASE WHEN leg.stop IS NULL THEN {{ bind.now }}::timestamptz END,
        note = NULL
    FROM legs AS leg
    WHERE run.studio_id = leg.studio_id AND run.id = leg.id
)

SELECT
    (SELECT count(*) FROM raised) AS raised,
    (SELECT jsonb_agg(raised) FROM raised WHERE {{ bind.list_items }}::boolean) AS items,
    (SELECT count(*) FROM queued WHERE status = 'pending') AS messages,
    (
        SELECT jsonb_agg(jsonb_build_object(
            'studio_id', studio_id, 'id', id, 'condition', condition, 'scope', branch_scope
        ))
        FROM legs WHERE next_due_at <= {{ bind.now }}::timestamptz
    ) AS unfinished
