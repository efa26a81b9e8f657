-- name: next_studio
-- The first studio after the given one that has an item, a run or a message.
SELECT least(
    (SELECT min(studio_id) FROM spotter_private.items WHERE studio_id > {{ bind.after }}),
    (SELECT min(studio_id) FROM spotter_private.runs WHERE studio_id > {{ bind.after }}),
    (SELECT min(studio_id) FROM spotter_private.outbox WHERE studio_id > {{ bind.after }})
)

-- name: erase_old_texts
-- Erases up to `most` of each kind in one studio. Keys, anchors and times stay, so nothing is
-- raised twice. An erased item has its type as its title.
WITH old_items AS (
    UPDATE spotter_private.items SET title = type, detail = NULL, evidence = '{}', metadata = '{}'
    WHERE studio_id = {{ bind.studio_id }} AND id = ANY(ARRAY(
        SELECT old.id FROM spotter_private.items AS old
        WHERE old.studio_id = {{ bind.studio_id }} AND old.resolved_at < {{ bind.before }}::timestamptz
            AND (old.title <> old.type OR old.detail IS NOT NULL OR old.evidence <> '{}' OR old.metadata <> '{}')
        LIMIT {{ bind.most }} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id
),

old_notes AS (
    UPDATE spotter_private.item_history SET note = NULL
    WHERE studio_id = {{ bind.studio_id }} AND item_id = ANY(ARRAY(SELECT id FROM old_items)) AND note IS NOT NULL
),

old_runs AS (
    UPDATE spotter_private.runs SET evidence = '{}', metadata = '{}', note = NULL
    WHERE studio_id = {{ bind.studio_id }} AND id = ANY(ARRAY(
        SELECT old.id FROM spotter_private.runs AS old
        WHERE old.studio_id = {{ bind.studio_id }} AND old.finished_at < {{ bind.before }}::timestamptz
            AND (old.note IS NOT NULL OR old.evidence <> '{}' OR old.metadata <> '{}')
        LIMIT {{ bind.most }} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id
),

old_messages AS (
    UPDATE spotter_private.outbox SET body = '', template = NULL, facts = '{}'
    WHERE studio_id = {{ bind.studio_id }} AND place = ANY(ARRAY(
        SELECT old.place FROM spotter_private.outbox AS old
        WHERE old.studio_id = {{ bind.studio_id }} AND old.finished_at < {{ bind.before }}::timestamptz
            AND (old.body <> '' OR old.template IS NOT NULL)
        LIMIT {{ bind.most }} FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING place
)

SELECT
    (SELECT count(*) FROM old_items) AS items,
    (SELECT count(*) FROM old_runs) AS runs,
    (SELECT count(*) FROM old_messages) AS messages
