INSERT INTO spotter_private.folder_members (folder_id, user_id)
SELECT {{ bind.folder_id }}, unnest({{ bind.user_ids }}::text[])
ON CONFLICT DO NOTHING
