SELECT folder.url, object.size_bytes, object.version, object.mime_type
FROM spotter_private.objects AS object
INNER JOIN spotter_private.folders AS folder ON object.folder_id = folder.id
WHERE object.folder_id = {{ bind.folder_id }} AND object.object_key = {{ bind.key }}
