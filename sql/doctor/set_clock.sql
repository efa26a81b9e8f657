SELECT set_config('spotter.now', coalesce({{ bind.now }}::timestamptz::text, ''), TRUE)
