"""Each rule at its boundaries. A case is one trainee; all of a type's cases share one sweep."""

from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from spotter.db.connection import connect
from tests.support.platform import NOW, Platform, ago, ahead


@dataclass
class Case:
    type: str
    name: str
    matches: bool
    rows: list = field(default_factory=list)
    client: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    studio: dict = field(default_factory=dict)


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def plan(**columns):
    return "subscriptions", columns


def training(**columns):
    return "programs", columns


def diet(*kcal, **columns):
    targets = [None if value is None else Decimal(value) for value in kcal]
    return "programs", {"type": "NUTRITION", "daily_kcal": targets, **columns}


def meal(calories, time="2026-06-09T10:00"):
    return "meal_logs", {"calories": calories and Decimal(calories), "consumed_at": at(time)}


def workout(time, label=None):
    return "workout_logs", {
        "completed_at": at(time) if isinstance(time, str) else time,
        "label": label,
    }


def video(**columns):
    return "technique_videos", columns


def cardio(minutes=100, per="WEEK", weekly=2, **columns):
    return training(cardio_minutes=minutes, cardio_per=per, workouts_per_week=weekly, **columns)


def trained(usual, recent):
    """So many workouts in the 8 weeks that ended a fortnight ago, and so many since."""
    return [workout(ago(30))] * usual + [workout(ago(3))] * recent


AWAY = {"last_seen_at": ago(30)}
ONE_PLAN = {"planIds": ["p1"]}
BANDS = {"thresholdByFrequency": {"low": 10, "medium": 5, "high": 3}}
OLD_PROGRAM = training(updated_at=ago(7))
EMPTY_DAYS = {"countEmptyDays": True}
MONDAY = "2026-06-01T10:00"

