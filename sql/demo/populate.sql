-- A synthetic platform, the same for the same seed and time. Studio sizes are skewed, each
-- trainee has habits of their own, and logs are stored in time order, as a live platform's are.
-- The first `simulated` trainees are left out, and so is their studio's share of the others.
WITH given AS (
    SELECT
        {{ bind.studios }}::int AS studios,
        {{ bind.trainees }}::int AS trainees,
        {{ bind.simulated }}::int AS simulated,
        ({{ bind.simulated }}::int > 0 AND {{ bind.studios }}::int > 1)::int AS skipped,
        {{ bind.days }}::int AS days,
        {{ bind.seed }}::bigint AS seed,
        {{ bind.now }}::timestamptz AS now,
        interval '24 hours' AS one_day
),

numbered AS (
    SELECT
        n,
        skipped + CASE
            WHEN n - simulated <= studios - skipped THEN n - simulated
            ELSE 1 + floor((studios - skipped) * pg_temp.dice(seed, n, 1) ^ 2)
        END::int AS studio,
        pg_temp.dice(seed, n, 2) AS drift
    FROM given, generate_series(simulated + 1, trainees) AS n
),

gyms AS (
    SELECT
        studio,
        'demo' || studio AS studio_id,
        2 + count(numbered.n)::int / 40 AS coaches,
        studio % 3 = 2 AS hebrew
    FROM given
    CROSS JOIN generate_series(1, studios) AS studio
    LEFT JOIN numbered USING (studio)
    GROUP BY studio
),

people AS (
    SELECT
        n, studio_id, coaches, hebrew, given.*,
        'c' || n AS client_id,
        -- Most were here in the last day or two; one in seven has drifted away.
        now - one_day * CASE WHEN drift < 0.14 THEN 2 + drift * 250 ELSE drift ^ 3 * 1.5 END AS last_seen_at,
        now - one_day * (40 + pg_temp.dice(seed, n, 3) * 700) AS created_at,
        2 + floor(pg_temp.dice(seed, n, 4) * 4)::int AS workouts_per_week,
        1500 + 100 * floor(pg_temp.dice(seed, n, 5) * 12) AS kcal,
        pg_temp.dice(seed, n, 6) < 0.9 AS trains,
        pg_temp.dice(seed, n, 7) < 0.5 AS diets
    FROM numbered JOIN gyms USING (studio) CROSS JOIN given
),

marked AS (
    INSERT INTO spotter_private.demo_studios (studio_id) SELECT studio_id FROM gyms
),

new_studios AS (
    INSERT INTO spotter_source.studios (id, name, timezone, locale)
    SELECT
        studio_id,
        CASE WHEN hebrew THEN 'סטודיו ' ELSE 'Studio ' END || studio,
        CASE
            WHEN hebrew THEN 'Asia/Jerusalem'
            ELSE (ARRAY['America/New_York', 'Europe/London', 'Australia/Sydney', 'America/Los_Angeles'])[1 + studio % 4]
        END,
        CASE WHEN hebrew THEN 'he' ELSE 'en' END
    FROM gyms
),

new_coaches AS (
    INSERT INTO spotter_source.coaches (studio_id, id, name, is_owner, active, created_at)
    SELECT studio_id, 'coach' || n, 'Coach ' || n, n = 1, n % 9 <> 0, now - one_day * (900 - n % 100)
    FROM given, gyms, generate_series(1, coaches) AS n
),

new_clients AS (
    INSERT INTO spotter_source.clients (
        studio_id, id, first_name, last_name, status, coach_id, timezone, birth_date, last_seen_at,
        created_at, deleted_at
    )
    SELECT
        studio_id,
        client_id,
        first_names[1 + n % cardinality(first_names)],
        surnames[1 + n % cardinality(surnames)],
        CASE
            WHEN pg_temp.dice(seed, n, 8) < 0.06 THEN 'FROZEN'
            WHEN pg_temp.dice(seed, n, 8) < 0.1 THEN 'ARCHIVED'
            ELSE 'ACTIVE'
        END,
        CASE WHEN pg_temp.dice(seed, n, 9) < 0.96 THEN 'coach' || 1 + floor(pg_temp.dice(seed, n, 10) * coaches) END,
        CASE
            WHEN pg_temp.dice(seed, n, 11) < 0.05
                THEN (ARRAY['Europe/Berlin', 'Asia/Bangkok', 'America/Chicago'])[1 + n % 3]
        END,
        date '1965-01-01' + floor(pg_temp.dice(seed, n, 12) * 15000)::int,
        last_seen_at,
        created_at,
        CASE WHEN pg_temp.dice(seed, n, 13) < 0.01 THEN last_seen_at END
    FROM people,
        LATERAL (
            SELECT
                CASE WHEN hebrew THEN {{ bind.hebrew_names }}::text[] ELSE {{ bind.english_names }}::text[] END,
                CASE WHEN hebrew THEN {{ bind.hebrew_surnames }}::text[] ELSE {{ bind.english_surnames }}::text[] END
        ) AS chosen (first_names, surnames)
    ORDER BY created_at
),

