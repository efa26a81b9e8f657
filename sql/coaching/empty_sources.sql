SELECT array_remove(ARRAY[
    {% for name in names %}
    CASE WHEN NOT EXISTS (SELECT FROM {{ source(name) }} AS present) THEN {{ bind[name] }}::text END,
    {% endfor %}
    NULL
], NULL)
