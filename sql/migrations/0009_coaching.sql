-- A type with a delay builds the flow for its blocks when its event arrives, so only a studio's
-- own flow is named here.
UPDATE spotter_private.automations SET flow = NULL
WHERE flow IS NOT NULL AND jsonb_typeof(document -> 'flow') IS DISTINCT FROM 'object';
