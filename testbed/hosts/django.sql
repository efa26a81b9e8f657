-- Copies the demo platform, in the schema `demo`, into the Django-style tables. An id becomes its
-- digits; a coach's gets the studio's in front, and a studio's one form takes the studio's.
SET LOCAL session_replication_role = replica;
TRUNCATE gym_studio, auth_user RESTART IDENTITY CASCADE;

CREATE OR REPLACE FUNCTION pg_temp.n(id text) RETURNS bigint
RETURN replace(ltrim(id, 'abcdefghijklmnopqrstuvwxyz'), '-', '')::bigint;

CREATE OR REPLACE FUNCTION pg_temp.coach(studio_id text, id text) RETURNS bigint
RETURN pg_temp.n(studio_id) * 100000 + pg_temp.n(id);

INSERT INTO gym_studio
SELECT pg_temp.n(id), name, coalesce(timezone, ''), locale, deleted_at FROM demo.studios;

INSERT INTO auth_user SELECT pg_temp.coach(studio_id, id), name, '', active, created_at FROM demo.coaches;

INSERT INTO gym_coach
SELECT
    pg_temp.coach(studio_id, id), pg_temp.n(studio_id), pg_temp.coach(studio_id, id),
    CASE WHEN is_owner THEN 'owner' ELSE 'trainer' END
FROM demo.coaches;

INSERT INTO gym_member
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.coach(studio_id, coach_id), first_name,
    coalesce(last_name, ''), replace(lower(status), 'frozen', 'paused'), coalesce(timezone, ''),
    birth_date, last_seen_at, created_at, deleted_at
FROM demo.clients;

INSERT INTO gym_membercoach (member_id, coach_id, created)
SELECT pg_temp.n(client_id), pg_temp.coach(studio_id, coach_id), assigned_at FROM demo.client_coaches;

INSERT INTO gym_subscription
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), pg_temp.n(plan_id), lower(status),
    starts_at, ends_at, created_at
FROM demo.subscriptions;

INSERT INTO gym_trainingplan
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), lower(status),
    CASE WHEN is_file THEN 'plans/' || id ELSE '' END, workouts_per_week, cardio_minutes,
    coalesce(lower(cardio_per), ''), cardio_by_label, updated_at
FROM demo.programs WHERE type = 'TRAINING';

INSERT INTO gym_mealplan
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), lower(status),
    CASE WHEN is_file THEN 'plans/' || id ELSE '' END, daily_kcal, updated_at
FROM demo.programs WHERE type = 'NUTRITION';

INSERT INTO gym_workout (studio_id, member_id, day_label, completed)
SELECT pg_temp.n(studio_id), pg_temp.n(client_id), coalesce(label, ''), completed_at FROM demo.workout_logs;

INSERT INTO gym_meal (studio_id, member_id, calories, eaten)
SELECT pg_temp.n(studio_id), pg_temp.n(client_id), calories, consumed_at FROM demo.meal_logs;

INSERT INTO gym_video
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), url, pg_temp.n(exercise_id),
    coalesce(exercise_name, ''), status <> 'PENDING', created_at
FROM demo.technique_videos;

INSERT INTO forms_form
SELECT pg_temp.n(studio_id), pg_temp.n(studio_id), name, lower(type), fields FROM demo.form_templates;

INSERT INTO forms_assignment
SELECT pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), pg_temp.n(studio_id), lower(status), due_at
FROM demo.form_assignments;

INSERT INTO forms_response
SELECT
    pg_temp.n(id), pg_temp.n(studio_id), pg_temp.n(client_id), pg_temp.n(studio_id), answers,
    submitted_at, feedback_sent_at
FROM demo.form_responses;
