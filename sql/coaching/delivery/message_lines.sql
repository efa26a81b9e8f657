{# The two lines of messages: replies, and the rest. Each macro passes its line to one of claims.sql. #}
{% from 'coaching/messages/timing.sql' import is_begun %}

{% macro outbox() %}spotter_private.outbox{% endmacro %}

{% macro is_reply(row) %}coalesce({{ row }}.prompt_until >= {{ bind.now }}::timestamptz, FALSE){% endmacro %}

{# Of one trainee's messages, the least goes first. Urgency counts only until a message is begun. #}
{% macro rank(row) %}
(
    NOT {{ is_reply(row) }}, NOT {{ is_begun(row) }},
    CASE WHEN {{ is_begun(row) }} THEN 0 ELSE coalesce(({{ bind.priorities }}::jsonb -> {{ row }}.type)::int, 0) END,
    {{ row }}.place
)
{%- endmacro %}

{#
A trainee has one message under way at a time, and one reply beside it. That keeps their order, and
lets the last check count what they have been sent. A message that is merely held back can be
overtaken, but not by a later one about the same thing.
#}
{% macro has_its_turn() %}
{% set parcel %}parcel{% endset %}
{% set other %}other{% endset %}
parcel.type <> ALL({{ bind.skipped_types }}::text[]) AND (
    SELECT TRUE FROM spotter_private.outbox AS other
    WHERE other.studio_id = parcel.studio_id AND other.client_id BETWEEN parcel.client_id AND parcel.client_id
        AND (other.finished_at IS NULL OR other.claim IS NOT NULL) AND other.place <> parcel.place
        AND CASE
            WHEN other.claimed_until > statement_timestamp() THEN {{ is_reply(other) }} OR NOT {{ is_reply(parcel) }}
            WHEN other.finished_at IS NOT NULL THEN FALSE
            WHEN {{ rank(other) }} > {{ rank(parcel) }} THEN FALSE
            ELSE (other.send_after <= {{ bind.now }}::timestamptz AND other.type <> ALL({{ bind.skipped_types }}::text[]))
                OR ({{ is_begun(other) }} AND other.expires_at > {{ bind.now }}::timestamptz)
                OR (other.type = parcel.type AND other.entity = parcel.entity)
        END
    ORDER BY other.client_id
    LIMIT 1
) IS NULL
{%- endmacro %}

{% macro is_due() %}parcel.status = 'pending' AND parcel.send_after <= {{ bind.now }}::timestamptz{% endmacro %}

{% macro from_replies(statement) %}
{% set in_line %}{{ is_due() }} AND parcel.prompt_until >= {{ bind.now }}::timestamptz{% endset %}
{% set order %}parcel.prompt_until, parcel.place{% endset %}
{{ statement(outbox(), in_line, order, has_its_turn(), *varargs) }}
{%- endmacro %}

{% macro from_the_rest(statement) %}
{% set order %}parcel.send_after, parcel.place{% endset %}
{% set may_go %}coalesce(parcel.prompt_until < {{ bind.now }}::timestamptz, TRUE) AND {{ has_its_turn() }}{% endset %}
{{ statement(outbox(), is_due(), order, may_go, *varargs) }}
{%- endmacro %}

{# Studios whose last check is slow are `set_aside`, for a claimer that takes only them. #}
{% macro is_this_claimers() %}
(studio.studio_id = ANY({{ bind.set_aside }}::text[])) = {{ bind.patient }}::boolean
{%- endmacro %}
