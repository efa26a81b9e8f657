-- A type with a delay builds the flow for its blocks when its event arrives, so only a studio's
-- own flow is named here.
UPDATE spotter_private.automations SET flow = NULL
WHERE flow IS NOT NULL AND jsonb_typeof(document -> 'flow') IS DISTINCT FROM 'object';

-- The override folder in force. `installation.override_hash` is the hash of these files.
CREATE TABLE spotter_private.overrides (path text PRIMARY KEY, text text NOT NULL);

-- Types that are stopped for the whole platform.
CREATE TABLE spotter_private.disabled_types (type text PRIMARY KEY);

ALTER TABLE spotter_private.automations ADD cooldown_days numeric, ADD count_empty_days boolean;
ALTER TABLE spotter_private.blocks ADD cooldown_days numeric, ADD count_empty_days boolean;

-- An anchor only moves later. `described_anchor` is the one that the evidence describes, if that
-- is known to differ. Null in `updated_at` means that the item has not changed.
ALTER TABLE spotter_private.items
ADD described_anchor timestamptz,
ADD updated_at timestamptz,
ADD resolution text;
ALTER TABLE spotter_private.items
ADD CONSTRAINT known_resolution CHECK (resolution IN ('recovered', 'passed', 'ineligible', 'deleted')) NOT VALID;
ALTER TABLE spotter_private.runs ADD described_anchor timestamptz;

DROP INDEX spotter_private.items_snoozed;
CREATE INDEX items_snoozed ON spotter_private.items (snoozed_until, studio_id) WHERE snoozed_until IS NOT NULL;
CREATE INDEX outbox_pending ON spotter_private.outbox (studio_id, client_id) WHERE finished_at IS NULL;

-- What the sources cannot say. Only a trainee who was once found away or missing has a row.
CREATE TABLE spotter_private.absences (
    returned_at timestamptz,
    missing_since timestamptz,
    away boolean NOT NULL DEFAULT FALSE,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    PRIMARY KEY (studio_id, client_id)
);

-- A mute that has ended stays, since the trainee's clock starts from its end.
CREATE TABLE spotter_private.mutes (
    id bigint GENERATED ALWAYS AS IDENTITY,
    created_at timestamptz NOT NULL,
    until timestamptz,
    messages_only boolean NOT NULL,
    studio_id text NOT NULL,
    client_id text NOT NULL,
    types text[],
    reason text,
    PRIMARY KEY (studio_id, client_id, id)
);

CREATE TABLE spotter_private.item_history (
    id bigint GENERATED ALWAYS AS IDENTITY,
    item_id bigint NOT NULL,
    at timestamptz NOT NULL,
    studio_id text NOT NULL,
    change text NOT NULL CHECK (change IN ('closed', 'reopened', 'snoozed', 'woken', 'reassigned')),
    actor text,
    note text,
    -- Both are null unless the change moved the item. So the first old owners are those that it was raised to.
    old_owner_ids text[],
    new_owner_ids text[],
    PRIMARY KEY (studio_id, item_id, id)
);
