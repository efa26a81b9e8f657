-- An error is never a reason to cancel: the runs try again later.
WITH {% include 'flows/fragments/runs.sql' %}

UPDATE spotter_private.runs AS run
SET due_at = {{ bind.now }}::timestamptz + interval '5 minutes', note = {{ bind.error }}
FROM listed_runs AS failed
WHERE run.studio_id = failed.studio_id AND run.id = failed.id
