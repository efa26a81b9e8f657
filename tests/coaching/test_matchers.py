"""The shipped matchers in real sweeps. Their tables of cases are the rule tests in sql/tests."""

import json
from collections import Counter, defaultdict
from datetime import UTC, date, datetime

import pytest

from spotter.coaching.library import Library
from spotter.coaching.transaction import Database
from spotter.db.connection import connect
from spotter.tuning.rule_tests.comparing import expects_match
from spotter.tuning.rule_tests.running import Suite
from tests.support.platform import NOW, ago, ahead

SHIPPED = Library.load(None)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.fixture(scope="module")
def shipped(new_database):
    """The shipped rule tests, and their results."""
    with new_database() as dsn, connect(dsn) as conn:
        suite = Suite.load(Database(conn), None)
        return suite, list(suite.run(Database(conn)))


@pytest.mark.parametrize("type", SHIPPED.types)
def test_each_shipped_matcher_passes_its_rule_tests(shipped, type):
    results = [result for result in shipped[1] if result.type == type]
    assert results and [result for result in results if not result.passed] == []


@pytest.mark.parametrize("client_id", [None, "clients_1"], ids=["in batches", "one trainee"])
def test_a_sweep_of_the_same_rows_raises_what_each_case_expects(shipped, platform, client_id):
    """Every case is a studio of its own, and all have the same ids within it."""
    cases = {
        f"{case.file.trigger.type} {case.name}": case
        for case in shipped[0].cases
        if case.file.trigger in SHIPPED.swept and case.now == NOW
        if client_id is None or [row["id"] for row in case.trainees] == [client_id]
    }
    tables = defaultdict(list)
    for studio, case in cases.items():
        for source, rows in case.rows.items():
            key = "id" if source == "studios" else "studio_id"
            for row in rows:
                own = row | {key: studio if row[key] == "studios_1" else f"beside {studio}"}
                tables[f"spotter_source.{source}"].append(own)
                if returned_at := own.get("resumed_at"):
                    absence = {"client_id": own["id"], "returned_at": returned_at, "away": False}
                    tables["spotter_private.absences"].append(own | absence)
    for table, rows in tables.items():
        insert = f"INSERT INTO {table} SELECT * FROM jsonb_populate_recordset(NULL::{table}, %s)"
        platform.conn.execute(insert, [json.dumps(rows)])
    settings = [case.automation.document() | {"studioId": id} for id, case in cases.items()]
    platform.spotter.save_automations(platform.conn, settings)
    platform.sweep(client_id=client_id)

    raised = Counter((item["studio_id"], item["type"]) for item in platform.items())
    assert len(cases) > 100
    assert {id: raised[id, case.file.trigger.type] for id, case in cases.items()} == {
        id: sum(expects_match(row) for row in case.expect) for id, case in cases.items()
    }


def test_a_leap_day_birthday_falls_on_the_28th_in_common_years(platform):
    platform.add("clients", "c1", birth_date=date(2000, 2, 29))
    days = ["2027-02-28", "2027-03-01", "2028-02-28", "2028-02-29"]
    raised = [platform.sweep(at(f"{day}T09:00")).steps["MILESTONE"].raised for day in days]
    assert raised == [1, 0, 0, 1]
    assert platform.statuses("MILESTONE") == {"MILESTONE:c1": "DONE", "MILESTONE:c1:e2": "OPEN"}


@pytest.mark.parametrize(
    ("zone", "first", "last", "now"),
    [
        ("Asia/Jerusalem", "2026-10-24T21:00", "2026-10-25T21:59", "2026-10-26T09:00"),
        ("America/Havana", "2026-11-01T04:00", "2026-11-02T04:59", "2026-11-02T12:00"),
    ],
)
def test_a_25_hour_day_is_counted_whole(platform, zone, first, last, now):
    platform.add("clients", "c1", timezone=zone)
    platform.add("programs", type="NUTRITION", daily_kcal=[1000])
    for moment in (first, last):
        platform.add("meal_logs", calories=700, consumed_at=at(moment))
    platform.configure("CALORIE_OVER")
    platform.sweep(at(now))
    assert platform.item("CALORIE_OVER:c1")["evidence"]["eatenKcal"] == 1400


