SELECT
    "studioId" AS studio_id,
    "id",
    "name",
    "type"::text AS type,
    "schema" -> 'fields' AS fields
FROM public."FormTemplate"
