{# Sampled values that are one of `words` in another case, or all of them if no row has any word. #}
SELECT (array_agg(DISTINCT left(sample.word, 40)))[1:5]
FROM (SELECT {{ code(column) }} AS word FROM {{ source(source_name) }} AS present LIMIT 1000) AS sample
WHERE sample.word <> ALL({{ bind.words }}::text[])
    AND (
        upper(sample.word) = ANY({{ bind.words }}::text[])
        OR ({{ bind.essential }}::boolean AND NOT EXISTS (
            SELECT FROM {{ source(source_name) }} AS other WHERE other.{{ code(column) }} = ANY({{ bind.words }}::text[])
        ))
    )
