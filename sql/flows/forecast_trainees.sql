{# For a forecast of new runs: what each one's branches would read, and who would own each task. #}
{% from 'coaching/fragments/owners.sql' import owners %}
{% from 'coaching/fragments/settings.sql' import settings with context %}
{% from 'coaching/fragments/trainee_of.sql' import trainee_of with context %}
{% from 'flows/fragments/nodes.sql' import client_fields %}
SELECT
    {{ client_fields('trainee') }} AS client,
    (
        SELECT jsonb_object_agg(task.node, {{ owners('task') }})
        FROM (
            SELECT node.*, trainee.primary_coach_id, trainee.other_coach_ids
            FROM {{ settings('flow_nodes') }} AS node
            WHERE node.studio_id = run.studio_id AND node.flow = run.flow AND node.kind = 'task'
        ) AS task
    ) AS owners_by_node
FROM unnest({{ bind.studio_ids }}::text[], {{ bind.client_ids }}::text[], {{ bind.flows }}::text[])
    WITH ORDINALITY AS run (studio_id, client_id, flow, place)
LEFT JOIN {{ trainee_of('run') }} AS trainee ON TRUE
ORDER BY run.place
