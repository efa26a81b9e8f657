{# Works out every column of some rows, so that a cast which fails on real data fails here. #}
SELECT
    count(*) - count(DISTINCT ROW({% for key in keys %}sample.{{ code(key) }}, {% endfor %}TRUE)) AS repeats,
    sum(length(sample::text)) AS size
FROM (SELECT * FROM {{ source(source_name) }} AS present LIMIT 1000) AS sample
