SELECT
    folder_id, object_key, size_bytes, mime_type, media_type, sha256, width, height, error,
    indexed_at, analyzed_at
FROM spotter.objects
WHERE folder_id = {{ bind.folder_id }} AND object_key > {{ bind.after }}
    AND object_key >= {{ bind.prefix }} AND starts_with(object_key, {{ bind.prefix }})
ORDER BY object_key LIMIT {{ bind.most }}
