-- The tables and views that `spotter migrate` leaves. Made by bin/dump-schema.
CREATE TABLE spotter_private.items (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    anchor timestamp with time zone,
    snoozed_until timestamp with time zone,
    resolved_at timestamp with time zone,
    block integer,
    episode integer,
    priority integer NOT NULL,
    kept_open boolean DEFAULT false NOT NULL,
    imported boolean DEFAULT false NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text,
    status text DEFAULT 'OPEN'::text NOT NULL,
    assignee_mode text NOT NULL,
    assignee_coach_ids text[] NOT NULL,
    owner_ids text[] NOT NULL,
    pinned_coach_ids text[],
    node text,
    auto_key text,
    resolved_by text,
    title text NOT NULL,
    detail text,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    evidence jsonb DEFAULT '{}'::jsonb NOT NULL,
    described_anchor timestamp with time zone,
    updated_at timestamp with time zone,
    resolution text,
    CONSTRAINT status_matches_times CHECK (
CASE status
    WHEN 'OPEN'::text THEN (num_nonnulls(snoozed_until, resolved_at, resolved_by) = 0)
    WHEN 'SNOOZED'::text THEN ((snoozed_until IS NOT NULL) AND (num_nonnulls(resolved_at, resolved_by) = 0))
    WHEN 'DONE'::text THEN ((snoozed_until IS NULL) AND (num_nulls(resolved_at, resolved_by) = 0))
    ELSE false
END)
);

CREATE VIEW spotter.inbox AS
 SELECT items.id,
    items.studio_id,
    items.client_id,
    items.type,
        CASE
            WHEN (items.auto_key IS NULL) THEN 'manual'::text
            ELSE 'auto'::text
        END AS source,
    items.auto_key,
    items.title,
    items.detail,
    items.priority,
    items.status,
    items.owner_ids[1] AS coach_id,
    items.owner_ids,
    items.metadata,
    items.evidence,
    items.created_at,
    items.snoozed_until,
    items.resolved_at,
    items.resolved_by,
    items.entity,
    items.block,
    items.episode,
    items.node,
    COALESCE(items.updated_at, items.resolved_at, items.created_at) AS updated_at,
        CASE items.resolved_by
            WHEN 'auto'::text THEN COALESCE(items.resolution, 'passed'::text)
            ELSE items.resolved_by
        END AS resolution
   FROM spotter_private.items;

CREATE TABLE spotter_private.mutes (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    until timestamp with time zone,
    messages_only boolean NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    types text[],
    reason text
);

CREATE VIEW spotter.mutes AS
 SELECT mutes.studio_id,
    mutes.client_id,
    mutes.types,
    mutes.messages_only,
    mutes.reason,
    mutes.created_at,
    mutes.until
   FROM spotter_private.mutes;

CREATE TABLE spotter_private.handled_events (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    depth integer NOT NULL,
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    data jsonb NOT NULL,
    target_user_id text,
    target_location_folder_id text,
    target_location_object_key text,
    handled_at timestamp with time zone NOT NULL
);

