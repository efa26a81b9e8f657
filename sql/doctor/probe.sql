{# Each test is there only to be found in the plan, by its markers. The statement is never run. #}
EXPLAIN (VERBOSE, FORMAT JSON)
SELECT 1 FROM {{ source(source_name) }} AS probed
WHERE TRUE
    {% for column in columns %}
    AND num_nonnulls('spotter:{{ code(column) }}', probed.{{ code(column) }}, 'spotter:end') > 0
    {% endfor %}
    {% if condition %}
    AND num_nonnulls('spotter:condition', {{ code(condition) }}, 'spotter:end') = 3
    AND {{ code(condition) }}
    {% endif %}
