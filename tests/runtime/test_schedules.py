from datetime import datetime

import pytest

from spotter import InvalidInput, Spotter
from spotter.runtime.schedules import latest_bucket, next_bucket
from testbed.processes import eventually

at = datetime.fromisoformat


def cron(expression, timezone="UTC"):
    return {"kind": "cron", "expression": expression, "timezone": timezone}


def schedule(config, **more):
    return {
        "kind": "schedule",
        "triggerKey": "k",
        "config": config,
        "taskIdentifier": "job",
        **more,
    }


CASES = {
    "a skipped time runs right after the gap": (
        cron("30 2 * * *", "Asia/Jerusalem"),
        ["2026-03-26T12:00+02:00", "2026-03-27T00:00Z", "2026-03-27T23:30Z"],
    ),
    "a repeated time runs once": (
        cron("30 1 * * *", "America/New_York"),
        ["2026-10-31T12:00-04:00", "2026-11-01T05:30Z", "2026-11-02T06:30Z"],
    ),
    "from inside the repeated hour": (
        cron("30 1 * * *", "America/New_York"),
        ["2026-11-01T06:10Z", "2026-11-02T06:30Z"],
    ),
    "an hourly cron runs in both passes": (
        cron("0 * * * *", "America/New_York"),
        ["2026-11-01T04:30Z", "2026-11-01T05:00Z", "2026-11-01T06:00Z", "2026-11-01T07:00Z"],
    ),
    "day of month or day of week": (
        cron("0 0 13 * 5"),
        [f"2026-01-{day:02}T00:00Z" for day in (1, 2, 9, 13, 16)],
    ),
    "intervals count from the epoch": (
        {"kind": "interval", "interval": 7, "unit": "days"},
        ["2026-01-02T10:00Z", "2026-01-08T00:00Z", "2026-01-15T00:00Z"],
    ),
}


@pytest.mark.parametrize(("config", "times"), CASES.values(), ids=CASES)
def test_buckets(config, times):
    moments = [*map(at, times)]
    assert [next_bucket(config, moment) for moment in moments[:-1]] == moments[1:]
    assert latest_bucket(config, moments[1], moments[-1].replace(second=59)) == moments[-1]


def test_a_cron_that_never_fires_is_refused_on_save(make_app):
    with pytest.raises(InvalidInput, match=r"config\.expression"):
        make_app({"triggers": [schedule(cron("0 0 30 2 *"))]}, job="pass")


def test_after_downtime_two_schedulers_run_only_the_latest_bucket(make_app, work, set_clock):
    set_clock("2026-05-04T09:30Z")
    app = make_app({"triggers": [schedule(cron("0 * * * *"))]}, job="pass")
    work.drain(app, schedules=True)
    set_clock("2026-05-04T14:20Z")
    work.drain(app)
    assert app.tasks() == []  # Not before its first bucket, and never by a plain worker.

    for _ in range(2):
        work.start(app, schedules=True)
    eventually(lambda: app.tasks(status="succeeded"))
    work.drain(app, schedules=True)

    context = {"timestampBucket": "2026-05-04T14:00:00.000Z", "triggerKey": "k"}
    assert [task["invocation"] for task in app.tasks()] == [
        {"kind": "schedule", "invokeContext": {**context, "config": cron("0 * * * *")}}
    ]


def test_a_registered_schedule_honours_its_condition_and_chain(conn, make_app, work, set_clock):
    set_clock("2026-05-04T09:30Z")
    app = make_app(job="pass", after="pass")
    trigger = schedule(
        cron("0 * * * *"),
        condition="invocation.timestampBucket.includes('T11')",
        onComplete=[{"taskIdentifier": "after"}],
    )
    Spotter.register_trigger(conn, "gym", trigger)
    for hour in (10, 11, 12):
        set_clock(f"2026-05-04T{hour}:00Z")
        work.drain(app, schedules=True)
    assert [task["task_identifier"] for task in app.tasks()] == ["job", "after"]