new_client_coaches AS (
    INSERT INTO spotter_source.client_coaches (studio_id, client_id, coach_id, assigned_at)
    SELECT studio_id, client_id, 'coach' || 1 + floor(pg_temp.dice(seed, n, 14) * coaches), created_at
    FROM people WHERE pg_temp.dice(seed, n, 15) < 0.15 ORDER BY created_at
),

new_subscriptions AS (
    INSERT INTO spotter_source.subscriptions (studio_id, id, client_id, plan_id, status, starts_at, ends_at, created_at)
    SELECT
        studio_id, 'sub' || n || '-' || age, client_id, 'plan' || 1 + (n + age) % 3,
        CASE WHEN age = 0 THEN 'ACTIVE' ELSE 'ENDED' END,
        starts_at,
        CASE WHEN age > 0 OR pg_temp.dice(seed, n, 16) < 0.8 THEN starts_at + one_day * 180 END,
        starts_at AS created_at
    FROM people,
        generate_series(0, (created_at < now - one_day * 500)::int) AS age,
        LATERAL (SELECT now - one_day * 180 * (pg_temp.dice(seed, n, 17) + age) AS starts_at) AS term
    ORDER BY starts_at
),

new_programs AS (
    INSERT INTO spotter_source.programs (
        studio_id, id, client_id, type, status, is_file, daily_kcal, workouts_per_week,
        cardio_minutes, cardio_per, cardio_by_label, updated_at
    )
    SELECT
        studio_id, 'train' || n || '-' || age, client_id, 'TRAINING',
        CASE WHEN age = 0 THEN 'ACTIVE' ELSE 'ARCHIVED' END,
        pg_temp.dice(seed, n, 18) < 0.05,
        NULL::numeric[],
        workouts_per_week,
        CASE n % 5 WHEN 0 THEN 90 WHEN 1 THEN 20 END,
        CASE n % 5 WHEN 0 THEN 'WEEK' WHEN 1 THEN 'WORKOUT' END,
        CASE WHEN n % 10 = 0 THEN '{"A": 40, "B": 30}'::jsonb END,
        now - one_day * (pg_temp.dice(seed, n, 19) * 31 + age * 60) AS updated_at
    FROM people, generate_series(0, n % 2) AS age WHERE trains
    UNION ALL
    SELECT
        studio_id, 'diet' || n, client_id, 'NUTRITION', 'ACTIVE',
        pg_temp.dice(seed, n, 20) < 0.1,
        CASE WHEN n % 4 = 0 THEN array_fill(kcal, ARRAY[6]) || kcal + 300 ELSE ARRAY[kcal] END::numeric[],
        NULL, NULL, NULL, NULL,
        now - one_day * pg_temp.dice(seed, n, 21) * 31
    FROM people WHERE diets
    ORDER BY updated_at
),

new_workouts AS (
    INSERT INTO spotter_source.workout_logs (studio_id, id, client_id, label, completed_at)
    SELECT studio_id, 'w' || n || '-' || ago, client_id, (ARRAY['A', 'B', 'C'])[1 + ago % 3], done_at
    FROM people,
        generate_series(0, days - 1) AS ago,
        LATERAL (SELECT now - one_day * (ago + pg_temp.dice(seed, n, 100 + ago)) AS done_at) AS workout
    WHERE trains AND done_at <= last_seen_at AND (ago + n) * workouts_per_week % 7 < workouts_per_week
        AND pg_temp.dice(seed, n, 1000 + ago) < 0.95
    ORDER BY done_at
),

new_meals AS (
    INSERT INTO spotter_source.meal_logs (studio_id, id, client_id, calories, consumed_at)
    SELECT
        studio_id, 'm' || n || '-' || ago, client_id,
        round(kcal / 3 * (0.65 + 0.7 * pg_temp.dice(seed, n, 10000 + ago))), eaten_at
    FROM people,
        generate_series(0, 3 * days - 1) AS ago,
        LATERAL (SELECT now - one_day * (ago + pg_temp.dice(seed, n, 22)) / 3 AS eaten_at) AS meal
    WHERE diets AND eaten_at <= last_seen_at
    ORDER BY eaten_at
),

new_videos AS (
    INSERT INTO spotter_source.technique_videos (
        studio_id, id, client_id, status, url, exercise_id, exercise_name, created_at
    )
    SELECT
        studio_id, 'video' || n, client_id,
        CASE WHEN pg_temp.dice(seed, n, 23) < 0.02 THEN 'PENDING' ELSE 'REVIEWED' END,
        'https://videos.example/' || n,
        'exercise' || n % 3, (ARRAY['Squat', 'Deadlift', 'Bench press'])[1 + n % 3], last_seen_at
    FROM people WHERE pg_temp.dice(seed, n, 23) < 0.15
)

INSERT INTO spotter_source.form_templates (studio_id, id, name, type, fields)
SELECT
    studio_id, 'check-in', 'Weekly check-in', 'CHECK_IN',
    '[{"key": "week", "label": "How was your week?", "type": "rating"}]'
FROM gyms
