{# How a run moves through its flow. `advance.sql` writes what this works out, and a forecast reads it. #}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
{% from 'coaching/fragments/texts.sql' import title %}
{% from 'coaching/fragments/trainees.sql' import trainee_of %}
{% from 'coaching/messages/drafts.sql' import reply_until %}
{% from 'coaching/messages/timing.sql' import is_old, next_slot, now, shelf_life %}

{# The runs are bound as JSON, which passes from one statement to the next unread by Python. #}
{% macro listed_runs() %}
-- Those of the given runs that are still due, locked so that each step is taken once.
listed_runs AS MATERIALIZED (
    SELECT run.*, chosen.answer
    FROM jsonb_to_recordset({{ bind.runs }}::jsonb) AS chosen (studio_id text, id bigint, answer boolean),
        LATERAL (
            SELECT found.* FROM spotter_private.runs AS found
            WHERE found.studio_id = chosen.studio_id AND found.id = chosen.id
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS run
    WHERE coalesce(run.due_at <= {{ bind.now }}::timestamptz, FALSE)
)
{%- endmacro %}

{# One node of the flow that `run` began with: as stored or, when `injected`, about to be saved. #}
{% macro node_of(run, id, injected) %}
LATERAL (
    {% if injected %}
    SELECT found.*
    FROM jsonb_populate_record(NULL::spotter_private.flow_nodes, {{ bind.nodes_by_flow }}::jsonb -> {{ code(run) }}.flow -> {{ code(id) }}) AS found
    {% else %}
    SELECT found.* FROM spotter_private.flow_nodes AS found
    WHERE found.studio_id = {{ code(run) }}.studio_id AND found.flow = {{ code(run) }}.flow AND found.node = {{ code(id) }}
    {% endif %}
    LIMIT 1
)
{%- endmacro %}

{% macro in_utc(moment) %}
to_char({{ code(moment) }} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')
{%- endmacro %}

{# The CTEs `legs`, `steps` and `spoken`, for a relation `listed_runs`. A run at a branch comes with its `answer`. #}
{% macro walk(injected=false) %}
-- Each run's way to its next stop: a wait, a branch or the end.
legs AS MATERIALIZED (
    SELECT
        run.*,
        trainee.first_name, trainee.zone, trainee.locale_tag, trainee.primary_coach_id, trainee.other_coach_ids,
        entered.steps, stop.node AS stop, stop.kind AS stop_kind, stop.condition,
        CASE stop.kind WHEN 'branch' THEN stop.node ELSE stop.next END AS after_stop,
        CASE stop.kind
            WHEN 'branch' THEN {{ bind.now }}::timestamptz
            WHEN 'wait' THEN make_interval(secs => stop.wait_seconds)
                + CASE WHEN stop.wait_from_start THEN run.started_at ELSE greatest({{ now() }}, timing.latest_slot) END
        END AS next_due_at,
        -- A branch takes no time. Nor does a delay that ended before this step fell due.
        CASE
            WHEN stop.kind = 'branch' THEN timing.step_due_at
            WHEN stop.wait_from_start THEN greatest(timing.step_due_at, run.started_at + make_interval(secs => stop.wait_seconds))
        END AS next_fell_due_at,
        run.waited OR coalesce(stop.kind = 'wait', FALSE) AS has_waited,
        timing.*,
        CASE WHEN stop.kind = 'branch' THEN jsonb_build_object(
            'client', jsonb_build_object(
                'id', trainee.client_id, 'firstName', trainee.first_name, 'lastName', trainee.last_name,
                'status', trainee.status, 'coachId', trainee.primary_coach_id, 'timezone', trainee.own_zone,
                'birthDate', trainee.birth_date,
                'lastSeenAt', {{ in_utc('trainee.last_seen_at') }},
                'createdAt', {{ in_utc('trainee.created_at') }}
            ),
            'metadata', run.metadata, 'evidence', run.evidence, 'current', run.evidence
        ) END AS branch_scope
    FROM listed_runs AS run
    CROSS JOIN {{ trainee_of('run') }} AS trainee
    CROSS JOIN LATERAL (
        SELECT CASE WHEN run.answer IS NULL THEN run.next_node ELSE (
            SELECT CASE WHEN run.answer THEN branch.next ELSE branch.otherwise END
            FROM {{ node_of('run', 'run.next_node', injected) }} AS branch
        ) END AS node
    ) AS entry
    LEFT JOIN {{ node_of('run', 'entry.node', injected) }} AS entered ON TRUE
    LEFT JOIN {{ node_of('run', 'entered.stop', injected) }} AS stop ON TRUE
    -- A wait counts from the end of any quiet time that holds the message before it.
    CROSS JOIN LATERAL (
        SELECT
            coalesce(run.fell_due_at, run.due_at) AS step_due_at,
            CASE
                WHEN EXISTS (
                    SELECT FROM unnest(entered.steps) AS taken (node),
                        {{ node_of('run', 'taken.node', injected) }} AS step
                    WHERE step.kind = 'message'
                ) THEN {{ next_slot(now(), 'run.studio_id', 'trainee.zone', reply_until('run')) }}
                ELSE run.message_slot
            END AS latest_slot
        LIMIT 1
    ) AS timing
),

-- The tasks and messages on the way.
steps AS NOT MATERIALIZED (
    SELECT
        leg.studio_id, leg.client_id, leg.type, leg.entity, leg.episode, leg.anchor, leg.described_anchor, leg.evidence,
        leg.metadata, leg.muted, leg.prompt_until, leg.first_name, leg.zone, leg.locale_tag,
        leg.primary_coach_id, leg.other_coach_ids,
        step.kind, step.node, step.block, step.assignee_mode, step.assignee_coach_ids,
        step.body AS message_body, step.of_block, taken.step, leg.waited, leg.message_slot, leg.step_due_at, leg.old_news,
        leg.entity_key || ':fx:' || spotter.key_part(step.node) AS auto_key,
        coalesce(step.name, {{ title(bind.entry ~ code("::jsonb -> 'title'"), 'leg.locale_tag') }}) AS title,
        -- Once a run has waited, the day or the sign-up that it began with has passed by design.
        leg.waited AND {{ bind.dated }}::boolean AS kept_open,
        {{ bind.swept }}::boolean AND NOT (leg.waited AND {{ bind.passes_by_itself }}::boolean) AS recheck
    FROM legs AS leg, unnest(leg.steps) WITH ORDINALITY AS taken (node, step),
        {{ node_of('leg', 'taken.node', injected) }} AS step
),

-- The messages among them.
spoken AS NOT MATERIALIZED (
    SELECT
        steps.*,
        message_slot IS NOT NULL OR row_number() OVER (PARTITION BY studio_id, entity, episode ORDER BY step) > 1 AS follows,
        prompt_until IS NOT NULL AND NOT waited AS from_call,
        -- A surge or a new policy may have held the message before it. This one is then as much later.
        step_due_at + (
            SELECT max(earlier.expires_at) - {{ shelf_life() }} - steps.message_slot FROM spotter_private.outbox AS earlier
            WHERE steps.message_slot IS NOT NULL AND earlier.studio_id = steps.studio_id AND earlier.client_id = steps.client_id
                AND {{ live_or_ended('earlier.finished_at') }}
                AND coalesce(earlier.type = steps.type AND earlier.entity = steps.entity AND earlier.episode = steps.episode, FALSE)
                AND NOT earlier.of_block
        ) AS not_before,
        {{ is_old('step_due_at') }} AND lifted.by_settings IS NULL AS old_step
    FROM steps
    LEFT JOIN LATERAL (
        SELECT TRUE AS by_settings FROM spotter_private.automations AS saved
        WHERE {{ is_old('steps.step_due_at') }}
            AND saved.studio_id = steps.studio_id AND saved.type = steps.type AND saved.message_old_lapses
        LIMIT 1
    ) AS lifted ON TRUE
    WHERE kind = 'message'
)
{%- endmacro %}

{#
The runs that can go on at once, each as `run`, with the condition of the branch that it is at.
One that has waited comes with its `subject`, since the `current` in its scope is out of date.
#}
{% macro unfinished(run) %}
(
    SELECT jsonb_agg(jsonb_build_object(
        'run', {{ code(run) }}, 'condition', condition, 'scope', branch_scope,
        'subject', CASE WHEN waited THEN ARRAY[studio_id, client_id, entity] END
    ))
    FROM legs WHERE next_due_at <= {{ bind.now }}::timestamptz
)
{%- endmacro %}
