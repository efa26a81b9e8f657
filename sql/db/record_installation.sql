INSERT INTO spotter_private.installation (version, routines_hash)
VALUES ({{ bind.version }}, {{ bind.routines_hash }})
ON CONFLICT (only_row) DO UPDATE
SET version = excluded.version, routines_hash = excluded.routines_hash
