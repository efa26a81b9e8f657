import signal

from testbed.processes import eventually

SWEEPS = """SELECT status, invocation FROM spotter.tasks
    WHERE task_identifier = 'sweep' AND invocation ->> 'kind' = %s"""


def test_two_schedulers_sweep_at_start_and_once_for_each_hour(platform, cli):
    platform.crowd(1)
    schedulers = [cli.start("run"), cli.start("run")]
    eventually(lambda: platform.rows(SWEEPS + " AND status = 'succeeded'", "system_action"))
    assert platform.open_keys() == ["INACTIVE:c1"]

    with platform.conn.transaction():
        platform.conn.execute(
            "UPDATE spotter_private.triggers SET next_bucket = next_bucket - interval '3 hours'"
        )
        earlier = len(platform.rows(SWEEPS, "schedule"))  # A real hour may just have begun.
    eventually(lambda: platform.rows(SWEEPS + " AND status = 'succeeded'", "schedule"))
    assert "add --dry-run, or --force" in cli("sweep", "--now", "2030-01-01", code=1).stderr
    assert "add --force" in cli("worker", "--drain", "--now", "2030-01-01", code=1).stderr
    cli("sweep", "--now", "2030-01-01", "--dry-run")
    for scheduler in schedulers:
        scheduler.send_signal(signal.SIGTERM)
    assert [scheduler.wait() for scheduler in schedulers] == [0, 0]
    contexts = [task["invocation"]["invokeContext"] for task in platform.rows(SWEEPS, "schedule")]
    assert {context["triggerKey"] for context in contexts} == {"task-generator-hourly"}
    assert len({context["timestampBucket"] for context in contexts}) >= len(contexts) - earlier
