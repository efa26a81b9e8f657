-- Writes nothing if the object was changed or removed while it was being read.
INSERT INTO spotter_private.analyses (
    folder_id, object_key, size_bytes, version, analyzed_at,
    sha256, mime_type, width, height, error, small_preview, large_preview
)
SELECT
    folder_id, object_key, size_bytes, version, coalesce({{ bind.now }}, spotter.now()),
    {{ bind.sha256 }}, {{ bind.mime_type }}, {{ bind.width }}, {{ bind.height }}, {{ bind.error }},
    {{ bind.small_preview }}, {{ bind.large_preview }}
FROM spotter_private.objects
WHERE folder_id = {{ bind.folder_id }} AND object_key = {{ bind.key }}
    AND size_bytes = {{ bind.size_bytes }} AND version = {{ bind.version }}
FOR SHARE
ON CONFLICT (folder_id, object_key) DO UPDATE SET
    size_bytes = excluded.size_bytes, version = excluded.version, analyzed_at = excluded.analyzed_at,
    sha256 = excluded.sha256, mime_type = excluded.mime_type, error = excluded.error,
    width = excluded.width, height = excluded.height,
    small_preview = excluded.small_preview, large_preview = excluded.large_preview
