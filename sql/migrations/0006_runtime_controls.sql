ALTER TABLE spotter_private.task_kinds RENAME COLUMN harmless TO crash_free;
