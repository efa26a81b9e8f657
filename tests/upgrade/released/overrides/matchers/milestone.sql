-- MILESTONE: today, in the trainee's zone, is their birthday.
-- Entity: the trainee. Anchor: today.
SELECT
    c.*,
    c.client_id AS entity,
    CASE
        WHEN c.birth_date IS NULL OR c.birth_date NOT BETWEEN '0001-01-01' AND c.today
            THEN 'no birth date'
        WHEN birthday.this_year <> c.today THEN 'the birthday is on {day}'
    END AS failed_gate,
    spotter.day_anchor(c.today) AS anchor,
    jsonb_build_object(
        'day', CASE WHEN c.birth_date BETWEEN '0001-01-01' AND c.today THEN birthday.this_year END
    ) AS evidence,
    '{}'::jsonb AS metadata
FROM candidates AS c,
    -- Adding years to 29 February gives the 28th in a common year.
    LATERAL (
        SELECT (c.birth_date + make_interval(
            (date_part('year', c.today) - date_part('year', c.birth_date))::int
        ))::date AS this_year
    ) AS birthday
