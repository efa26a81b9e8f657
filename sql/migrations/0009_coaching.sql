-- A type with a delay builds the flow for its blocks when its event arrives, so only a studio's
-- own flow is named here.
UPDATE spotter_private.automations SET flow = NULL
WHERE flow IS NOT NULL AND jsonb_typeof(document -> 'flow') IS DISTINCT FROM 'object';

-- The override folder in force. `installation.override_hash` is the hash of these files.
CREATE TABLE spotter_private.overrides (path text PRIMARY KEY, text text NOT NULL);

-- Types that are stopped for the whole platform.
CREATE TABLE spotter_private.disabled_types (type text PRIMARY KEY);
