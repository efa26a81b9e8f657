CREATE TABLE spotter_private.users (
    id text PRIMARY KEY,
    email text,
    email_verified boolean NOT NULL,
    email_notifications boolean NOT NULL,
    created_at timestamptz NOT NULL
);

-- A token proves one address, and only its SHA-256 is kept.
CREATE TABLE spotter_private.email_tokens (
    token_hash bytea PRIMARY KEY,
    user_id text NOT NULL REFERENCES spotter_private.users ON DELETE CASCADE,
    email text NOT NULL,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON spotter_private.email_tokens (user_id);

CREATE TABLE spotter_private.folders (
    id text PRIMARY KEY,
    url text NOT NULL, -- May hold credentials, so only `location` is ever shown.
    location text NOT NULL,
    listed_at timestamptz -- When the listing that the objects reflect began, by the real clock.
);

CREATE TABLE spotter_private.folder_members (
    folder_id text NOT NULL REFERENCES spotter_private.folders ON DELETE CASCADE,
    user_id text NOT NULL REFERENCES spotter_private.users ON DELETE CASCADE,
    PRIMARY KEY (folder_id, user_id)
);
CREATE INDEX ON spotter_private.folder_members (user_id);

CREATE TABLE spotter_private.objects (
    folder_id text NOT NULL REFERENCES spotter_private.folders ON DELETE CASCADE,
    object_key text COLLATE "C" NOT NULL,
    size_bytes bigint NOT NULL,
    version text NOT NULL, -- The storage's own sign of change: an ETag or a modification time.
    mime_type text NOT NULL,
    indexed_at timestamptz NOT NULL,
    PRIMARY KEY (folder_id, object_key)
);

-- An analysis counts only while its size and version are the object's. It has a table of its own
-- so that a reindex reads narrow rows.
CREATE TABLE spotter_private.analyses (
    folder_id text NOT NULL,
    object_key text COLLATE "C" NOT NULL,
    size_bytes bigint NOT NULL,
    version text NOT NULL,
    analyzed_at timestamptz NOT NULL,
    sha256 text,
    mime_type text,
    width integer,
    height integer,
    error text,
    small_preview bytea,
    large_preview bytea,
    PRIMARY KEY (folder_id, object_key),
    FOREIGN KEY (folder_id, object_key) REFERENCES spotter_private.objects ON DELETE CASCADE
);

-- Only events that have a scope here notify anyone.
CREATE TABLE spotter_private.notification_scopes (
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text CHECK (scope IN ('SERVER', 'FOLDER', 'FOLDER_OBJECT')),
    PRIMARY KEY (emitter_id, event_identifier)
);
INSERT INTO spotter_private.notification_scopes VALUES
('core', 'object_added', 'FOLDER'),
('core', 'object_updated', 'FOLDER'),
('core', 'object_removed', 'FOLDER'),
('core', 'folder_scanned', 'FOLDER');

-- Events that wait to be folded. Routers only append here, so they never wait for each other.
CREATE TABLE spotter_private.unfolded_events (
    event_id bigint NOT NULL,
    created_at timestamptz NOT NULL,
    aggregation_key text COLLATE "C" NOT NULL,
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    object_key text,
    target_user_id text
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000);

CREATE TABLE spotter_private.notifications (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    created_at timestamptz NOT NULL,
    first_event_at timestamptz NOT NULL,
    emitter_id text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    target_user_id text,
    object_keys text[] NOT NULL,
    tally jsonb NOT NULL -- A list of {folder, event, total}.
);
CREATE INDEX ON spotter_private.notifications (created_at);

CREATE TABLE spotter_private.deliveries (
    notification_id bigint NOT NULL REFERENCES spotter_private.notifications ON DELETE CASCADE,
    user_id text NOT NULL REFERENCES spotter_private.users ON DELETE CASCADE,
    counts jsonb NOT NULL,
    read_at timestamptz,
    email_status text NOT NULL CHECK (email_status IN ('off', 'pending', 'sent', 'failed')),
    email_attempts integer NOT NULL DEFAULT 0,
    email_after timestamptz NOT NULL DEFAULT '-infinity',
    email_error text,
    PRIMARY KEY (user_id, notification_id)
);
CREATE INDEX ON spotter_private.deliveries (notification_id);
CREATE INDEX ON spotter_private.deliveries (user_id, email_after) WHERE email_status = 'pending';
