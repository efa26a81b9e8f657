SELECT
    id, depth, emitter_id, event_identifier, data::text AS data, target_user_id,
    target_location_folder_id, target_location_object_key,
    to_char(created_at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS created_at
FROM spotter_private.take_events({{ bind.after_id }}, {{ bind.most }}, {{ bind.now }})