CREATE TABLE spotter_private.pending_events (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    depth integer NOT NULL,
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    data jsonb NOT NULL,
    target_user_id text,
    target_location_folder_id text,
    target_location_object_key text
)
WITH (vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

CREATE VIEW spotter.events AS
 SELECT pending_events.id,
    pending_events.event_identifier,
    pending_events.emitter_id,
    pending_events.data,
    pending_events.created_at,
    pending_events.target_user_id,
    pending_events.target_location_folder_id,
    pending_events.target_location_object_key,
    NULL::timestamp with time zone AS handled_at
   FROM spotter_private.pending_events
UNION ALL
 SELECT handled_events.id,
    handled_events.event_identifier,
    handled_events.emitter_id,
    handled_events.data,
    handled_events.created_at,
    handled_events.target_user_id,
    handled_events.target_location_folder_id,
    handled_events.target_location_object_key,
    handled_events.handled_at
   FROM spotter_private.handled_events;

CREATE TABLE spotter_private.runs (
    id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    anchor timestamp with time zone,
    due_at timestamp with time zone,
    finished_at timestamp with time zone,
    prompt_until timestamp with time zone,
    episode integer NOT NULL,
    waited boolean DEFAULT false NOT NULL,
    muted boolean DEFAULT false NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    entity_key text NOT NULL,
    status text DEFAULT 'running'::text NOT NULL,
    flow text,
    node text,
    next_node text,
    note text,
    metadata jsonb DEFAULT '{}'::jsonb NOT NULL,
    evidence jsonb DEFAULT '{}'::jsonb NOT NULL,
    described_anchor timestamp with time zone,
    message_slot timestamp with time zone,
    fell_due_at timestamp with time zone,
    old_news boolean DEFAULT false NOT NULL,
    CONSTRAINT runs_status_check CHECK ((status = ANY (ARRAY['running'::text, 'completed'::text, 'cancelled'::text]))),
    CONSTRAINT status_matches_times CHECK ((((status = 'running'::text) = (due_at IS NOT NULL)) AND ((due_at IS NULL) = (finished_at IS NOT NULL))))
);

CREATE VIEW spotter.flow_runs AS
 SELECT runs.id,
    runs.studio_id,
    runs.type,
    runs.entity_key,
    runs.client_id,
    runs.status,
    runs.node,
    runs.due_at,
    runs.started_at,
    runs.finished_at,
    runs.note
   FROM spotter_private.runs;

CREATE TABLE spotter_private.folder_members (
    folder_id text NOT NULL,
    user_id text NOT NULL
);

CREATE TABLE spotter_private.folders (
    id text NOT NULL,
    url text NOT NULL,
    location text NOT NULL,
    listed_at timestamp with time zone
);

CREATE VIEW spotter.folders AS
 SELECT folder.id,
    folder.location,
    folder.listed_at,
    ARRAY( SELECT member.user_id
           FROM spotter_private.folder_members member
          WHERE (member.folder_id = folder.id)
          ORDER BY member.user_id) AS members
   FROM spotter_private.folders folder;

CREATE TABLE spotter_private.item_history (
    id bigint NOT NULL,
    item_id bigint NOT NULL,
    at timestamp with time zone NOT NULL,
    studio_id text NOT NULL,
    change text NOT NULL,
    actor text,
    note text,
    old_owner_ids text[],
    new_owner_ids text[],
    CONSTRAINT item_history_change_check CHECK ((change = ANY (ARRAY['closed'::text, 'reopened'::text, 'snoozed'::text, 'woken'::text, 'reassigned'::text])))
);

CREATE VIEW spotter.item_history AS
 SELECT item_history.studio_id,
    item_history.item_id,
    item_history.at,
    item_history.change,
    item_history.actor,
    item_history.note,
    item_history.id,
    item_history.old_owner_ids,
    item_history.new_owner_ids
   FROM spotter_private.item_history;

CREATE TABLE spotter_private.outbox (
    place bigint NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    created_at timestamp with time zone NOT NULL,
    send_after timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    prompt_until timestamp with time zone,
    finished_at timestamp with time zone,
    attempts integer DEFAULT 0 NOT NULL,
    block integer NOT NULL,
    episode integer NOT NULL,
    recheck boolean NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    entity text NOT NULL,
    status text NOT NULL,
    body text NOT NULL,
    note text,
    claim uuid,
    claimed_until timestamp with time zone,
    held_until timestamp with time zone,
    of_block boolean DEFAULT false NOT NULL,
    follows boolean DEFAULT false NOT NULL,
    from_call boolean DEFAULT false NOT NULL,
    template text,
    facts jsonb DEFAULT '{}'::jsonb NOT NULL,
    CONSTRAINT outbox_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'sent'::text, 'failed'::text, 'dropped'::text]))),
    CONSTRAINT status_matches_times CHECK (((status = 'pending'::text) = (finished_at IS NULL)))
);

CREATE VIEW spotter.messages AS
 SELECT outbox.id,
    outbox.studio_id,
    outbox.client_id,
    'TRAINER_MESSAGE'::text AS type,
    outbox.body,
    outbox.status,
    outbox.send_after,
    outbox.type AS trigger_type,
    outbox.attempts,
    outbox.created_at,
    outbox.finished_at,
    outbox.note,
    outbox.place,
    outbox.held_until
   FROM spotter_private.outbox;

CREATE TABLE spotter_private.deliveries (
    notification_id bigint NOT NULL,
    user_id text NOT NULL,
    counts jsonb NOT NULL,
    read_at timestamp with time zone,
    email_status text NOT NULL,
    email_attempts integer DEFAULT 0 NOT NULL,
    email_after timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL,
    email_error text,
    CONSTRAINT deliveries_email_status_check CHECK ((email_status = ANY (ARRAY['off'::text, 'pending'::text, 'sent'::text, 'failed'::text])))
);

CREATE TABLE spotter_private.notifications (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    first_event_at timestamp with time zone NOT NULL,
    emitter_id text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    target_user_id text,
    object_keys text[] NOT NULL,
    tally jsonb NOT NULL
);

CREATE VIEW spotter.notifications AS
 SELECT notification.id,
    delivery.user_id,
    notification.emitter_id,
    notification.scope,
    notification.folder_id,
    notification.object_keys,
    delivery.counts,
    notification.first_event_at,
    notification.created_at,
    delivery.read_at,
    delivery.email_status,
    delivery.email_error
   FROM (spotter_private.deliveries delivery
     JOIN spotter_private.notifications notification ON ((delivery.notification_id = notification.id)));

CREATE TABLE spotter_private.analyses (
    folder_id text NOT NULL,
    object_key text NOT NULL COLLATE pg_catalog."C",
    size_bytes bigint NOT NULL,
    version text NOT NULL,
    analyzed_at timestamp with time zone NOT NULL,
    sha256 text,
    mime_type text,
    width integer,
    height integer,
    error text,
    small_preview bytea,
    large_preview bytea
);

CREATE TABLE spotter_private.objects (
    folder_id text NOT NULL,
    object_key text NOT NULL COLLATE pg_catalog."C",
    size_bytes bigint NOT NULL,
    version text NOT NULL,
    mime_type text NOT NULL,
    indexed_at timestamp with time zone NOT NULL
);

CREATE VIEW spotter.objects AS
 SELECT object.folder_id,
    object.object_key,
    object.size_bytes,
    COALESCE(analysis.mime_type, object.mime_type) AS mime_type,
    spotter_private.media_type(COALESCE(analysis.mime_type, object.mime_type)) AS media_type,
    analysis.sha256,
    analysis.width,
    analysis.height,
    analysis.error,
    object.indexed_at,
    analysis.analyzed_at,
    analysis.small_preview,
    analysis.large_preview
   FROM (spotter_private.objects object
     LEFT JOIN spotter_private.analyses analysis USING (folder_id, object_key, size_bytes, version));

