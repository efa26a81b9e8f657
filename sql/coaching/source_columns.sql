SELECT * FROM (
{{ source_text(source_name) }}
) AS written
LIMIT 0