CASES = {
    "INACTIVE": [
        ("at the cutoff", True, [], {"last_seen_at": ago(7)}),
        ("just after the cutoff", False, [], {"last_seen_at": ago(7, microseconds=-1)}),
        ("never seen, old", True, [], {"last_seen_at": None, "created_at": ago(7)}),
        ("never seen, new", False, [], {"last_seen_at": None, "created_at": ago(6)}),
        (
            "hours",
            True,
            [],
            {"last_seen_at": ago(2)},
            {"thresholdValue": 48, "thresholdUnit": "HOURS"},
        ),
        (
            "minutes",
            False,
            [],
            {"last_seen_at": ago(minutes=89)},
            {"thresholdValue": 90, "thresholdUnit": "minutes"},
        ),
        ("frozen", False, [], {**AWAY, "status": "FROZEN"}),
        ("empty status", False, [], {**AWAY, "status": ""}),
        ("deleted", False, [], {**AWAY, "deleted_at": NOW}),
        ("deleted studio", False, [], AWAY, {}, {"deleted_at": NOW}),
        ("disabled", False, [], AWAY, {"enabled": False}),
        ("plan starts now", True, [plan(starts_at=NOW)], AWAY, ONE_PLAN),
        ("plan not started", False, [plan(starts_at=ahead(seconds=1))], AWAY, ONE_PLAN),
        ("plan ends now", False, [plan(ends_at=NOW)], AWAY, ONE_PLAN),
        ("plan not active", False, [plan(status="PAUSED")], AWAY, ONE_PLAN),
        ("another plan", False, [plan(plan_id="p2")], AWAY, ONE_PLAN),
        ("seen at minus infinity", True, [], {"last_seen_at": "-infinity"}),
        ("seen at infinity", False, [], {"last_seen_at": "infinity"}),
    ],
    "NO_WORKOUT": [
        ("never", True, [OLD_PROGRAM]),
        ("never, with a new program", False, [training(updated_at=ago(7, seconds=-1))]),
        ("never, a week into a plan", True, [OLD_PROGRAM, plan(starts_at=ago(7))]),
        ("never, with a new plan", False, [OLD_PROGRAM, plan(starts_at=ago(7, seconds=-1))]),
        ("never, with a renewal", True, [OLD_PROGRAM, plan(), plan(starts_at=NOW)]),
        ("never, back for more", False, [OLD_PROGRAM, plan(status="ENDED"), plan(starts_at=NOW)]),
        ("never, in a band", True, [training(workouts_per_week=5, updated_at=ago(3))], {}, BANDS),
        ("once, with a new plan", True, [training(), plan(starts_at=NOW), workout(ago(9))]),
        ("no program", False, [diet(2000)]),
        ("archived program", False, [training(status="ARCHIVED", updated_at=ago(9))]),
        ("at the cutoff", True, [training(), workout(ago(7))]),
        (
            "just after the cutoff",
            False,
            [training(), workout(ago(7, seconds=-1)), workout(ago(20))],
        ),
        ("started but not completed", True, [OLD_PROGRAM, workout(None)]),
        ("new trainee", False, [OLD_PROGRAM], {"created_at": ago(6)}),
        ("low band", False, [training(workouts_per_week=2), workout(ago(9))], {}, BANDS),
        ("medium band from 3", True, [training(workouts_per_week=3), workout(ago(5))], {}, BANDS),
        ("medium band to 4", False, [training(workouts_per_week=4), workout(ago(4))], {}, BANDS),
        ("high band", True, [training(workouts_per_week=5), workout(ago(3))], {}, BANDS),
        ("no frequency", True, [training(), workout(ago(7))], {}, BANDS),
        (
            "band not set",
            False,
            [training(workouts_per_week=1), workout(ago(6))],
            {},
            {"thresholdByFrequency": {"high": 1}},
        ),
        (
            "tie goes to the greatest id",
            True,
            [
                training(id="a", workouts_per_week=1),
                training(id="b", workouts_per_week=5),
                workout(ago(4)),
            ],
            {},
            BANDS,
        ),
    ],
    "PLAN_EXPIRING": [
        ("at the horizon", True, [plan(ends_at=ahead(7))]),
        ("past the horizon", False, [plan(ends_at=ahead(7, seconds=1))]),
        ("ends now", False, [plan(ends_at=NOW)]),
        ("renewed", False, [plan(ends_at=ahead(2)), plan(starts_at=ahead(2), ends_at=ahead(60))]),
        (
            "renewal cancelled",
            True,
            [plan(ends_at=ahead(2)), plan(status="CANCELLED", ends_at=ahead(60))],
        ),
        ("also open-ended", False, [plan(ends_at=ahead(2)), plan()]),
        ("no subscription", False),
    ],
    "TRAINING_PLAN_STALE": [
        ("at the cutoff", True, [training(updated_at=ago(28))]),
        ("just after the cutoff", False, [training(updated_at=ago(28, seconds=-1))]),
        ("a newer program", False, [training(updated_at=ago(90)), training()]),
        ("a newer draft", True, [training(updated_at=ago(90)), training(status="DRAFT")]),
        ("only the diet is old", False, [training(), diet(2000, updated_at=ago(90))]),
    ],
    "NUTRITION_PLAN_STALE": [
        ("at the cutoff", True, [diet(2000, updated_at=ago(28))]),
        ("just after the cutoff", False, [diet(2000, updated_at=ago(28, seconds=-1))]),
        ("no program", False, [training(updated_at=ago(90))]),
    ],
    "TECHNIQUE_VIDEO": [
        ("sent now", True, [video()]),
        ("reviewed", False, [video(status="REVIEWED")]),
        ("frozen trainee", True, [video()], {"status": "FROZEN"}),
        ("deleted trainee", False, [video()], {"deleted_at": NOW}),
        ("plans do not apply", True, [video()], {}, ONE_PLAN),
        ("too recent", False, [video(created_at=ago(1))], {}, {"thresholdValue": 2}),
    ],
    "MILESTONE": [
        ("today", True, [], {"birth_date": date(1990, 6, 10)}),
        ("tomorrow", False, [], {"birth_date": date(1990, 6, 11)}),
        (
            "still yesterday there",
            True,
            [],
            {"birth_date": date(1990, 6, 9), "timezone": "Pacific/Honolulu"},
        ),
        (
            "the studio's zone",
            False,
            [],
            {"birth_date": date(1990, 6, 10)},
            {},
            {"timezone": "Pacific/Honolulu"},
        ),
        ("a new zone name", True, [], {"birth_date": date(1990, 6, 10), "timezone": "Europe/Kyiv"}),
        (
            "an old zone name",
            True,
            [],
            {"birth_date": date(1990, 6, 10), "timezone": "Asia/Calcutta"},
        ),
        (
            "no such zone",
            True,
            [],
            {"birth_date": date(1990, 6, 9), "timezone": "Mars/Phobos"},
            {},
            {"timezone": "Pacific/Honolulu"},
        ),
        ("no zone at all", True, [], {"birth_date": date(1990, 6, 10)}, {}, {"timezone": "Foo11"}),
        ("no birth date", False),
        ("born at infinity", False, [], {"birth_date": "infinity"}),
    ],
    "CALORIE_UNDER": [
        ("exactly 20%", True, [diet(2000), meal(1000), meal(600)]),
        ("19.9995%", False, [diet(2000), meal("1600.01")]),
        ("no logs", False, [diet(2000)]),
        ("no logs, counted", True, [diet(2000)], {}, EMPTY_DAYS),
        ("joined as the day began", True, [diet(9), meal(1)], {"created_at": ago(hours=36)}),
        ("joined within the day", False, [diet(9), meal(1)], {"created_at": ago(hours=35)}),
        ("a file", False, [diet(2000, is_file=True), meal(1)], {}, EMPTY_DAYS),
        ("no target", False, [diet(0), meal(1)]),
        ("Tuesday's target", True, [diet(1, 1, 2000, 1, 1, 1, 1), meal(1000)]),
        ("no target on Tuesday", False, [diet(9, 9, None, 9, 9, 9, 9), meal(1)]),
        ("three targets", False, [diet(2000, 2000, 2000), meal(1)]),
        ("a NaN target", False, [diet("NaN"), meal(1)]),
        ("first moment of the day", False, [diet(2000), meal(1), meal(2000, "2026-06-08T21:00")]),
        ("the day before", True, [diet(2000), meal(1), meal(2000, "2026-06-08T20:59:59")]),
        ("first moment of today", True, [diet(2000), meal(1), meal(2000, "2026-06-09T21:00")]),
        (
            "UTC+3 is not a zone",
            False,
            [diet(2000), meal(1), meal(2000, "2026-06-08T22:00")],
            {"timezone": "UTC+3"},
        ),
        (
            "CET keeps summer time",
            False,
            [diet(2000), meal(1), meal(2000, "2026-06-08T22:30")],
            {"timezone": "CET"},
        ),
    ],
    "CALORIE_OVER": [
        ("exactly 20%", True, [diet(2000), meal(2400), meal(None)]),
        ("just under 20%", False, [diet(2000), meal("2399.99")]),
        ("no logs", False, [diet(2000)]),
        ("NaN and infinite meals", False, [diet(2000), meal("NaN"), meal("Infinity")]),
        ("its own threshold", True, [diet(2000), meal(2010)], {}, {"thresholdValue": 0.5}),
    ],
    "AEROBIC_MISSED": [
        ("half done", True, [cardio(), workout(MONDAY)]),
        ("all done", False, [cardio(), workout(MONDAY), workout(MONDAY)]),
        ("exactly 30% short", True, [cardio(cardio_by_label={"A": 70}), workout(MONDAY, "A")]),
        ("29% short", False, [cardio(cardio_by_label={"A": 71}), workout(MONDAY, "A")]),
        (
            "a label worth 0",
            True,
            [cardio(weekly=1, cardio_by_label={"A": 0}), workout(MONDAY, "A")],
        ),
        (
            "an unknown label",
            False,
            [cardio(weekly=1, cardio_by_label={"A": 0}), workout(MONDAY, "B")],
        ),
        (
            "labels that are not numbers",
            False,
            [cardio(weekly=1, cardio_by_label={"A": "x"}), workout(MONDAY, "A")],
        ),
        (
            "labels that are a list",
            False,
            [cardio(weekly=1, cardio_by_label=["A"]), workout(MONDAY, "A")],
        ),
        (
            "a goal for each workout",
            True,
            [cardio(20, "WORKOUT", 3, cardio_by_label={"A": 40}), workout(MONDAY, "A")],
        ),
        (
            "sixths are not rounded",
            True,
            [cardio(weekly=6), *[workout(MONDAY)] * 3],
            {},
            {"thresholdValue": 50},
        ),
        ("from Sunday's first moment", False, [cardio(weekly=1), workout("2026-05-30T21:00")]),
        ("to Saturday's last", False, [cardio(weekly=1), workout("2026-06-06T20:59:59")]),
        (
            "either side of the week",
            True,
            [cardio(weekly=1), workout("2026-05-30T20:59:59"), workout("2026-06-06T21:00")],
        ),
        ("no goal", False, [cardio(0)]),
        ("a file", False, [cardio(is_file=True)]),
    ],
    "PLAN_EXPIRED": [
        ("ends now", True, [plan(ends_at=NOW)]),
        ("about to end", False, [plan(ends_at=ahead(seconds=1))]),
        ("at the cutoff", True, [plan(status="ENDED", ends_at=ago(14)), plan(ends_at=ago(90))]),
        ("before the cutoff", False, [plan(ends_at=ago(14, seconds=1))]),
        ("renewed", False, [plan(ends_at=ago(2)), plan(starts_at=ahead(2), ends_at=ahead(60))]),
        ("also open-ended", False, [plan(ends_at=ago(2)), plan()]),
        ("an open-ended one cancelled", True, [plan(ends_at=ago(2)), plan(status="CANCELLED")]),
        ("one paused", False, [plan(ends_at=ago(2)), plan(status="PAUSED", ends_at=ahead(9))]),
        ("a listed plan", True, [plan(ends_at=ago(2))], {}, ONE_PLAN),
        ("an unlisted plan", False, [plan(plan_id="p2", ends_at=ago(2))], {}, ONE_PLAN),
        ("frozen", False, [plan(ends_at=ago(2))], {"status": "FROZEN"}),
        ("no subscription", False),
    ],
    "TRAINING_DROPPED": [
        ("exactly half", True, trained(16, 2)),
        ("just over half", False, trained(15, 2)),
        ("from once a week", True, trained(8, 0)),
        ("from less than that", False, trained(7, 0)),
        ("no drop at all", False, trained(8, 2), {}, {"thresholdValue": 0.1}),
        ("a fortnight ago is usual", True, [*trained(7, 0), workout(ago(14))]),
        ("just after is recent", False, [*trained(7, 0), workout(ago(14, seconds=-1))]),
        ("ten weeks ago is too old", False, [*trained(7, 0), workout(ago(70))]),
        ("ten weeks since joining", True, trained(8, 0), {"created_at": ago(70)}),
        ("not quite", False, trained(8, 0), {"created_at": ago(70, seconds=-1)}),
        ("never trained", False),
    ],
    "NEW_CLIENT_IN_PLAN": [
        ("just after the cutoff", True, [plan(created_at=ago(3, seconds=-1))]),
        ("at the cutoff", False, [plan(created_at=ago(3))]),
        ("not started yet", True, [plan(created_at=NOW, starts_at=ahead(9))], {}, ONE_PLAN),
        ("a renewal", False, [plan(status="ENDED"), plan(created_at=NOW)]),
        ("a second plan", True, [plan(), plan(plan_id="p2", created_at=NOW)]),
        ("an unlisted plan", False, [plan(), plan(plan_id="p2", created_at=NOW)], {}, ONE_PLAN),
        (
            "the first was cancelled",
            False,
            [plan(status="CANCELLED", created_at=ago(1)), plan(created_at=NOW)],
        ),
    ],
}
ALL = {f"{type} {case[0]}": Case(type, *case) for type, cases in CASES.items() for case in cases}


@pytest.fixture(scope="module", params=["in batches", "one trainee at a time"])
def raised(request, new_database):
    """Every case in a studio of its own, all with the same ids."""
    with new_database() as dsn, connect(dsn) as conn:
        platform = Platform(conn, dsn)
        for studio, case in ALL.items():
            platform.studio(studio, **case.studio)
            platform.add("clients", "c1", studio_id=studio, **case.client)
            for table, columns in case.rows:
                platform.add(table, studio_id=studio, **columns)
        platform.spotter.save_automations(
            conn,
            [
                {"studioId": studio, "type": case.type, **case.settings}
                for studio, case in ALL.items()
            ],
        )
        platform.sweep(client_id=None if request.param == "in batches" else "c1")
        return {(item["studio_id"], item["type"]) for item in platform.items()}


@pytest.mark.parametrize("name", ALL)
def test_rule(raised, name):
    assert ((name, ALL[name].type) in raised) == ALL[name].matches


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
    for table, columns in [diet(1000), meal(700, first), meal(700, last)]:
        platform.add(table, **columns)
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
    for table, columns in trained(16, 2):
        platform.add(table, **columns)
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
