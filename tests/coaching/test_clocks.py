"""When a trainee's clock starts: at their sign-up, their return, or the end of their mute."""

import shutil
from pathlib import Path

import pytest

from tests.support.platform import NOW, ago, ahead

RELEASED_FACTS = Path(__file__).parents[1] / "upgrade" / "released" / "overrides" / "facts"
LAPSES = ["INACTIVE", "NO_WORKOUT"]
DATED = ["AEROBIC_MISSED", "CALORIE_OVER", "CALORIE_UNDER"]


def reason(platform, type, now=NOW):
    platform.set_clock(now)
    (verdict,) = platform.spotter.why(platform.conn, "s1", "c1", type=type)
    return verdict["reason"]


def freeze(platform, start, end):
    for status, moment in (("FROZEN", start), ("ACTIVE", end)):
        platform.change("clients", "c1", status=status)
        platform.sweep(moment)


def mute(platform, start, end):
    platform.set_clock(start)
    platform.conn.execute("SELECT spotter.mute_client('s1', 'c1', %s)", [end])
    platform.sweep(end)


def open_types(platform, now, among):
    platform.sweep(now)
    types = {item["type"] for item in platform.items() if item["status"] == "OPEN"}
    return sorted(types & {*among})


def both_programs(platform):
    platform.add("programs", cardio_minutes=100, cardio_per="WEEK")
    platform.add("programs", type="NUTRITION", daily_kcal=[2000])
    platform.configure("AEROBIC_MISSED")
    platform.configure("CALORIE_OVER")
    platform.configure("CALORIE_UNDER", countEmptyDays=True)


@pytest.mark.parametrize("pause", [freeze, mute])
def test_a_lapse_is_measured_from_a_return(platform, pause):
    platform.add("clients", "c1", last_seen_at=ago(31))
    platform.add("programs", updated_at=ago(20))
    platform.add("workout_logs", completed_at=ago(31))
    pause(platform, ago(30), NOW)
    assert open_types(platform, ahead(7, seconds=-1), LAPSES) == []
    for type in LAPSES:
        assert reason(platform, type) == (
            "returned, or a mute ended, on 2026-06-10, threshold 7 days"
        )

    assert open_types(platform, ahead(7), LAPSES) == LAPSES
    for type in LAPSES:
        item = platform.item(f"{type}:c1")
        assert item["detail"].endswith("since May 10, 2026.")
        assert (item["evidence"]["days"], item["evidence"]["resumedOn"]) == (38, "2026-06-10")


def test_a_lapse_after_a_return_is_a_new_episode(platform):
    platform.add("clients", "c1", last_seen_at=ago(40))
    platform.sweep(ago(31))
    platform.act("close", "INACTIVE:c1")
    freeze(platform, ago(30), NOW)
    platform.sweep(ahead(7))
    assert platform.open_keys() == ["INACTIVE:c1:e2"]


@pytest.mark.parametrize("released_facts", [False, True])
def test_a_joiner_has_the_threshold_to_start_on_their_program(platform, tmp_path, released_facts):
    if released_facts:
        shutil.copytree(RELEASED_FACTS, tmp_path / "facts")
        platform.override(tmp_path)
    platform.add("clients", "c1", created_at=ago(8))
    platform.add("programs", "p1", updated_at=ago(hours=1))
    assert open_types(platform, ahead(6), ["NO_WORKOUT"]) == []
    assert reason(platform, "NO_WORKOUT") == (
        "has never trained, but the program is less than 7 days old"
    )
    assert open_types(platform, ahead(7, hours=-1), ["NO_WORKOUT"]) == ["NO_WORKOUT"]

    platform.change("programs", "p1", updated_at=ahead(8))
    assert open_types(platform, ahead(8), ["NO_WORKOUT"]) == ["NO_WORKOUT"]


def test_logs_older_than_the_sign_up_keep_their_anchor(platform):
    platform.add("clients", "c1", created_at=ago(20), last_seen_at=ago(50))
    platform.add("programs")
    platform.add("workout_logs", completed_at=ago(50))
    platform.sweep()
    anchors = platform.rows("SELECT anchor FROM spotter_private.items")
    assert anchors == [{"anchor": ago(50)}] * 2


@pytest.mark.parametrize("pause", [None, freeze, mute])
def test_only_whole_days_and_weeks_are_judged(platform, pause):
    platform.add("clients", "c1", created_at=ago(300) if pause else ago(minutes=1))
    if pause:
        pause(platform, ago(30), ago(minutes=1))
    both_programs(platform)
    for days in (-1, 0):
        platform.add("meal_logs", calories=3000, consumed_at=ahead(days))
    assert open_types(platform, NOW, DATED) == []
    cause = "returned, or a mute ended," if pause else "signed up"
    assert reason(platform, "CALORIE_OVER") == f"{cause} after the start of 2026-06-09"

    assert open_types(platform, ahead(1), DATED) == []
    assert open_types(platform, ahead(2), DATED) == ["CALORIE_UNDER"]
    assert open_types(platform, ahead(10), ["AEROBIC_MISSED"]) == []
    assert open_types(platform, ahead(11), ["AEROBIC_MISSED"]) == ["AEROBIC_MISSED"]


@pytest.mark.parametrize(
    ("meal", "settings", "raised"),
    [(False, {}, 0), (True, {}, 1), (False, {"countEmptyDays": True, "cooldownDays": 0}, 7)],
)
def test_a_week_of_few_or_no_meals_does_not_nag(platform, meal, settings, raised):
    platform.add("clients", "c1")
    platform.add("programs", type="NUTRITION", daily_kcal=[2000])
    platform.configure("CALORIE_UNDER", notify=True, notifyBody="Eat", **settings)
    for day in range(7):
        if meal:
            platform.add("meal_logs", calories=300, consumed_at=ahead(day - 1))
        platform.sweep(ahead(day))
        for key in platform.open_keys("CALORIE_UNDER"):
            platform.act("close", key)
    assert len(platform.items("CALORIE_UNDER")) == len(platform.messages()) == raised


def test_training_has_not_dropped_within_ten_weeks_of_a_return(platform):
    platform.add("clients", "c1")
    freeze(platform, ago(90), ago(69))
    for days in range(15, 69, 3):
        platform.add("workout_logs", completed_at=ago(days))
    platform.configure("TRAINING_DROPPED")
    assert open_types(platform, NOW, ["TRAINING_DROPPED"]) == []
    assert open_types(platform, ahead(1), ["TRAINING_DROPPED"]) == ["TRAINING_DROPPED"]
