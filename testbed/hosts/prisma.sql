-- Copies the demo platform, in the schema `demo`, into the Prisma-style tables. Ids are kept,
-- but those that repeat between studios get their studio's in front.
SET LOCAL TimeZone = 'UTC';
SET LOCAL session_replication_role = replica;
TRUNCATE "Studio" CASCADE;

INSERT INTO "Studio" SELECT id, name, timezone, locale, deleted_at FROM demo.studios;

INSERT INTO "Coach"
SELECT
    studio_id || id, studio_id, name, CASE WHEN is_owner THEN 'OWNER' ELSE 'TRAINER' END::"CoachRole",
    active, created_at
FROM demo.coaches;

INSERT INTO "Client"
SELECT
    id, studio_id, first_name, last_name, status::"ClientStatus", studio_id || coach_id, timezone,
    birth_date, last_seen_at, created_at, deleted_at
FROM demo.clients;

INSERT INTO "ClientCoach" SELECT client_id, studio_id || coach_id, assigned_at FROM demo.client_coaches;

INSERT INTO "Subscription"
SELECT id, studio_id, client_id, plan_id, status::"SubscriptionStatus", starts_at, ends_at, created_at
FROM demo.subscriptions;

INSERT INTO "Program"
SELECT
    id, studio_id, client_id, type::"ProgramType", status::"ProgramStatus",
    CASE WHEN is_file THEN 'https://files.example/' || id END,
    jsonb_strip_nulls(CASE type
        WHEN 'NUTRITION' THEN jsonb_build_object('dailyKcal', daily_kcal)
        ELSE jsonb_build_object(
            'workoutsPerWeek', workouts_per_week,
            'cardio', jsonb_build_object('minutes', cardio_minutes, 'per', cardio_per, 'byLabel', cardio_by_label)
        )
    END),
    updated_at
FROM demo.programs;

INSERT INTO "WorkoutLog" SELECT id, client_id, label, completed_at FROM demo.workout_logs;

INSERT INTO "MealLog" SELECT id, client_id, calories, consumed_at FROM demo.meal_logs;

INSERT INTO "TechniqueVideo"
SELECT id, studio_id, client_id, status::"VideoStatus", url, exercise_id, exercise_name, created_at
FROM demo.technique_videos;

INSERT INTO "FormTemplate"
SELECT studio_id || id, studio_id, name, type::"FormType", jsonb_build_object('fields', fields)
FROM demo.form_templates;

INSERT INTO "FormAssignment"
SELECT id, studio_id, client_id, studio_id || form_template_id, status::"AssignmentStatus", due_at
FROM demo.form_assignments;

INSERT INTO "FormResponse"
SELECT id, studio_id, client_id, studio_id || form_template_id, answers, submitted_at, feedback_sent_at
FROM demo.form_responses;
