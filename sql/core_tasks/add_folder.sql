-- Returns no row if the id is taken by another URL that is not to be replaced.
INSERT INTO spotter_private.folders AS folder (id, url, location)
VALUES ({{ bind.id }}, {{ bind.url }}, {{ bind.location }})
ON CONFLICT (id) DO UPDATE SET url = excluded.url, location = excluded.location
WHERE {{ bind.replace }} OR folder.url = excluded.url
RETURNING id
