{# The two lines of messages: replies, and the rest. Each macro passes its line to one of claims.sql. #}
{% from 'coaching/messages/timing.sql' import is_begun %}

{% macro outbox() %}spotter_private.outbox{% endmacro %}

{% macro is_reply(row) %}coalesce({{ row }}.prompt_until >= {{ bind.now }}::timestamptz, FALSE){% endmacro %}

{# Spelled so that only an index on the trainee serves it: see claims.sql. #}
{% macro own_messages(condition) %}
FROM spotter_private.outbox AS other
WHERE other.studio_id = parcel.studio_id AND other.client_id BETWEEN parcel.client_id AND parcel.client_id
    AND {{ condition }}
ORDER BY other.client_id
{%- endmacro %}

{#
A trainee has one message under way at a time, and one reply beside it. That keeps their order, and
lets the last check count what they have been sent.
#}
{% macro trainee_is_free() %}
{% set parcel %}parcel{% endset %}
{% set other %}other{% endset %}
{% set in_the_way %}
other.claim IS NOT NULL AND other.claimed_until > statement_timestamp()
AND ({{ is_reply(other) }} OR NOT {{ is_reply(parcel) }})
{%- endset %}
parcel.type <> ALL({{ bind.skipped_types }}::text[]) AND (
    SELECT TRUE {{ own_messages(in_the_way) }}
    LIMIT 1
) IS NULL
{%- endmacro %}

{#
A place in line is the trainee's, and goes to the first of their due messages: replies, then one that
is begun, then the most urgent. A begun one of a skipped type keeps the place empty. If an earlier
message is not yet due, the last check decides whether this one must wait for it.
#}
{% macro trainees_first() %}
{% set own %}own{% endset %}
{% set due %}other.finished_at IS NULL AND other.send_after <= {{ bind.now }}::timestamptz{% endset %}
SELECT message.studio_id, message.place, message.type
FROM (
    SELECT (min(ARRAY[
        (NOT {{ is_reply(own) }})::int,
        (NOT {{ is_begun(own) }})::int,
        CASE WHEN {{ is_begun(own) }} THEN 0 ELSE coalesce(({{ bind.priorities }}::jsonb -> own.type)::int, 0) END,
        own.place
    ]))[4] AS place
    FROM (
        SELECT other.* {{ own_messages(due) }}
        OFFSET 0
    ) AS own
    WHERE own.type <> ALL({{ bind.skipped_types }}::text[]) OR ({{ is_begun(own) }} AND own.expires_at > {{ bind.now }}::timestamptz)
) AS best,
    LATERAL (
        SELECT found.studio_id, found.place, found.type FROM spotter_private.outbox AS found
        WHERE found.studio_id = parcel.studio_id AND found.place BETWEEN best.place AND best.place
            AND found.status NOT IN ('sent', 'failed', 'dropped') AND found.type <> ALL({{ bind.skipped_types }}::text[])
        ORDER BY found.place
        FOR NO KEY UPDATE SKIP LOCKED
    ) AS message
{%- endmacro %}

{% macro is_due() %}parcel.status = 'pending' AND parcel.send_after <= {{ bind.now }}::timestamptz{% endmacro %}

{% macro from_replies(statement) %}
{% set in_line %}{{ is_due() }} AND parcel.prompt_until >= {{ bind.now }}::timestamptz{% endset %}
{% set order %}parcel.prompt_until, parcel.place{% endset %}
{{ statement(outbox(), in_line, order, trainee_is_free(), *varargs) }}
{%- endmacro %}

{% macro from_the_rest(statement) %}
{% set order %}parcel.send_after, parcel.place{% endset %}
{% set may_go %}coalesce(parcel.prompt_until < {{ bind.now }}::timestamptz, TRUE) AND {{ trainee_is_free() }}{% endset %}
{{ statement(outbox(), is_due(), order, may_go, *varargs) }}
{%- endmacro %}

{# Studios whose last check is slow are `set_aside`, for a claimer that takes only them. #}
{% macro is_this_claimers() %}
(studio.studio_id = ANY({{ bind.set_aside }}::text[])) = {{ bind.patient }}::boolean
{%- endmacro %}
