{#
Rows that are live or have ended, perhaps only since some time. Each half has a partial index,
which PostgreSQL uses only if the half is spelled out.
#}
{% macro live_or_ended(column, since=none) %}
({{ code(column) }} IS NULL OR {{ code(column) }} >= {% if since %}{{ since }}{% else %}'-infinity'{% endif %})
{%- endmacro %}
