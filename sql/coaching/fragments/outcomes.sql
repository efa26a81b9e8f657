{# What became of items, for the report and for a studio. #}

{# The columns that count a group of rows of `spotter.inbox`. #}
{% macro outcome_counts() %}
count(*) AS raised,
count(*) FILTER (WHERE resolution = 'coach') AS closed_by_coaches,
count(*) FILTER (WHERE resolution = 'recovered') AS resolved_on_their_own,
count(*) FILTER (WHERE resolution = 'passed') AS passed,
count(*) FILTER (WHERE resolution = 'ineligible') AS ineligible,
count(*) FILTER (WHERE resolution = 'deleted') AS deleted,
count(*) FILTER (WHERE resolution = 'settings') AS closed_by_settings,
count(*) FILTER (WHERE resolution IS NULL) AS still_open
{%- endmacro %}

{# Whether Spotter raised a row of `spotter.inbox` in the period: it is not manual, and was not imported. #}
{% macro raised_in_period(item) %}
{% set i = code(item) %}
{{ i }}.auto_key IS NOT NULL AND {{ i }}.created_at BETWEEN {{ bind.since }} AND {{ bind.until }}
AND (SELECT NOT own.imported FROM spotter_private.items AS own WHERE own.studio_id = {{ i }}.studio_id AND own.id = {{ i }}.id)
{%- endmacro %}
