from datetime import UTC, datetime

import pytest

from tests.messages.conftest import MORNING, NIGHT, bodies, flow, lapse, notes, set_policy, tell
from tests.support.platform import NOW, ahead

TWO_AT_NIGHT = ahead(hours=14)


def send_after(platform):
    return [message["send_after"] for message in platform.messages()]


@pytest.mark.parametrize(
    ("event", "table", "expected"),
    [
        ("subscription_assigned", "subscriptions", MORNING),
        ("form_sent", "form_assignments", MORNING),
        ("form_feedback_sent", "form_responses", MORNING),
        ("form_filled", "form_responses", TWO_AT_NIGHT),
    ],
)
def test_only_a_reply_is_sent_at_night(platform, event, table, expected):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add(table, "subject")
    platform.configure(event, **tell())
    platform.set_clock(TWO_AT_NIGHT)
    getattr(platform.spotter, event)(platform.conn, "s1", "subject")
    platform.drain(TWO_AT_NIGHT)
    platform.drain(MORNING)
    assert [message["finished_at"] for message in platform.messages()] == [expected]


@pytest.mark.parametrize("branch", [False, True])
def test_a_wait_counts_from_the_end_of_the_quiet_time_that_holds_its_message(platform, branch):
    lapse(platform)
    settings = flow("One", 8, "Two")
    if branch:
        settings["flow"]["nodes"].insert(1, {"id": "if", "type": "branch", "condition": "true"})
    platform.configure("INACTIVE", **settings)
    platform.sweep(NIGHT)
    sent = [bodies(platform.drain(ahead(hours=hours))) for hours in (18, 20, 27.9, 28)]
    assert sent == [[], ["One"], [], ["Two"]]


def test_a_wait_counts_so_even_if_its_message_is_not_sent_but_not_if_it_follows_none(platform):
    lapse(platform)
    platform.add("technique_videos", "v1")
    platform.configure("INACTIVE", **flow("One", 8, None))
    platform.configure("TECHNIQUE_VIDEO", **flow(8, None))
    platform.sweep(NIGHT, no_messages=True)
    assert [run["due_at"] for run in platform.runs()] == [ahead(hours=28), ahead(hours=18)]


def test_quiet_days_hold_a_message_and_do_not_make_it_late(platform):
    set_policy(platform, studioId="s1", quietDays=["Thursday", "2026-06-12", "saturday"])
    lapse(platform)
    platform.configure("INACTIVE", **tell())
    platform.sweep(NIGHT)
    assert send_after(platform) == [ahead(3, hours=20)]
    assert len(platform.drain(ahead(5, hours=8))) == 1


def test_quiet_days_that_come_after_a_message_was_due_do_not_keep_it_alive(platform):
    set_policy(platform, quietDays=["thursday", "friday"])
    lapse(platform)
    platform.configure("INACTIVE", **tell())
    platform.sweep()
    assert platform.drain(ahead(1)) + platform.drain(ahead(3)) == []
    assert notes(platform) == ["48 hours overdue"]


def test_a_policy_that_is_saved_later_moves_what_is_waiting_either_way(platform):
    lapse(platform)
    platform.configure("INACTIVE", **tell())
    platform.sweep(NIGHT)
    platform.set_clock(NIGHT)
    set_policy(platform, studioId="s1", quietDays=["thursday", "friday", "saturday"])
    assert send_after(platform) == [ahead(3, hours=20)]
    set_policy(platform, studioId="s1", quietHours=None)
    assert len(platform.drain(NIGHT)) == 1


def test_a_message_that_a_new_policy_holds_is_not_late_when_the_quiet_ends(platform):
    lapse(platform)
    platform.configure("INACTIVE", **tell())
    platform.sweep()
    set_policy(platform, quietDays=["wednesday", "thursday", "friday"])
    assert platform.drain(NOW) == []
    assert len(platform.drain(ahead(3))) == 1


def test_a_reply_skips_a_quiet_day(platform):
    set_policy(platform, quietDays=["wednesday"])
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.configure("FORM_FILLED", **tell())
    platform.spotter.form_filled(platform.conn, "s1", "r1")
    assert len(platform.drain()) == 1


def test_quiet_hours_end_by_the_wall_clock_when_the_clocks_change(platform):
    evening = datetime(2026, 10, 24, 19, tzinfo=UTC)  # 22:00, the night that summer time ends.
    lapse(platform)
    platform.configure("INACTIVE", messageOldLapses=True, **tell())
    platform.sweep(evening)
    assert send_after(platform) == [datetime(2026, 10, 25, 6, tzinfo=UTC)]
