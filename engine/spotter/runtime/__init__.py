"""Events, triggers, tasks and workers. It knows nothing about coaching."""
