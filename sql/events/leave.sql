SELECT set_config('lock_timeout', {{ bind.lock_timeout }}, TRUE)
