UPDATE spotter_private.quiet_hours
SET starts = coalesce({{ bind.starts }}::time, starts), ends = coalesce({{ bind.ends }}::time, ends)
RETURNING starts, ends
