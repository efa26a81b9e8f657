{# The CTE `resolved`: each row of `live` with the owners it should have. #}
{% from 'coaching/fragments/owners.sql' import owners %}
resolved AS NOT MATERIALIZED (
    SELECT paired.*, {{ owners('paired', pinnable=true) }} AS new_owner_ids
    FROM (
        SELECT live.*, trainee.primary_coach_id, trainee.other_coach_ids
        FROM live
        {% if staged %}
        FULL JOIN pg_temp.spotter_trainees AS trainee
        {% else %}
        FULL JOIN (
            {% with facts = () %}{% include 'coaching/fragments/trainees.sql' %}{% endwith %}
        ) AS trainee
        {% endif %}
            ON trainee.studio_id = live.studio_id AND trainee.client_id = live.client_id
        WHERE coalesce(live.id, 0) > 0
    ) AS paired
    OFFSET 0
)
