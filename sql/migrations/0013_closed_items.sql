-- Pages of closed items, in the inbox's order. Raising an item writes nothing to it. No other
-- statement spells the condition this way, so none can choose it whatever the statistics say.
CREATE INDEX items_closed ON spotter_private.items (studio_id, priority, created_at, id)
WHERE num_nonnulls(resolved_at) = 1;
