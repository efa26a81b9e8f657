SELECT studio_id, count(*) AS trainees
FROM {{ source('clients') }} AS client
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
GROUP BY studio_id
