{# When a message may leave, and when it is too old to. #}

{# A studio's policy as JSON: its own fields, then the platform's, then these. #}
{% macro policy_of(studio_id) %}
(
    (
        SELECT '{"quietHours": {"from": "21:00", "until": "08:00"}, "quietDays": [], "maxPerDay": 2, "maxPerWeek": 5}'::jsonb
            || coalesce((SELECT platform.settings FROM spotter_private.message_policies AS platform WHERE platform.studio_id = ''), '{}')
    )
    || coalesce((SELECT policy.settings FROM spotter_private.message_policies AS policy WHERE policy.studio_id = {{ code(studio_id) }}), '{}')
)
{%- endmacro %}

{# `moment`, or the end of the quiet time that it falls in. A reply skips that until `reply_until`. #}
{% macro next_slot(moment, studio_id, zone, reply_until) %}
CASE
    WHEN {{ code(reply_until) }} >= {{ code(moment) }} THEN {{ code(moment) }}
    ELSE spotter_private.after_quiet_time({{ code(moment) }}, {{ code(zone) }}, {{ policy_of(studio_id) }})
END
{%- endmacro %}

{% macro now() %}{{ bind.now }}::timestamptz{% endmacro %}

{# How long news stays news, and how long a message may be late. #}
{% macro shelf_life() %}interval '48 hours'{% endmacro %}

{% macro is_old(moment) %}{{ code(moment) }} < {{ now() }} - {{ shelf_life() }}{% endmacro %}

{#
The expiry of a message that must now wait until `slot`. The wait counts against it only if it
could have been sent before.
#}
{% macro expiry_after_waiting(row, slot) %}
CASE
    WHEN {{ code(row) }}.expires_at - {{ shelf_life() }} >= {{ now() }} THEN {{ code(slot) }} + {{ shelf_life() }}
    ELSE {{ code(row) }}.expires_at
END
{%- endmacro %}

{# It has been tried, or is or was in a worker's hands. #}
{% macro is_begun(row) %}({{ code(row) }}.attempts > 0 OR {{ code(row) }}.claim IS NOT NULL){% endmacro %}

{# A surge is judged by the messages of the last hour. #}
{% macro is_recent(row) %}
{{ code(row) }}.created_at > {{ now() }} - interval '1 hour' AND {{ code(row) }}.created_at <= {{ now() }}
{%- endmacro %}

{# Each message is held at most once, so that a release lasts. #}
{% macro surge_can_hold(row) %}
({{ is_recent(row) }} AND {{ code(row) }}.held_until IS NULL AND NOT {{ is_begun(row) }})
{%- endmacro %}

{# By then a restore has usually finished. #}
{% macro end_of_surge() %}({{ now() }} + interval '6 hours'){% endmacro %}

{# The longest that a message waits for the rest of its studio's work, which may make a surge of it. #}
{% macro end_of_grace(row) %}{{ code(row) }}.created_at + interval '5 minutes'{% endmacro %}

{% macro lag_note() %}'it follows a message that was held'{% endmacro %}

{% macro surge_note() %}'this looks like a surge'{% endmacro %}

{% macro behind_note() %}'an earlier message is waiting'{% endmacro %}

{% macro muted_note() %}'swept with --no-messages'{% endmacro %}
