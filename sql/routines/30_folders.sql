CREATE OR REPLACE FUNCTION spotter_private.media_type(mime_type text) RETURNS text
LANGUAGE sql IMMUTABLE AS $$
    SELECT CASE
        WHEN mime_type ~ '^(image|video|audio)/' THEN upper(split_part(mime_type, '/', 1))
        WHEN mime_type ~ '^text/|/(pdf|json|msword|rtf)$|vnd\.(ms-|openxml|oasis)' THEN 'DOCUMENT'
        ELSE 'UNKNOWN'
    END
$$;

CREATE OR REPLACE VIEW spotter.folders AS
SELECT
    folder.id,
    folder.location,
    folder.listed_at,
    ARRAY(
        SELECT member.user_id FROM spotter_private.folder_members AS member
        WHERE member.folder_id = folder.id ORDER BY member.user_id
    ) AS members
FROM spotter_private.folders AS folder;

CREATE OR REPLACE VIEW spotter.objects AS
SELECT
    folder_id,
    object_key,
    size_bytes,
    coalesce(analysis.mime_type, object.mime_type) AS mime_type,
    spotter_private.media_type(coalesce(analysis.mime_type, object.mime_type)) AS media_type,
    analysis.sha256,
    analysis.width,
    analysis.height,
    analysis.error,
    object.indexed_at,
    analysis.analyzed_at,
    analysis.small_preview,
    analysis.large_preview
FROM spotter_private.objects AS object
LEFT JOIN spotter_private.analyses AS analysis USING (folder_id, object_key, size_bytes, version);
