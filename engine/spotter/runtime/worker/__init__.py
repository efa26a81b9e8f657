"""The worker process: it turns events into tasks, claims tasks, runs them and records the end."""
