-- Declares exactly these kinds of task for the app.
WITH given AS (
    SELECT * FROM jsonb_to_recordset({{ bind.kinds }}::jsonb)
        AS kind (identifier text, executor text, handler text, exclusive boolean, harmless boolean)
),

dropped AS (
    UPDATE spotter_private.task_kinds SET declared = FALSE
    WHERE owner_id = {{ bind.slug }} AND identifier NOT IN (SELECT identifier FROM given)
)

INSERT INTO spotter_private.task_kinds (owner_id, identifier, executor, handler, exclusive, harmless, declared)
SELECT {{ bind.slug }}, identifier, executor, handler, exclusive, harmless, TRUE FROM given
ON CONFLICT (owner_id, identifier) DO UPDATE
SET executor = excluded.executor, handler = excluded.handler, exclusive = excluded.exclusive,
    harmless = excluded.harmless, declared = TRUE
