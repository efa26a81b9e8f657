-- How many of a trainee's videos wait for review.
SELECT client_id, count(*) AS pending_videos
FROM {{ trainee_rows('technique_videos') }} AS video
WHERE status = 'PENDING'
GROUP BY client_id
