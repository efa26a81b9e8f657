-- TECHNIQUE_VIDEO: a video is pending. It is raised once it is as old as the threshold, and its
-- item stays open until it is reviewed, whatever the threshold becomes.
-- Threshold: a span of time. Entity: the video. Anchor: when it was sent.
{{ uses('pending_videos') }}
SELECT
    c.*,
    video.id AS entity,
    NULL::text AS failed_gate,
    CASE
        WHEN video.created_at > c.cutoff THEN 'sent {days} days ago, threshold {threshold} {unit}'
    END AS raise_gate,
    video.created_at AS anchor,
    jsonb_build_object(
        'days', spotter.days_between(video.created_at, c.now),
        'sentOn', spotter.local_date(video.created_at, c.zone)
    ) AS evidence,
    jsonb_strip_nulls(jsonb_build_object(
        'videoId', video.id, 'videoUrl', video.url,
        'exerciseId', video.exercise_id, 'exerciseName', video.exercise_name
    )) AS metadata
FROM candidates AS c,
    LATERAL (
        SELECT sent.* FROM {{ source('technique_videos') }} AS sent
        WHERE sent.studio_id = c.studio_id AND sent.client_id = c.client_id AND sent.status = 'PENDING'
        OFFSET 0
    ) AS video
WHERE c.pending_videos > 0
