-- A studio's policy holds only the fields that it sets. The studio '' is the platform.
CREATE TABLE spotter_private.message_policies (studio_id text PRIMARY KEY, settings jsonb NOT NULL);

INSERT INTO spotter_private.message_policies (studio_id, settings)
SELECT '', jsonb_build_object('quietHours', jsonb_build_object('from', left(starts::text, 5), 'until', left(ends::text, 5)))
FROM spotter_private.quiet_hours
WHERE (starts, ends) <> ('21:00', '08:00');

DROP TABLE spotter_private.quiet_hours;

ALTER TABLE spotter_private.automations ADD message_old_lapses boolean;

-- A type with a delay runs its blocks as a flow, but their messages are still a block's.
ALTER TABLE spotter_private.flow_nodes ADD of_block boolean NOT NULL DEFAULT FALSE;

ALTER TABLE spotter_private.runs
-- When its latest message could first be sent.
ADD message_slot timestamptz,
-- When its next step fell due, if `due_at` no longer says.
ADD fell_due_at timestamptz,
ADD old_news boolean NOT NULL DEFAULT FALSE;

ALTER TABLE spotter_private.outbox
-- It is worded from its block's settings when it is due.
ADD of_block boolean NOT NULL DEFAULT FALSE,
-- Its run has written a message before it.
ADD follows boolean NOT NULL DEFAULT FALSE,
-- An event function's call started it, and no wait has come between.
ADD from_call boolean NOT NULL DEFAULT FALSE,
-- The body before its placeholders were filled, and the metadata and evidence that filled them.
ADD template text,
ADD facts jsonb NOT NULL DEFAULT '{}';

CREATE INDEX outbox_finished ON spotter_private.outbox (studio_id, client_id, finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX outbox_recent ON spotter_private.outbox (studio_id, type, created_at);

UPDATE spotter_private.flow_nodes AS node SET of_block = TRUE
WHERE node.kind = 'message' AND node.node = 'm' || node.block AND (node.studio_id, node.flow) IN (
    SELECT run.studio_id, run.flow FROM spotter_private.runs AS run
    INNER JOIN spotter_private.automations AS saved USING (studio_id, type)
    WHERE saved.flow IS NULL AND run.prompt_until IS NOT NULL
);

UPDATE spotter_private.runs AS run SET message_slot = written.slot
FROM (
    SELECT studio_id, type, entity, episode, max(expires_at) - interval '48 hours' AS slot
    FROM spotter_private.outbox GROUP BY studio_id, type, entity, episode
) AS written
WHERE run.status <> 'completed'
    AND (run.studio_id, run.type, run.entity, run.episode) = (written.studio_id, written.type, written.entity, written.episode);

UPDATE spotter_private.outbox AS message
SET of_block = run.id IS NULL OR EXISTS (
        SELECT FROM spotter_private.flow_nodes AS node WHERE node.studio_id = run.studio_id AND node.flow = run.flow AND node.of_block
    ),
    follows = run.id IS NOT NULL AND own.turn > 1,
    from_call = own.prompt_until IS NOT NULL AND (run.id IS NULL OR own.created_at <= own.prompt_until),
    prompt_until = CASE WHEN own.type IN ('FORM_FILLED', 'FORM_RATING_BELOW') THEN own.prompt_until END,
    facts = coalesce(run.metadata || run.evidence, (
        SELECT item.metadata || item.evidence FROM spotter_private.items AS item
        WHERE (item.studio_id, item.type, item.entity, item.block, item.episode)
            = (own.studio_id, own.type, own.entity, own.block, own.episode)
        LIMIT 1
    ), '{}')
FROM (
    SELECT *, row_number() OVER (PARTITION BY studio_id, type, entity, block, episode ORDER BY place) AS turn
    FROM spotter_private.outbox
) AS own
LEFT JOIN spotter_private.runs AS run USING (studio_id, type, entity, episode)
WHERE (own.status = 'pending' OR (own.status <> 'sent' AND own.attempts > 0))
    AND (message.studio_id, message.place) = (own.studio_id, own.place)
    AND (run.flow IS NOT NULL OR run.id IS NULL);

-- A doubled brace now stands for one. A stored body that has any is respelled to read as it did.
CREATE FUNCTION spotter_private.respelled(body text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN coalesce((
    SELECT string_agg(CASE WHEN piece[1] IN ('{', '}') THEN piece[1] || piece[1] ELSE piece[1] END, '' ORDER BY place)
    FROM regexp_matches(body, '[{][^{}]+[}]|[^{}]+|.', 'g') WITH ORDINALITY AS pieces (piece, place)
    WHERE body ~ '[{][{]|[}][}]' AND 2 * length(body) - length(translate(body, '{}', '')) <= 4000
), body);

CREATE FUNCTION spotter_private.respelled_in(document jsonb) RETURNS jsonb
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN coalesce(CASE jsonb_typeof(document)
        WHEN 'array' THEN (
            SELECT jsonb_agg(spotter_private.respelled_in(value) ORDER BY ordinality)
            FROM jsonb_array_elements(document) WITH ORDINALITY
        )
        WHEN 'object' THEN (
            SELECT jsonb_object_agg(key, CASE
                WHEN key IN ('notifyBody', 'body') THEN to_jsonb(spotter_private.respelled(value #>> '{}'))
                ELSE spotter_private.respelled_in(value)
            END)
            FROM jsonb_each(document)
        )
    END, document);
END $$;

UPDATE spotter_private.automations
SET notify_body = spotter_private.respelled(notify_body), document = spotter_private.respelled_in(document)
WHERE document <> spotter_private.respelled_in(document);
UPDATE spotter_private.blocks SET notify_body = spotter_private.respelled(notify_body)
WHERE notify_body <> spotter_private.respelled(notify_body);
UPDATE spotter_private.flow_nodes SET body = spotter_private.respelled(body)
WHERE body <> spotter_private.respelled(body);

DROP FUNCTION spotter_private.respelled_in, spotter_private.respelled;
