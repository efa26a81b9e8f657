WITH replaced AS (
    SELECT studio_id, type FROM jsonb_to_recordset({{ bind.automations }}::jsonb) AS saved (studio_id text, type text)
),

old_blocks AS (
    DELETE FROM spotter_private.blocks
    WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
        AND ((studio_id, type) IN (SELECT * FROM replaced)) IS TRUE
)

DELETE FROM spotter_private.automations
WHERE studio_id = ANY({{ bind.studio_ids }}::text[])
    AND ((studio_id, type) IN (SELECT * FROM replaced)) IS TRUE