CREATE TABLE spotter_private.sweeps (
    id bigint NOT NULL,
    started_at timestamp with time zone NOT NULL,
    finished_at timestamp with time zone NOT NULL,
    as_of timestamp with time zone NOT NULL,
    whole boolean NOT NULL,
    steps jsonb NOT NULL,
    failures jsonb NOT NULL
);

CREATE VIEW spotter.sweep_runs AS
 SELECT sweep.id AS sweep_id,
    sweep.started_at,
    sweep.finished_at,
    sweep.as_of,
    sweep.whole,
    step.type,
    step.seconds,
    step.raised,
    step.reopened,
    step.closed,
    step.reassigned,
    step.woken,
    step.runs,
    step.messages,
    step.failed,
    ( SELECT COALESCE(jsonb_agg(failure.value), '[]'::jsonb) AS "coalesce"
           FROM jsonb_array_elements(sweep.failures) failure(value)
          WHERE (NOT ((failure.value ->> 'type'::text) IS DISTINCT FROM step.type))) AS failures
   FROM spotter_private.sweeps sweep,
    LATERAL jsonb_to_recordset(sweep.steps) step(type text, seconds double precision, raised bigint, reopened bigint, closed bigint, reassigned bigint, woken bigint, runs bigint, messages bigint, failed bigint);

CREATE TABLE spotter_private.finished_tasks (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone NOT NULL,
    kind_id integer NOT NULL,
    attempts integer NOT NULL,
    status text NOT NULL,
    data jsonb NOT NULL,
    invocation jsonb NOT NULL,
    chains jsonb,
    targets jsonb,
    result jsonb,
    error jsonb,
    progress jsonb,
    history jsonb,
    setbacks integer,
    CONSTRAINT finished_tasks_check CHECK (
CASE
    WHEN (error IS NULL) THEN (status = ANY (ARRAY['succeeded'::text, 'cancelled'::text]))
    ELSE (status = 'failed'::text)
END)
);

CREATE TABLE spotter_private.queue (
    id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    run_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    started_at timestamp with time zone,
    lease_id bigint,
    kind_id integer NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    delayed boolean DEFAULT false NOT NULL,
    suspect boolean DEFAULT false NOT NULL,
    data jsonb NOT NULL,
    invocation jsonb NOT NULL,
    chains jsonb,
    targets jsonb,
    refusal jsonb,
    progress jsonb,
    history jsonb,
    setbacks integer,
    setback_error jsonb,
    CONSTRAINT queue_check CHECK (((lease_id IS NULL) = (started_at IS NULL)))
)
WITH (fillfactor='45', vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

CREATE TABLE spotter_private.task_kinds (
    id integer NOT NULL,
    owner_id text NOT NULL,
    identifier text NOT NULL,
    executor text NOT NULL,
    handler text NOT NULL,
    exclusive boolean DEFAULT false NOT NULL,
    crash_free boolean DEFAULT false NOT NULL,
    declared boolean NOT NULL,
    CONSTRAINT task_kinds_executor_check CHECK ((executor = ANY (ARRAY['system'::text, 'runtime'::text, 'docker'::text])))
);

CREATE TABLE spotter_private.task_logs (
    task_id bigint NOT NULL,
    line bigint NOT NULL,
    entry jsonb NOT NULL
);

CREATE VIEW spotter.tasks AS
 SELECT task.id,
    kind.owner_id,
    kind.identifier AS task_identifier,
    task.status,
    task.data,
    task.invocation,
    task.attempts,
    task.result,
    task.error,
    task.progress,
    (COALESCE(task.history, '[]'::jsonb) || spotter_private.attempt_log(task.attempts, task.started_at, task.finished_at,
        CASE task.status
            WHEN 'succeeded'::text THEN 'success'::text
            WHEN 'failed'::text THEN 'error'::text
            ELSE NULL::text
        END, task.error)) AS system_log,
    ( SELECT COALESCE(jsonb_agg(log.entry ORDER BY log.line), '[]'::jsonb) AS "coalesce"
           FROM spotter_private.task_logs log
          WHERE (log.task_id = task.id)) AS task_log,
    (task.targets ->> 'userId'::text) AS target_user_id,
    (task.targets ->> 'folderId'::text) AS target_location_folder_id,
    (task.targets ->> 'objectKey'::text) AS target_location_object_key,
    task.created_at,
    task.run_at,
    task.started_at,
    task.finished_at,
    COALESCE(task.setbacks, 0) AS setbacks
   FROM (( SELECT queue.id,
            queue.kind_id,
                CASE
                    WHEN (queue.lease_id IS NULL) THEN 'queued'::text
                    ELSE 'running'::text
                END AS status,
            queue.data,
            queue.invocation,
            queue.attempts,
            NULL::jsonb AS result,
            queue.setback_error AS error,
            queue.progress,
            queue.history,
            queue.targets,
            queue.created_at,
            queue.run_at,
            queue.started_at,
            NULL::timestamp with time zone AS finished_at,
            queue.setbacks
           FROM spotter_private.queue
        UNION ALL
         SELECT finished_tasks.id,
            finished_tasks.kind_id,
            finished_tasks.status,
            finished_tasks.data,
            finished_tasks.invocation,
            finished_tasks.attempts,
            finished_tasks.result,
            finished_tasks.error,
            finished_tasks.progress,
            finished_tasks.history,
            finished_tasks.targets,
            finished_tasks.created_at,
            NULL::timestamp with time zone AS run_at,
            finished_tasks.started_at,
            finished_tasks.finished_at,
            finished_tasks.setbacks
           FROM spotter_private.finished_tasks) task
     LEFT JOIN spotter_private.task_kinds kind ON ((task.kind_id = kind.id)));

CREATE VIEW spotter.types AS
 SELECT "*VALUES*".column1 AS type,
    "*VALUES*".column2 AS swept,
    "*VALUES*".column3 AS raised_by
   FROM (VALUES ('INACTIVE'::text,true,'sweep'::text), ('NO_WORKOUT'::text,true,'sweep'::text), ('PLAN_EXPIRING'::text,true,'sweep'::text), ('TRAINING_PLAN_STALE'::text,true,'sweep'::text), ('NUTRITION_PLAN_STALE'::text,true,'sweep'::text), ('TECHNIQUE_VIDEO'::text,true,'sweep'::text), ('MILESTONE'::text,true,'sweep'::text), ('CALORIE_UNDER'::text,true,'sweep'::text), ('CALORIE_OVER'::text,true,'sweep'::text), ('AEROBIC_MISSED'::text,true,'sweep'::text), ('PLAN_EXPIRED'::text,true,'sweep'::text), ('TRAINING_DROPPED'::text,true,'sweep'::text), ('NEW_CLIENT_IN_PLAN'::text,true,'sweep'::text), ('FORM_FILLED'::text,false,'form_filled'::text), ('FORM_RATING_BELOW'::text,false,'form_filled'::text), ('FORM_FEEDBACK_SENT'::text,false,'form_feedback_sent'::text), ('FORM_SENT'::text,false,'form_sent'::text), ('SUBSCRIPTION_ASSIGNED'::text,false,'subscription_assigned'::text), ('MANUAL'::text,false,'add_item'::text)) "*VALUES*";

CREATE TABLE spotter_private.users (
    id text NOT NULL,
    email text,
    email_verified boolean NOT NULL,
    email_notifications boolean NOT NULL,
    created_at timestamp with time zone NOT NULL
);

CREATE VIEW spotter.users AS
 SELECT users.id,
    users.email,
    users.email_verified,
    users.email_notifications,
    users.created_at
   FROM spotter_private.users;

CREATE TABLE spotter_private.absences (
    returned_at timestamp with time zone,
    missing_since timestamp with time zone,
    away boolean DEFAULT false NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL
);

CREATE TABLE spotter_private.apps (
    slug text NOT NULL,
    manifest jsonb NOT NULL,
    subscriptions text[] NOT NULL,
    enabled boolean DEFAULT true NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL,
    paused boolean DEFAULT false NOT NULL
);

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
    cooldown_days numeric,
    count_empty_days boolean,
    message_old_lapses boolean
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
    cooldown_days numeric,
    count_empty_days boolean
);

