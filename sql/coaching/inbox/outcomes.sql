{% from 'coaching/fragments/outcomes.sql' import outcome_counts, raised_in_period %}
{% from 'coaching/fragments/past.sql' import live_or_ended %}
-- What has become of the items that each type raised in one studio, in a period.
SELECT
    type,
    {{ outcome_counts() }},
    percentile_cont(0.5) WITHIN GROUP (ORDER BY date_part('epoch', acted.at - created_at)) AS median_seconds_to_action
FROM spotter.inbox AS item,
    -- Only a person snoozes an item, or has a name. A coach may also close one without giving theirs.
    LATERAL (
        SELECT least(min(history.at), CASE WHEN item.resolution = 'coach' THEN item.resolved_at END) AS at
        FROM spotter.item_history AS history
        WHERE history.studio_id = item.studio_id AND history.item_id = item.id
            AND (history.actor IS NOT NULL OR history.change = 'snoozed')
    ) AS acted
WHERE item.studio_id = {{ bind.studio_id }}
    AND {{ live_or_ended('resolved_at', bind.since) }}
    AND {{ raised_in_period('item') }}
GROUP BY type
ORDER BY raised DESC, type ASC
