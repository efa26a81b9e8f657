-- What has become of the items that each trigger raised in the period.
SELECT
    type,
    count(*) AS raised,
    count(*) FILTER (WHERE resolved_by = 'coach') AS closed_by_coaches,
    count(*) FILTER (WHERE resolved_by = 'auto') AS resolved_on_their_own,
    count(*) FILTER (WHERE resolved_by = 'settings') AS closed_by_settings,
    count(*) FILTER (WHERE resolved_by IS NULL) AS still_open
FROM spotter_private.items
WHERE auto_key IS NOT NULL AND NOT imported AND created_at BETWEEN {{ bind.since }} AND {{ bind.until }}
GROUP BY type
ORDER BY raised DESC, type ASC