def test_items_carry_texts_evidence_and_metadata(platform):
    platform.studio("s2", locale=None)
    platform.add("clients", "c1", last_seen_at=ago(9))
    platform.add("clients", "c2", studio_id="s2", last_seen_at=ago(9))
    platform.add("technique_videos", "v1", exercise_name="100% {sentOn} %s")
    platform.add("programs", "p1", updated_at=ago(40))
    platform.sweep()

    english, hebrew = platform.item("INACTIVE:c1"), platform.item("INACTIVE:c2")
    assert (english["title"], english["detail"]) == (
        "Inactive trainee",
        "Has not opened the app since June 1, 2026.",
    )
    assert (english["priority"], english["source"], english["evidence"]["days"]) == (1, "auto", 9)
    assert hebrew["title"] == "אין פעילות באפליקציה"
    assert platform.item("TRAINING_PLAN_STALE:c1")["metadata"] == {"programId": "p1"}
    sent = platform.item("TECHNIQUE_VIDEO:v1")
    assert sent["detail"] == "Sent on June 10, 2026. 100% {sentOn} %s"
    assert sent["metadata"].keys() == {"videoId", "videoUrl", "exerciseName"}


def test_an_expired_plan_is_recovered_only_by_a_renewal(platform):
    for client in ("renews", "drifts"):
        platform.add("clients", client)
        platform.add("subscriptions", f"of {client}", client_id=client, ends_at=ago(2))
    platform.configure("PLAN_EXPIRED")
    platform.sweep()
    item = platform.item("PLAN_EXPIRED:renews")
    assert item["detail"] == "The plan ended on June 8, 2026."
    assert item["metadata"] == {"subscriptionId": "of renews", "planId": "p1"}

    platform.add("subscriptions", client_id="renews")
    platform.change("subscriptions", "of drifts", ends_at=ago(1))
    platform.sweep(ahead(14))
    resolutions = {item["client_id"]: item["resolution"] for item in platform.items("PLAN_EXPIRED")}
    assert resolutions == {"renews": "recovered", "drifts": "passed"}


@pytest.fixture
def dropped(platform):
    """A trainee who has gone from twice a week to once, and has the item."""
    platform.add("clients", "c1")
    for moment in [ago(30)] * 16 + [ago(3)] * 2:
        platform.add("workout_logs", completed_at=moment)
    platform.configure("TRAINING_DROPPED")
    platform.sweep()
    return platform


@pytest.mark.parametrize(
    ("workouts", "now", "resolution"),
    [
        ([ahead(8)], ahead(8), "recovered"),
        ([ahead(5), ahead(6)], ahead(8), "recovered"),
        ([], ahead(45), "passed"),
    ],
)
def test_dropped_training_is_recovered_only_by_training(dropped, workouts, now, resolution):
    for moment in workouts:
        dropped.add("workout_logs", completed_at=moment)
    dropped.sweep(now)
    assert dropped.item("TRAINING_DROPPED:c1")["resolution"] == resolution


def test_dropped_training_is_raised_again_only_after_four_weeks(dropped):
    detail = dropped.item("TRAINING_DROPPED:c1")["detail"]
    assert detail == "Workouts a week fell from 2 to 1 in the last two weeks."
    dropped.act("close", "TRAINING_DROPPED:c1")
    raised = [dropped.sweep(ahead(days)).steps["TRAINING_DROPPED"].raised for days in (27, 28)]
    assert raised == [0, 1]


def test_the_parked_type_runs_once_an_override_names_it(platform, tmp_path):
    platform.add("clients", "c1")
    platform.add("form_responses", "old", submitted_at=ago(hours=48))
    platform.add("form_responses", "new", submitted_at=ago(hours=47))
    platform.add("form_responses", "answered", submitted_at=ago(9), feedback_sent_at=NOW)
    assert platform.sweep().total.raised == 0

    platform.override(tmp_path, catalogue="[FORM_FILLED_OVERDUE]\nenabled = true")
    platform.sweep()
    platform.change("form_responses", "old", feedback_sent_at=NOW)
    platform.sweep()
    assert platform.statuses() == {"FORM_FILLED_OVERDUE:old": "OPEN"}
