-- Folders, their members and their objects.

-- name: add
-- Returns no row if the id is taken by another URL that is not to be replaced.
INSERT INTO spotter_private.folders AS folder (id, url, location)
VALUES ({{ bind.id }}, {{ bind.url }}, {{ bind.location }})
ON CONFLICT (id) DO UPDATE SET url = excluded.url, location = excluded.location
WHERE {{ bind.replace }} OR folder.url = excluded.url
RETURNING id

-- name: get
-- A folder's URL, and the time just before its listing begins.
SELECT url, clock_timestamp() AS read_at FROM spotter_private.folders WHERE id = {{ bind.id }}

-- name: list
-- Every folder, without its credentials.
SELECT id, location, listed_at, members FROM spotter.folders ORDER BY id

-- name: remove
-- Its members, objects and analyses go too.
DELETE FROM spotter_private.folders WHERE id = {{ bind.id }}

-- name: add_members
-- Passes over those who are members already.
INSERT INTO spotter_private.folder_members (folder_id, user_id)
SELECT {{ bind.folder_id }}, unnest({{ bind.user_ids }}::text[])
ON CONFLICT DO NOTHING

-- name: remove_members
-- Passes over those who are not members.
DELETE FROM spotter_private.folder_members
WHERE folder_id = {{ bind.folder_id }} AND user_id = ANY({{ bind.user_ids }}::text[])

-- name: begin_comparison
-- Locks the folder. Returns no row if a listing that began later has been stored meanwhile.
UPDATE spotter_private.folders SET listed_at = {{ bind.began_at }}
WHERE id = {{ bind.folder_id }} AND url = {{ bind.url }}
    AND (listed_at IS NULL OR listed_at NOT BETWEEN {{ bind.began_at }} AND clock_timestamp())
RETURNING id

-- name: object
-- What is needed to read one object.
SELECT folder.url, object.size_bytes, object.version, object.mime_type
FROM spotter_private.objects AS object
INNER JOIN spotter_private.folders AS folder ON object.folder_id = folder.id
WHERE object.folder_id = {{ bind.folder_id }} AND object.object_key = {{ bind.key }}

-- name: objects
-- A page of objects in key order, less their previews.
SELECT
    folder_id, object_key, size_bytes, mime_type, media_type, sha256, width, height, error,
    indexed_at, analyzed_at
FROM spotter.objects
WHERE folder_id = {{ bind.folder_id }} AND object_key > {{ bind.after }}
    AND object_key >= {{ bind.prefix }} AND starts_with(object_key, {{ bind.prefix }})
ORDER BY object_key LIMIT {{ bind.most }}

-- name: preview
-- One of an image's two previews.
SELECT CASE WHEN {{ bind.large }} THEN large_preview ELSE small_preview END
FROM spotter.objects WHERE folder_id = {{ bind.id }} AND object_key = {{ bind.key }}

-- name: save_analysis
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
