{% from "core_tasks/fragments/due.sql" import due_keys %}
-- One notification for each due key, and the tasks that deliver them. Returns how many.
WITH due AS MATERIALIZED (
    {{ due_keys(bind.now) }}
),

taken AS (
    -- As a hashed test, and not a join, this cannot become a nested loop.
    DELETE FROM spotter_private.unfolded_events
    WHERE (aggregation_key IN (SELECT aggregation_key FROM due)) IS TRUE
    RETURNING *
),

counted AS (
    SELECT
        aggregation_key, emitter_id, scope, target_user_id, folder_id, event_identifier,
        count(*) AS total,
        min(created_at) AS first_event_at,
        (array_agg(object_key ORDER BY event_id) FILTER (WHERE object_key IS NOT NULL))[:5] AS samples
    FROM taken
    GROUP BY aggregation_key, emitter_id, scope, target_user_id, folder_id, event_identifier
),

created AS (
    INSERT INTO spotter_private.notifications (
        created_at, first_event_at, emitter_id, scope, folder_id, target_user_id, object_keys, tally
    )
    SELECT
        (SELECT spotter.now()), min(first_event_at), emitter_id, scope,
        min(folder_id) FILTER (WHERE scope <> 'SERVER'), target_user_id,
        ARRAY(
            SELECT DISTINCT name FROM jsonb_array_elements_text(
                jsonb_path_query_array(jsonb_agg(counted.samples), '$[*][*] ? (@ != null)')
            ) AS name
            WHERE counted.scope <> 'SERVER' ORDER BY name LIMIT 5
        ),
        jsonb_agg(jsonb_build_object('folder', folder_id, 'event', event_identifier, 'total', total))
    FROM counted
    GROUP BY aggregation_key, emitter_id, scope, target_user_id
    ORDER BY min(first_event_at)
    RETURNING id
),

expired AS (
    DELETE FROM spotter_private.notifications WHERE created_at < spotter.now() - interval '90 days'
),

queued AS (
    SELECT
        count(*) AS total,
        spotter.enqueue(
            'core', 'build_notification_deliveries', jsonb_build_object('notificationIds', jsonb_agg(id))
        ) AS task_id
    FROM created GROUP BY id / 1000
)

SELECT coalesce(sum(total), 0)::bigint FROM queued
