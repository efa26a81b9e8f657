{% macro due_keys(now) %}
-- The aggregation keys that are ready to fold. A key is quiet only up to the oldest event that
-- is not routed yet. Workers look once a second, so 58 s keeps the promise of 60.
SELECT aggregation_key FROM spotter_private.unfolded_events
GROUP BY aggregation_key
HAVING min(created_at) + interval '58 seconds' <= (SELECT coalesce({{ now }}, spotter.now()))
    OR max(created_at) + interval '5 seconds' <= (
        SELECT least(
            coalesce({{ now }}, spotter.now()),
            (SELECT created_at FROM spotter_private.pending_events ORDER BY id LIMIT 1)
        )
    )
{%- endmacro %}

{% macro mail_is_due(now) %}
email_status = 'pending' AND email_after <= (SELECT coalesce({{ now }}, spotter.now()))
{%- endmacro %}
