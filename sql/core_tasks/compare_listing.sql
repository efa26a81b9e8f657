-- Makes a folder's objects those of a listing, and emits an event for each difference.
-- The listing is three JSON lists of one length.
WITH listed AS (
    SELECT
        json_array_elements_text({{ bind.keys }}::json) COLLATE "C" AS object_key,
        json_array_elements_text({{ bind.sizes }}::json)::bigint AS size_bytes,
        json_array_elements_text({{ bind.versions }}::json) AS version
),

stored AS NOT MATERIALIZED (
    SELECT object_key, size_bytes, version, mime_type
    FROM spotter_private.objects WHERE folder_id = {{ bind.folder_id }}
),

-- A full join is never a nested loop, however wrong the statistics are.
differences AS (
    SELECT
        object_key,
        CASE
            WHEN stored.version IS NULL THEN 'object_added'
            WHEN listed.version IS NULL THEN 'object_removed'
            ELSE 'object_updated'
        END AS event,
        coalesce(listed.size_bytes, stored.size_bytes) AS size_bytes,
        listed.version,
        coalesce(
            {{ bind.mime_types }}::jsonb ->> lower(substring(object_key FROM '[.][^.]+$')),
            'application/octet-stream'
        ) AS mime_type
    FROM listed FULL JOIN stored USING (object_key)
    WHERE (listed.size_bytes, listed.version) IS DISTINCT FROM (stored.size_bytes, stored.version)
),

-- An unmounted volume lists as empty, or as the few files that have landed on its mount point.
losses AS MATERIALIZED (
    SELECT
        lost,
        held,
        NOT {{ bind.trusted }}::boolean AND lost > 0 AND (
            {{ bind.keys }}::json::text = '[]' OR (lost > 100 AND lost > held / 2)
        ) AS refused
    FROM (SELECT count(*) AS lost FROM differences WHERE event = 'object_removed') AS removals
    CROSS JOIN (SELECT count(*) AS held FROM stored) AS holdings
),

changes AS NOT MATERIALIZED (
    SELECT * FROM differences WHERE NOT (SELECT refused FROM losses)
),

saved AS (
    INSERT INTO spotter_private.objects (
        folder_id, object_key, size_bytes, version, mime_type, indexed_at
    )
    SELECT {{ bind.folder_id }}, object_key, size_bytes, version, mime_type, (SELECT spotter.now())
    FROM changes WHERE event <> 'object_removed'
    ON CONFLICT (folder_id, object_key) DO UPDATE SET
        size_bytes = excluded.size_bytes, version = excluded.version, indexed_at = excluded.indexed_at
),

removed AS (
    DELETE FROM spotter_private.objects
    WHERE folder_id = {{ bind.folder_id }}
        AND object_key = ANY(ARRAY(SELECT object_key FROM changes WHERE event = 'object_removed'))
),

emitted AS (
    SELECT
        event,
        spotter.emit(
            'core', event,
            jsonb_build_object(
                'folderId', {{ bind.folder_id }}::text, 'objectKey', object_key,
                'filename', split_part(object_key, '/', -1), 'sizeBytes', size_bytes,
                'mimeType', mime_type, 'mediaType', spotter_private.media_type(mime_type)
            ),
            target_location_folder_id => {{ bind.folder_id }}, target_location_object_key => object_key
        ) AS event_id
    FROM changes ORDER BY object_key
)

SELECT losses.*, totals.*
FROM losses CROSS JOIN (
    SELECT
        count(event_id) FILTER (WHERE event = 'object_added') AS added,
        count(event_id) FILTER (WHERE event = 'object_updated') AS updated,
        count(event_id) FILTER (WHERE event = 'object_removed') AS removed
    FROM emitted
) AS totals
