UPDATE spotter_private.triggers AS trigger SET next_bucket = moved.next_bucket
FROM unnest({{ bind.ids }}::bigint[], {{ bind.buckets }}::timestamptz[]) AS moved (id, next_bucket)
WHERE trigger.id = moved.id
