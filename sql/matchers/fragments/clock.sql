{# A trainee's clock starts when they sign up, and again at `resumed_at`. #}

{# WHEN clauses of a `failed_gate`: a period is judged only if the clock ran through all of it. #}
{% macro unless_clock_ran(period, start) %}
WHEN c.created_at > {{ code(start) }} THEN 'signed up after the start of {{ code(period) }}'
WHEN c.resumed_at > {{ code(start) }} THEN 'returned, or a mute ended, after the start of {{ code(period) }}'
{%- endmacro %}

{# The evidence of a lapse since `last`, the latest visit or workout, or since the sign-up if there was none. #}
{% macro lapse_evidence(last) %}
{% set since = code('coalesce(%s, c.created_at)' % last) %}
jsonb_build_object(
    'days', spotter.days_between({{ since }}, c.now),
    'since', spotter.local_date({{ since }}, c.zone)
)
|| CASE
    WHEN {{ code(last) }} > '-infinity' THEN '{}'
    ELSE jsonb_build_object('signedUpOn', spotter.local_date(c.created_at, c.zone))
END
|| CASE
    WHEN c.resumed_at > {{ since }} THEN jsonb_build_object('resumedOn', spotter.local_date(c.resumed_at, c.zone))
    ELSE '{}'
END
{%- endmacro %}
