{# All the names and expressions here were printed by PostgreSQL. The copy is named as in the plan. #}
CREATE TEMPORARY TABLE {{ code(alias) }} ({{ code(definitions) }});

CREATE INDEX ON pg_temp.{{ code(alias) }} ({% for key in keys %}({{ code(key) }}){% if not loop.last %}, {% endif %}{% endfor %})
{% if included %}
INCLUDE ({{ code(', '.join(included)) }})
{% endif %}
{% if condition %}
WHERE {{ code(condition) }}
{% endif %}
