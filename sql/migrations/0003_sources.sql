-- The host's data, for a platform with no tables of its own. The engine only reads these, and
-- trusts nothing in them, so they have no foreign keys and no value checks.
CREATE SCHEMA IF NOT EXISTS spotter_source;

CREATE TABLE spotter_source.studios (
    id text PRIMARY KEY,
    name text NOT NULL,
    timezone text,
    locale text,
    deleted_at timestamptz
);

CREATE TABLE spotter_source.coaches (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    is_owner boolean NOT NULL DEFAULT FALSE,
    active boolean NOT NULL DEFAULT TRUE,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.coaches (studio_id) WHERE is_owner;

CREATE TABLE spotter_source.clients (
    studio_id text NOT NULL,
    id text NOT NULL,
    first_name text NOT NULL,
    last_name text,
    status text NOT NULL DEFAULT 'ACTIVE',
    coach_id text,
    timezone text,
    birth_date date,
    last_seen_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    deleted_at timestamptz,
    PRIMARY KEY (studio_id, id)
);

CREATE TABLE spotter_source.client_coaches (
    studio_id text NOT NULL,
    client_id text NOT NULL,
    coach_id text NOT NULL,
    assigned_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, client_id, coach_id)
);

CREATE TABLE spotter_source.subscriptions (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    plan_id text NOT NULL,
    status text NOT NULL DEFAULT 'ACTIVE',
    starts_at timestamptz NOT NULL DEFAULT now(),
    ends_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.subscriptions (studio_id, client_id) INCLUDE (ends_at, created_at)
WHERE status = 'ACTIVE';
CREATE INDEX ON spotter_source.subscriptions (studio_id, client_id);

CREATE TABLE spotter_source.programs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    status text NOT NULL DEFAULT 'ACTIVE',
    is_file boolean NOT NULL DEFAULT FALSE,
    daily_kcal numeric[],
    workouts_per_week integer,
    cardio_minutes numeric,
    cardio_per text,
    cardio_by_label jsonb,
    updated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.programs (studio_id, client_id, updated_at DESC, id DESC)
INCLUDE (is_file, workouts_per_week, cardio_minutes, cardio_per, cardio_by_label)
WHERE status = 'ACTIVE' AND type = 'TRAINING';
CREATE INDEX ON spotter_source.programs (studio_id, client_id, updated_at DESC, id DESC)
INCLUDE (is_file, daily_kcal)
WHERE status = 'ACTIVE' AND type = 'NUTRITION';

CREATE TABLE spotter_source.workout_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    label text,
    completed_at timestamptz,
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.workout_logs (studio_id, client_id, completed_at) INCLUDE (label);

CREATE TABLE spotter_source.meal_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    calories numeric,
    consumed_at timestamptz NOT NULL,
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.meal_logs (studio_id, client_id, consumed_at) INCLUDE (calories);

CREATE TABLE spotter_source.technique_videos (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    status text NOT NULL DEFAULT 'PENDING',
    url text NOT NULL,
    exercise_id text,
    exercise_name text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.technique_videos (studio_id, client_id) WHERE status = 'PENDING';

CREATE TABLE spotter_source.form_templates (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    type text NOT NULL,
    fields jsonb NOT NULL DEFAULT '[]',
    PRIMARY KEY (studio_id, id)
);

CREATE TABLE spotter_source.form_assignments (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    status text NOT NULL DEFAULT 'PENDING',
    due_at timestamptz,
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.form_assignments (studio_id, due_at) WHERE status = 'PENDING';

CREATE TABLE spotter_source.form_responses (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    answers jsonb NOT NULL DEFAULT '{}',
    submitted_at timestamptz NOT NULL DEFAULT now(),
    feedback_sent_at timestamptz,
    PRIMARY KEY (studio_id, id)
);
CREATE INDEX ON spotter_source.form_responses (studio_id, client_id) WHERE feedback_sent_at IS NULL;
