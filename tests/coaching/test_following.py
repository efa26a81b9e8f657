"""An item stays true to its subject, and says why it closed."""

from datetime import UTC, datetime, timedelta

import pytest

from testbed.processes import eventually
from tests.support.platform import NOW, ago, ahead

KEY = "INACTIVE:c1"


@pytest.fixture
def lapsed(platform):
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.sweep()
    return platform


@pytest.fixture
def expiring(platform):
    platform.add("clients", "c1")
    platform.add("subscriptions", "sub", ends_at=ahead(5))
    platform.configure("PLAN_EXPIRING", thresholdValue=14)
    platform.configure("INACTIVE", enabled=False)
    platform.sweep()
    return platform


@pytest.mark.parametrize("days", [8, 2])
def test_an_open_item_shows_a_date_that_has_moved(expiring, days):
    (before,) = expiring.items()
    expiring.change("subscriptions", "sub", ends_at=ahead(days))
    expiring.sweep(ahead(hours=1))
    (after,) = expiring.items()
    day = str(ahead(days).date())
    assert day in str(after["evidence"]) and day not in str(before["evidence"])
    assert after["detail"] != before["detail"]
    assert (after["id"], after["status"]) == (before["id"], "OPEN")
    assert (before["updated_at"], after["updated_at"]) == (NOW, ahead(hours=1))
    expiring.sweep(ahead(hours=2))
    assert expiring.items() == [after]


def test_a_videos_item_moves_with_it(platform):
    platform.add("clients", "c1")
    platform.add("clients", "c2", coach_id="other")
    platform.add("technique_videos", "v1")
    platform.sweep()
    platform.change("technique_videos", "v1", client_id="c2")
    platform.sweep()
    (item,) = platform.items()
    assert (item["client_id"], item["owner_ids"], item["status"]) == ("c2", ["other"], "OPEN")


@pytest.mark.parametrize(("shift", "episodes"), [(0.9, 1), (1.1, 2)])
def test_rounding_a_column_starts_no_lapse(lapsed, shift, episodes):
    lapsed.act("close", KEY)
    lapsed.change("clients", "c1", last_seen_at=ago(10) + timedelta(seconds=shift))
    lapsed.sweep()
    assert len(lapsed.items()) == episodes


def test_a_cooldown_holds_the_next_episode_back(lapsed):
    lapsed.configure("INACTIVE", cooldownDays=10)
    lapsed.change("clients", "c1", last_seen_at=NOW)
    lapsed.sweep()
    lapsed.sweep(ahead(10, seconds=-1))
    assert lapsed.open_keys() == []
    assert "cooldown" in lapsed.reason("INACTIVE", now=ahead(9))
    lapsed.sweep(ahead(10))
    assert lapsed.open_keys() == [f"{KEY}:e2"]


@pytest.mark.parametrize(
    ("change", "now", "resolution"),
    [
        (("subscriptions", "sub", {"ends_at": ahead(90)}), NOW, "recovered"),
        (("subscriptions", "sub", {}), ahead(6), "passed"),
        (("subscriptions", "sub", {"status": "CANCELLED"}), NOW, "passed"),
        (("clients", "c1", {"status": "CHURNED"}), NOW, "ineligible"),
        (("clients", "c1", {"status": "FROZEN"}), NOW, "ineligible"),
        (("clients", "c1", {"deleted_at": NOW}), NOW, "deleted"),
    ],
)
def test_a_closed_item_says_why(expiring, change, now, resolution):
    table, id, columns = change
    if columns:
        expiring.change(table, id, **columns)
    expiring.sweep(now)
    (item,) = expiring.items()
    assert (item["resolved_by"], item["resolution"]) == ("auto", resolution)


def test_a_visit_is_a_recovery_and_a_raised_threshold_is_not(lapsed):
    lapsed.add("clients", "c2", last_seen_at=ago(10))
    lapsed.add("clients", "c3", last_seen_at=ago(10))
    lapsed.add("clients", "c4", last_seen_at=ago(30))
    lapsed.sweep()
    lapsed.change("clients", "c1", last_seen_at=NOW)
    lapsed.act("close", "INACTIVE:c3")
    lapsed.configure("INACTIVE", thresholdValue=20)
    lapsed.sweep()
    assert [*lapsed.resolutions().values()] == ["recovered", "passed", "coach", None]


def test_the_item_of_a_block_that_is_removed_is_closed_by_settings(lapsed):
    lapsed.configure("INACTIVE", tasks=[{}, {"thresholdValue": 9}])
    lapsed.sweep()
    lapsed.configure("INACTIVE", tasks=[{"ordinal": 0}])
    assert lapsed.resolutions() == {KEY: None, f"{KEY}:t1": "settings"}


def test_an_item_that_reopens_has_no_resolution(lapsed):
    lapsed.configure("INACTIVE", thresholdValue=20)
    lapsed.sweep()
    lapsed.configure("INACTIVE", thresholdValue=5)
    lapsed.sweep()
    assert lapsed.resolutions() == {KEY: None}


def test_a_worker_wakes_an_item_or_closes_it_if_it_has_lapsed(lapsed, tmp_path):
    lapsed.add("clients", "c2", last_seen_at=ago(10))
    lapsed.sweep()
    manual = lapsed.spotter.add_item(lapsed.conn, "s1", "c1", "Call")
    for item in lapsed.items():
        lapsed.spotter.snooze_item(lapsed.conn, "s1", item["id"], ahead(minutes=5))
    lapsed.change("clients", "c2", last_seen_at=NOW)
    lapsed.listen(tmp_path, "inbox_item_opened")
    lapsed.drain(ahead(minutes=5, seconds=-1))
    assert set(lapsed.statuses().values()) == {"SNOOZED"}
    lapsed.drain(ahead(minutes=5))
    assert lapsed.statuses() == {KEY: "OPEN", "INACTIVE:c2": "DONE", None: "OPEN"}
    assert {data["id"] for _, data in lapsed.events()} == {lapsed.item(KEY)["id"], manual["id"]}


def test_a_snooze_ends_with_no_sweep(lapsed, cli):
    lapsed.act("snooze", KEY, datetime.now(UTC) + timedelta(seconds=1))
    cli.start("worker")
    eventually(lambda: lapsed.open_keys() == [KEY])
    assert lapsed.task_statuses("sweep") == []


def test_a_coach_whose_row_is_doubled_owns_an_item_once(platform, tmp_path):
    twice = "SELECT coach.* FROM spotter_source.coaches AS coach, generate_series(1, 2)"
    platform.override(tmp_path, sources__coaches=twice)
    platform.add("clients", "c1", last_seen_at=ago(10))
    platform.add("clients", "c2", last_seen_at=ago(10), coach_id=None)
    platform.sweep()
    assert [item["owner_ids"] for item in platform.items()] == [["coach"], ["owner"]]


def test_a_reviewed_video_is_recovered_and_a_deleted_one_has_passed(platform):
    platform.add("clients", "c1")
    for id in ("reviewed", "deleted"):
        platform.add("technique_videos", id)
    platform.sweep()
    platform.change("technique_videos", "reviewed", status="REVIEWED")
    platform.remove("technique_videos", "deleted")
    platform.sweep()
    assert platform.resolutions() == {
        "TECHNIQUE_VIDEO:deleted": "passed",
        "TECHNIQUE_VIDEO:reviewed": "recovered",
    }
