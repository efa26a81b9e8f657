{#
The CTE `listed_runs`: those of the given runs that are still due, locked so that each step is
taken once. The list is JSON, which passes from one statement to the next unread by Python.
#}
listed_runs AS MATERIALIZED (
    SELECT run.*, chosen.answer
    FROM jsonb_to_recordset({{ bind.runs }}::jsonb) AS chosen (studio_id text, id bigint, answer boolean),
        LATERAL (
            SELECT found.* FROM spotter_private.runs AS found
            WHERE found.studio_id = chosen.studio_id AND found.id = chosen.id
            FOR NO KEY UPDATE SKIP LOCKED
        ) AS run
    WHERE coalesce(run.due_at <= {{ bind.now }}::timestamptz, FALSE)
)