CREATE TABLE spotter_private.core_events (
    identifier text NOT NULL,
    only_if_subscribed boolean NOT NULL
);

CREATE TABLE spotter_private.demo_studios (
    studio_id text NOT NULL
);

CREATE TABLE spotter_private.disabled_types (
    type text NOT NULL
);

CREATE TABLE spotter_private.email_tokens (
    token_hash bytea NOT NULL,
    user_id text NOT NULL,
    email text NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE spotter_private.flow_nodes (
    studio_id text NOT NULL,
    flow text NOT NULL,
    node text NOT NULL,
    kind text NOT NULL,
    steps text[] NOT NULL,
    stop text,
    next text,
    otherwise text,
    condition text,
    wait_seconds double precision,
    wait_from_start boolean,
    body text,
    block integer,
    name text,
    assignee_mode text,
    assignee_coach_ids text[],
    of_block boolean DEFAULT false NOT NULL,
    CONSTRAINT flow_nodes_kind_check CHECK ((kind = ANY (ARRAY['start'::text, 'task'::text, 'message'::text, 'wait'::text, 'branch'::text])))
);

CREATE TABLE spotter_private.grants (
    role text NOT NULL,
    level text NOT NULL
);

CREATE TABLE spotter_private.idempotency_keys (
    kind_id integer NOT NULL,
    key text NOT NULL,
    task_id bigint NOT NULL
);

CREATE TABLE spotter_private.installation (
    only_row boolean DEFAULT true NOT NULL,
    version integer NOT NULL,
    routines_hash text NOT NULL,
    override_hash text,
    search_path text,
    CONSTRAINT installation_only_row_check CHECK (only_row)
);

ALTER TABLE spotter_private.item_history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.item_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.item_webhook_on (
    only_row boolean DEFAULT true NOT NULL,
    CONSTRAINT item_webhook_on_only_row_check CHECK (only_row)
);

CREATE TABLE spotter_private.item_webhooks (
    place bigint NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    item_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    send_after timestamp with time zone NOT NULL,
    claimed_until timestamp with time zone,
    claim uuid,
    attempts integer DEFAULT 0 NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    event text NOT NULL,
    note text,
    data jsonb NOT NULL
);

ALTER TABLE spotter_private.item_webhooks ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.item_webhooks_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.items ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.items_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.large_sources (
    name text NOT NULL
);

CREATE TABLE spotter_private.leases (
    id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    worker text NOT NULL,
    exclusive_kind_id integer,
    task_ids bigint[] NOT NULL
);
ALTER TABLE ONLY spotter_private.leases ALTER COLUMN task_ids SET STORAGE EXTERNAL;

ALTER TABLE spotter_private.leases ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME spotter_private.leases_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.message_policies (
    studio_id text NOT NULL,
    settings jsonb NOT NULL
);

ALTER TABLE spotter_private.mutes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.mutes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.notes (
    noted_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    due_at timestamp with time zone DEFAULT statement_timestamp() NOT NULL,
    depth integer DEFAULT 0 NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    event text
)
WITH (vacuum_truncate='false', autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

ALTER TABLE ONLY spotter_private.notes REPLICA IDENTITY FULL;

CREATE TABLE spotter_private.notification_scopes (
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text,
    CONSTRAINT notification_scopes_scope_check CHECK ((scope = ANY (ARRAY['SERVER'::text, 'FOLDER'::text, 'FOLDER_OBJECT'::text])))
);

ALTER TABLE spotter_private.notifications ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.notifications_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.outbox ALTER COLUMN place ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.outbox_place_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.overrides (
    path text NOT NULL,
    text text NOT NULL
);

ALTER TABLE spotter_private.pending_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.pending_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.queue ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME spotter_private.queue_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.route_stops (
    paused_at timestamp with time zone,
    resting_until timestamp with time zone,
    route text NOT NULL,
    CONSTRAINT route_stops_route_check CHECK ((route = ANY (ARRAY['messages'::text, 'items'::text])))
);

CREATE TABLE spotter_private.routines (
    name text NOT NULL,
    hash text NOT NULL
);

ALTER TABLE spotter_private.runs ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.runs_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.scheduler_seen (
    only_row boolean DEFAULT true NOT NULL,
    began_at timestamp with time zone,
    quiet_at timestamp with time zone,
    CONSTRAINT scheduler_seen_only_row_check CHECK (only_row)
);

CREATE TABLE spotter_private.slow_studios (
    studio_id text NOT NULL,
    until timestamp with time zone NOT NULL
);

ALTER TABLE spotter_private.sweeps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.sweeps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

ALTER TABLE spotter_private.task_kinds ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.task_kinds_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.task_updates (
    watcher_id uuid NOT NULL,
    id bigint NOT NULL,
    body jsonb NOT NULL
);

ALTER TABLE spotter_private.task_updates ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.task_updates_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.triggers (
    id bigint NOT NULL,
    owner_id text NOT NULL,
    source text NOT NULL,
    definition jsonb NOT NULL,
    trigger_key text GENERATED ALWAYS AS ((definition ->> 'triggerKey'::text)) STORED,
    event_identifier text GENERATED ALWAYS AS ((definition ->> 'eventIdentifier'::text)) STORED,
    next_bucket timestamp with time zone,
    CONSTRAINT triggers_check CHECK (((next_bucket IS NULL) OR ((definition ->> 'kind'::text) = 'schedule'::text))),
    CONSTRAINT triggers_source_check CHECK ((source = ANY (ARRAY['manifest'::text, 'registered'::text])))
);

ALTER TABLE spotter_private.triggers ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME spotter_private.triggers_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE spotter_private.unfolded_events (
    event_id bigint NOT NULL,
    created_at timestamp with time zone NOT NULL,
    aggregation_key text NOT NULL COLLATE pg_catalog."C",
    emitter_id text NOT NULL,
    event_identifier text NOT NULL,
    scope text NOT NULL,
    folder_id text,
    object_key text,
    target_user_id text
)
WITH (autovacuum_vacuum_scale_factor='0', autovacuum_vacuum_threshold='2000');

ALTER TABLE ONLY spotter_private.unfolded_events REPLICA IDENTITY FULL;

CREATE TABLE spotter_private.versions (
    routines_hash text NOT NULL,
    release text NOT NULL,
    installed_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_private.watchers (
    id uuid NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    owner_id text,
    task_id bigint
);

CREATE TABLE spotter_private.zones (
    name text NOT NULL
);

CREATE TABLE spotter_source.client_coaches (
    studio_id text NOT NULL,
    client_id text NOT NULL,
    coach_id text NOT NULL,
    assigned_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.clients (
    studio_id text NOT NULL,
    id text NOT NULL,
    first_name text NOT NULL,
    last_name text,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    coach_id text,
    timezone text,
    birth_date date,
    last_seen_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    deleted_at timestamp with time zone
);

CREATE TABLE spotter_source.coaches (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    is_owner boolean DEFAULT false NOT NULL,
    active boolean DEFAULT true NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.form_assignments (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    due_at timestamp with time zone
);

CREATE TABLE spotter_source.form_responses (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    form_template_id text NOT NULL,
    answers jsonb DEFAULT '{}'::jsonb NOT NULL,
    submitted_at timestamp with time zone DEFAULT now() NOT NULL,
    feedback_sent_at timestamp with time zone
);

CREATE TABLE spotter_source.form_templates (
    studio_id text NOT NULL,
    id text NOT NULL,
    name text NOT NULL,
    type text NOT NULL,
    fields jsonb DEFAULT '[]'::jsonb NOT NULL
);

CREATE TABLE spotter_source.meal_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    calories numeric,
    consumed_at timestamp with time zone NOT NULL
);

CREATE TABLE spotter_source.programs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    type text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    is_file boolean DEFAULT false NOT NULL,
    daily_kcal numeric[],
    workouts_per_week integer,
    cardio_minutes numeric,
    cardio_per text,
    cardio_by_label jsonb,
    updated_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.studios (
    id text NOT NULL,
    name text NOT NULL,
    timezone text,
    locale text,
    deleted_at timestamp with time zone
);

CREATE TABLE spotter_source.subscriptions (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    plan_id text NOT NULL,
    status text DEFAULT 'ACTIVE'::text NOT NULL,
    starts_at timestamp with time zone DEFAULT now() NOT NULL,
    ends_at timestamp with time zone,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.technique_videos (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    status text DEFAULT 'PENDING'::text NOT NULL,
    url text NOT NULL,
    exercise_id text,
    exercise_name text,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE spotter_source.workout_logs (
    studio_id text NOT NULL,
    id text NOT NULL,
    client_id text NOT NULL,
    label text,
    completed_at timestamp with time zone
);

ALTER TABLE ONLY spotter_private.absences
    ADD CONSTRAINT absences_pkey PRIMARY KEY (studio_id, client_id);

ALTER TABLE ONLY spotter_private.analyses
    ADD CONSTRAINT analyses_pkey PRIMARY KEY (folder_id, object_key);

ALTER TABLE ONLY spotter_private.apps
    ADD CONSTRAINT apps_pkey PRIMARY KEY (slug);

ALTER TABLE ONLY spotter_private.automations
    ADD CONSTRAINT automations_pkey PRIMARY KEY (studio_id, type);

ALTER TABLE ONLY spotter_private.blocks
    ADD CONSTRAINT blocks_pkey PRIMARY KEY (studio_id, type, ordinal);

ALTER TABLE ONLY spotter_private.core_events
    ADD CONSTRAINT core_events_pkey PRIMARY KEY (identifier);

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_pkey PRIMARY KEY (user_id, notification_id);

ALTER TABLE ONLY spotter_private.demo_studios
    ADD CONSTRAINT demo_studios_pkey PRIMARY KEY (studio_id);

ALTER TABLE ONLY spotter_private.disabled_types
    ADD CONSTRAINT disabled_types_pkey PRIMARY KEY (type);

ALTER TABLE ONLY spotter_private.email_tokens
    ADD CONSTRAINT email_tokens_pkey PRIMARY KEY (token_hash);

ALTER TABLE ONLY spotter_private.finished_tasks
    ADD CONSTRAINT finished_tasks_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.flow_nodes
    ADD CONSTRAINT flow_nodes_pkey PRIMARY KEY (studio_id, flow, node);

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_pkey PRIMARY KEY (folder_id, user_id);

ALTER TABLE ONLY spotter_private.folders
    ADD CONSTRAINT folders_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (role, level);

ALTER TABLE ONLY spotter_private.handled_events
    ADD CONSTRAINT handled_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (kind_id, key);

ALTER TABLE ONLY spotter_private.idempotency_keys
    ADD CONSTRAINT idempotency_keys_task_id_key UNIQUE (task_id);

ALTER TABLE ONLY spotter_private.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.item_history
    ADD CONSTRAINT item_history_pkey PRIMARY KEY (studio_id, item_id, id);

ALTER TABLE ONLY spotter_private.item_webhook_on
    ADD CONSTRAINT item_webhook_on_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.item_webhooks
    ADD CONSTRAINT item_webhooks_pkey PRIMARY KEY (studio_id, place);

ALTER TABLE ONLY spotter_private.items
    ADD CONSTRAINT items_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_private.items
    ADD CONSTRAINT items_studio_id_auto_key_key UNIQUE (studio_id, auto_key);

ALTER TABLE spotter_private.items
    ADD CONSTRAINT known_resolution CHECK ((resolution = ANY (ARRAY['recovered'::text, 'passed'::text, 'ineligible'::text, 'deleted'::text]))) NOT VALID;

ALTER TABLE ONLY spotter_private.large_sources
    ADD CONSTRAINT large_sources_pkey PRIMARY KEY (name);

ALTER TABLE ONLY spotter_private.leases
    ADD CONSTRAINT leases_exclusive_kind_id_key UNIQUE (exclusive_kind_id);

ALTER TABLE ONLY spotter_private.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.message_policies
    ADD CONSTRAINT message_policies_pkey PRIMARY KEY (studio_id);

ALTER TABLE ONLY spotter_private.mutes
    ADD CONSTRAINT mutes_pkey PRIMARY KEY (studio_id, client_id, id);

ALTER TABLE ONLY spotter_private.notification_scopes
    ADD CONSTRAINT notification_scopes_pkey PRIMARY KEY (emitter_id, event_identifier);

ALTER TABLE ONLY spotter_private.notifications
    ADD CONSTRAINT notifications_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.objects
    ADD CONSTRAINT objects_pkey PRIMARY KEY (folder_id, object_key);

ALTER TABLE ONLY spotter_private.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (studio_id, place);

ALTER TABLE ONLY spotter_private.overrides
    ADD CONSTRAINT overrides_pkey PRIMARY KEY (path);

ALTER TABLE ONLY spotter_private.pending_events
    ADD CONSTRAINT pending_events_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.queue
    ADD CONSTRAINT queue_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.route_stops
    ADD CONSTRAINT route_stops_pkey PRIMARY KEY (route);

ALTER TABLE ONLY spotter_private.routines
    ADD CONSTRAINT routines_pkey PRIMARY KEY (name);

ALTER TABLE ONLY spotter_private.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_private.runs
    ADD CONSTRAINT runs_studio_id_type_entity_episode_key UNIQUE (studio_id, type, entity, episode);

ALTER TABLE ONLY spotter_private.scheduler_seen
    ADD CONSTRAINT scheduler_seen_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY spotter_private.slow_studios
    ADD CONSTRAINT slow_studios_pkey PRIMARY KEY (studio_id);

ALTER TABLE ONLY spotter_private.sweeps
    ADD CONSTRAINT sweeps_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.task_kinds
    ADD CONSTRAINT task_kinds_owner_id_identifier_key UNIQUE (owner_id, identifier);

ALTER TABLE ONLY spotter_private.task_kinds
    ADD CONSTRAINT task_kinds_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.task_logs
    ADD CONSTRAINT task_logs_pkey PRIMARY KEY (task_id, line);

ALTER TABLE ONLY spotter_private.task_updates
    ADD CONSTRAINT task_updates_pkey PRIMARY KEY (watcher_id, id);

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_owner_id_trigger_key_key UNIQUE (owner_id, trigger_key);

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.versions
    ADD CONSTRAINT versions_pkey PRIMARY KEY (routines_hash);

ALTER TABLE ONLY spotter_private.watchers
    ADD CONSTRAINT watchers_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_private.zones
    ADD CONSTRAINT zones_pkey PRIMARY KEY (name);

ALTER TABLE ONLY spotter_source.client_coaches
    ADD CONSTRAINT client_coaches_pkey PRIMARY KEY (studio_id, client_id, coach_id);

ALTER TABLE ONLY spotter_source.clients
    ADD CONSTRAINT clients_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.coaches
    ADD CONSTRAINT coaches_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_assignments
    ADD CONSTRAINT form_assignments_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_responses
    ADD CONSTRAINT form_responses_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.form_templates
    ADD CONSTRAINT form_templates_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.meal_logs
    ADD CONSTRAINT meal_logs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.programs
    ADD CONSTRAINT programs_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.studios
    ADD CONSTRAINT studios_pkey PRIMARY KEY (id);

ALTER TABLE ONLY spotter_source.subscriptions
    ADD CONSTRAINT subscriptions_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.technique_videos
    ADD CONSTRAINT technique_videos_pkey PRIMARY KEY (studio_id, id);

ALTER TABLE ONLY spotter_source.workout_logs
    ADD CONSTRAINT workout_logs_pkey PRIMARY KEY (studio_id, id);

CREATE INDEX deliveries_notification_id_idx ON spotter_private.deliveries USING btree (notification_id);

CREATE INDEX deliveries_user_id_email_after_idx ON spotter_private.deliveries USING btree (user_id, email_after) WHERE (email_status = 'pending'::text);

CREATE INDEX email_tokens_user_id_idx ON spotter_private.email_tokens USING btree (user_id);

CREATE INDEX finished_tasks_finished_at_idx ON spotter_private.finished_tasks USING btree (finished_at);

CREATE INDEX finished_tasks_id_idx ON spotter_private.finished_tasks USING btree (id) WHERE (status <> 'succeeded'::text);

CREATE INDEX folder_members_user_id_idx ON spotter_private.folder_members USING btree (user_id);

CREATE INDEX handled_events_handled_at_idx ON spotter_private.handled_events USING btree (handled_at);

CREATE INDEX item_webhooks_order ON spotter_private.item_webhooks USING btree (studio_id, item_id, place);

CREATE INDEX item_webhooks_turns ON spotter_private.item_webhooks USING btree (studio_id, send_after, place);

CREATE INDEX items_closed ON spotter_private.items USING btree (studio_id, priority, created_at, id) WHERE (num_nonnulls(resolved_at) = 1);

CREATE INDEX items_episodes ON spotter_private.items USING btree (studio_id, type, entity, block, episode);

CREATE INDEX items_live ON spotter_private.items USING btree (studio_id, type, client_id) WHERE (resolved_at IS NULL);

CREATE INDEX items_of_trainee ON spotter_private.items USING btree (studio_id, client_id, resolved_at) WHERE (resolved_at IS NOT NULL);

CREATE INDEX items_snoozed ON spotter_private.items USING btree (snoozed_until, studio_id) WHERE (snoozed_until IS NOT NULL);

CREATE INDEX notes_due ON spotter_private.notes USING btree (studio_id, due_at);

CREATE INDEX notifications_created_at_idx ON spotter_private.notifications USING btree (created_at);

CREATE INDEX outbox_claimed ON spotter_private.outbox USING btree (studio_id, client_id) WHERE (claim IS NOT NULL);

CREATE INDEX outbox_due ON spotter_private.outbox USING btree (send_after, place) WHERE (finished_at IS NULL);

CREATE INDEX outbox_failed ON spotter_private.outbox USING btree (place) WHERE (status = 'failed'::text);

CREATE INDEX outbox_finished ON spotter_private.outbox USING btree (studio_id, client_id, finished_at) WHERE (finished_at IS NOT NULL);

CREATE INDEX outbox_pending ON spotter_private.outbox USING btree (studio_id, client_id) WHERE (finished_at IS NULL);

CREATE INDEX outbox_recent ON spotter_private.outbox USING btree (studio_id, type, created_at);

CREATE INDEX outbox_replies ON spotter_private.outbox USING btree (studio_id, prompt_until, place) WHERE ((status = 'pending'::text) AND (prompt_until IS NOT NULL));

CREATE INDEX outbox_turns ON spotter_private.outbox USING btree (studio_id, send_after, place) WHERE (status = 'pending'::text);

CREATE INDEX queue_order ON spotter_private.queue USING btree (kind_id, suspect, run_at, id);

CREATE INDEX runs_due ON spotter_private.runs USING btree (due_at) WHERE (due_at IS NOT NULL);

CREATE INDEX runs_live ON spotter_private.runs USING btree (studio_id, type, client_id) WHERE (finished_at IS NULL);

CREATE INDEX runs_of_trainee ON spotter_private.runs USING btree (studio_id, client_id, finished_at) WHERE (finished_at IS NOT NULL);

CREATE INDEX triggers_event_identifier_idx ON spotter_private.triggers USING btree (event_identifier);

CREATE INDEX triggers_next_bucket_idx ON spotter_private.triggers USING btree (next_bucket);

CREATE INDEX coaches_studio_id_idx ON spotter_source.coaches USING btree (studio_id) WHERE is_owner;

CREATE INDEX form_assignments_studio_id_due_at_idx ON spotter_source.form_assignments USING btree (studio_id, due_at) WHERE (status = 'PENDING'::text);

CREATE INDEX form_responses_studio_id_client_id_idx ON spotter_source.form_responses USING btree (studio_id, client_id) WHERE (feedback_sent_at IS NULL);

CREATE INDEX meal_logs_studio_id_client_id_consumed_at_calories_idx ON spotter_source.meal_logs USING btree (studio_id, client_id, consumed_at) INCLUDE (calories);

CREATE INDEX programs_studio_id_client_id_updated_at_id_is_file_daily_kc_idx ON spotter_source.programs USING btree (studio_id, client_id, updated_at DESC, id DESC) INCLUDE (is_file, daily_kcal) WHERE ((status = 'ACTIVE'::text) AND (type = 'NUTRITION'::text));

CREATE INDEX programs_studio_id_client_id_updated_at_id_is_file_workouts_idx ON spotter_source.programs USING btree (studio_id, client_id, updated_at DESC, id DESC) INCLUDE (is_file, workouts_per_week, cardio_minutes, cardio_per, cardio_by_label) WHERE ((status = 'ACTIVE'::text) AND (type = 'TRAINING'::text));

CREATE INDEX subscriptions_studio_id_client_id_ends_at_created_at_idx ON spotter_source.subscriptions USING btree (studio_id, client_id) INCLUDE (ends_at, created_at) WHERE (status = 'ACTIVE'::text);

CREATE INDEX subscriptions_studio_id_client_id_idx ON spotter_source.subscriptions USING btree (studio_id, client_id);

CREATE INDEX technique_videos_studio_id_client_id_idx ON spotter_source.technique_videos USING btree (studio_id, client_id) WHERE (status = 'PENDING'::text);

CREATE INDEX workout_logs_studio_id_client_id_completed_at_label_idx ON spotter_source.workout_logs USING btree (studio_id, client_id, completed_at) INCLUDE (label);

CREATE TRIGGER announce AFTER INSERT ON spotter_private.queue REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_tasks();

CREATE TRIGGER announce_changed AFTER UPDATE ON spotter_private.items REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.record_item_changes();

CREATE TRIGGER announce_new AFTER INSERT ON spotter_private.items REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.announce_new_items();

CREATE TRIGGER collect_for_notifications AFTER INSERT ON spotter_private.handled_events REFERENCING NEW TABLE AS routed FOR EACH STATEMENT EXECUTE FUNCTION spotter_private.collect_for_notifications();

CREATE TRIGGER stamp BEFORE UPDATE ON spotter_private.items FOR EACH ROW WHEN ((((((((((old.status IS DISTINCT FROM new.status) OR (old.snoozed_until IS DISTINCT FROM new.snoozed_until)) OR (old.resolved_by IS DISTINCT FROM new.resolved_by)) OR (old.client_id IS DISTINCT FROM new.client_id)) OR (old.owner_ids IS DISTINCT FROM new.owner_ids)) OR (old.title IS DISTINCT FROM new.title)) OR (old.detail IS DISTINCT FROM new.detail)) OR (old.evidence IS DISTINCT FROM new.evidence)) OR (old.metadata IS DISTINCT FROM new.metadata))) EXECUTE FUNCTION spotter_private.stamp_item();

ALTER TABLE ONLY spotter_private.analyses
    ADD CONSTRAINT analyses_folder_id_object_key_fkey FOREIGN KEY (folder_id, object_key) REFERENCES spotter_private.objects(folder_id, object_key) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_notification_id_fkey FOREIGN KEY (notification_id) REFERENCES spotter_private.notifications(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.deliveries
    ADD CONSTRAINT deliveries_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.email_tokens
    ADD CONSTRAINT email_tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_folder_id_fkey FOREIGN KEY (folder_id) REFERENCES spotter_private.folders(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.folder_members
    ADD CONSTRAINT folder_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES spotter_private.users(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.objects
    ADD CONSTRAINT objects_folder_id_fkey FOREIGN KEY (folder_id) REFERENCES spotter_private.folders(id) ON DELETE CASCADE;

ALTER TABLE ONLY spotter_private.triggers
    ADD CONSTRAINT triggers_owner_id_fkey FOREIGN KEY (owner_id) REFERENCES spotter_private.apps(slug) ON DELETE CASCADE;
