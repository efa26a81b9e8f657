SELECT CASE WHEN {{ bind.large }} THEN large_preview ELSE small_preview END
FROM spotter.objects WHERE folder_id = {{ bind.folder_id }} AND object_key = {{ bind.key }}
