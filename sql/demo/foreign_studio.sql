-- A studio that the demo did not make, wherever it appears.
SELECT studio_id FROM (
    {% for name in sources %}
    SELECT {% if name == 'studios' %}id AS {% endif %}studio_id FROM spotter_source.{{ code(name) }}
    UNION ALL
    {% endfor %}
    SELECT studio_id FROM spotter_private.automations
    UNION ALL
    SELECT studio_id FROM spotter_private.items
) AS anywhere
WHERE studio_id NOT IN (SELECT demo.studio_id FROM spotter_private.demo_studios AS demo)
LIMIT 1
