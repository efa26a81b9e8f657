DELETE FROM spotter_private.folder_members
WHERE folder_id = {{ bind.folder_id }} AND user_id = ANY({{ bind.user_ids }}::text[])
