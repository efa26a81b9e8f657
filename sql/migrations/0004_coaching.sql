-- Every table is keyed by studio first, and every join matches on it.

-- The IANA names this server knows, refreshed by `spotter migrate`: pg_timezone_names is slow.
CREATE TABLE spotter_private.zones (name text PRIMARY KEY);

-- Sources that held many rows at the last sweep. One that is empty now is being restored.
CREATE TABLE spotter_private.large_sources (name text PRIMARY KEY);

-- Has a row once a scheduler has swept: from then on, the database keeps real time.
CREATE TABLE spotter_private.scheduler_seen (only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row));

CREATE TABLE spotter_private.demo_studios (studio_id text PRIMARY KEY);

-- A null column inherits: a block's from its automation, an automation's from the catalogue.
CREATE TABLE spotter_private.automations (
    studio_id text NOT NULL,
    type text NOT NULL,
    enabled boolean NOT NULL,
    name text,
    threshold numeric,
    unit text,
    assignee_mode text,
    assignee_coach_ids text[],
    notify boolean,
    notify_body text,
    form_types text[],
    form_ids text[],
    plan_ids text[] NOT NULL,
    once boolean NOT NULL,
    days_by_frequency jsonb,
    flow text,
    document jsonb NOT NULL,
    PRIMARY KEY (studio_id, type)
);

CREATE TABLE spotter_private.blocks (
    studio_id text NOT NULL,
    type text NOT NULL,
    ordinal integer NOT NULL,
    enabled boolean NOT NULL,
    name text,
    threshold numeric,
    unit text,
    assignee_mode text,
    assignee_coach_ids text[],
    notify boolean,
    notify_body text,
    form_types text[],
    form_ids text[],
    PRIMARY KEY (studio_id, type, ordinal)
);

-- A version of a flow is named by its hash and never changes, so a run keeps the one it began.
-- Entering a node performs `steps` (tasks and messages) and arrives at `stop`: a wait, a branch,
-- or null for the end. The node '' is the start.
CREATE TABLE spotter_private.flow_nodes (
    studio_id text NOT NULL,
    flow text NOT NULL,
    node text NOT NULL,
    kind text NOT NULL CHECK (kind IN ('start', 'task', 'message', 'wait', 'branch')),
    steps text[] NOT NULL,
    stop text,
    next text,
    otherwise text,
    condition text,
    wait_seconds float8,
    wait_from_start boolean,
    body text,
    block integer,
    name text,
    assignee_mode text,
    assignee_coach_ids text[],
    PRIMARY KEY (studio_id, flow, node)
);

CREATE TABLE spotter_private.items (
    id bigint GENERATED ALWAYS AS IDENTITY,
    created_at timestamptz NOT NULL,
    anchor timestamptz,
    snoozed_until timestamptz,
    resolved_at timestamptz,
    block integer,
    episode integer,
    priority integer NOT NULL,
    -- No sweep closes it: a person made or reopened it, or it outlives the day it was raised for.
    kept_open boolean NOT NULL DEFAULT FALSE,
    imported boolean NOT NULL DEFAULT FALSE,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text,
    status text NOT NULL DEFAULT 'OPEN',
    assignee_mode text NOT NULL,
    assignee_coach_ids text[] NOT NULL,
    owner_ids text[] NOT NULL,
    pinned_coach_ids text[],
    node text,
    auto_key text,
    resolved_by text,
    title text NOT NULL,
    detail text,
    metadata jsonb NOT NULL DEFAULT '{}',
    evidence jsonb NOT NULL DEFAULT '{}',
    PRIMARY KEY (studio_id, id),
    UNIQUE (studio_id, auto_key),
    CONSTRAINT status_matches_times CHECK (
        CASE status
            WHEN 'OPEN' THEN num_nonnulls(snoozed_until, resolved_at, resolved_by) = 0
            WHEN 'SNOOZED' THEN snoozed_until IS NOT NULL AND num_nonnulls(resolved_at, resolved_by) = 0
            WHEN 'DONE' THEN snoozed_until IS NULL AND num_nulls(resolved_at, resolved_by) = 0
            ELSE FALSE
        END
    )
);
CREATE INDEX items_live ON spotter_private.items (studio_id, type, client_id) WHERE resolved_at IS NULL;
CREATE INDEX items_episodes ON spotter_private.items (studio_id, type, entity, block, episode);
CREATE INDEX items_snoozed ON spotter_private.items (studio_id, snoozed_until)
WHERE snoozed_until IS NOT NULL;

CREATE TABLE spotter_private.runs (
    id bigint GENERATED ALWAYS AS IDENTITY,
    started_at timestamptz NOT NULL,
    anchor timestamptz,
    due_at timestamptz,
    finished_at timestamptz,
    prompt_until timestamptz,
    episode integer NOT NULL,
    waited boolean NOT NULL DEFAULT FALSE,
    muted boolean NOT NULL DEFAULT FALSE,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    entity_key text NOT NULL,
    status text NOT NULL DEFAULT 'running' CHECK (status IN ('running', 'completed', 'cancelled')),
    flow text,
    node text,
    next_node text,
    note text,
    metadata jsonb NOT NULL DEFAULT '{}',
    evidence jsonb NOT NULL DEFAULT '{}',
    PRIMARY KEY (studio_id, id),
    -- The same as (studio_id, type, entity_key), which is built from these.
    UNIQUE (studio_id, type, entity, episode),
    CONSTRAINT status_matches_times CHECK (
        (status = 'running') = (due_at IS NOT NULL) AND (due_at IS NULL) = (finished_at IS NOT NULL)
    )
);
CREATE INDEX runs_live ON spotter_private.runs (studio_id, type, client_id) WHERE finished_at IS NULL;
CREATE INDEX runs_due ON spotter_private.runs (due_at) WHERE due_at IS NOT NULL;

CREATE TABLE spotter_private.outbox (
    place bigint GENERATED ALWAYS AS IDENTITY,
    -- The receiver's idempotency key: random, so that a restored database cannot repeat one.
    id uuid NOT NULL DEFAULT gen_random_uuid(),
    created_at timestamptz NOT NULL,
    send_after timestamptz NOT NULL,
    expires_at timestamptz NOT NULL,
    -- Until then it answers something the trainee just did, and ignores quiet hours.
    prompt_until timestamptz,
    finished_at timestamptz,
    attempts integer NOT NULL DEFAULT 0,
    block integer NOT NULL,
    episode integer NOT NULL,
    recheck boolean NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    status text NOT NULL CHECK (status IN ('pending', 'sent', 'failed', 'dropped')),
    body text NOT NULL,
    note text,
    PRIMARY KEY (studio_id, place),
    CONSTRAINT status_matches_times CHECK ((status = 'pending') = (finished_at IS NULL))
);
CREATE INDEX outbox_due ON spotter_private.outbox (send_after, place) WHERE finished_at IS NULL;

CREATE TABLE spotter_private.quiet_hours (
    only_row boolean PRIMARY KEY DEFAULT TRUE CHECK (only_row),
    starts time NOT NULL,
    ends time NOT NULL
);
INSERT INTO spotter_private.quiet_hours (starts, ends) VALUES ('21:00', '08:00');

CREATE TABLE spotter_private.sweeps (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    started_at timestamptz NOT NULL,
    finished_at timestamptz NOT NULL,
    as_of timestamptz NOT NULL,
    whole boolean NOT NULL,
    steps jsonb NOT NULL,
    failures jsonb NOT NULL
);
