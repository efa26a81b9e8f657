INSERT INTO spotter_source.form_responses (studio_id, id, client_id, form_template_id, answers)
SELECT studio_id, 'response1', id, 'check-in', '{"week": 1}'
FROM spotter_source.clients
WHERE studio_id = {{ bind.studio_id }} AND deleted_at IS NULL
ORDER BY last_seen_at DESC
LIMIT 1
RETURNING id
