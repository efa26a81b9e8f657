import pytest

from tests.messages.conftest import MORNING, NIGHT, bodies, flow, lapse, notes, tell
from tests.support.platform import ago, ahead

OFF = "the automation was disabled"
UNSENT = "the settings no longer send it"


def assign_form(platform, client="c1", **columns):
    platform.add("form_assignments", f"a-{client}", client_id=client, **columns)


@pytest.mark.parametrize(
    ("saved", "sent", "note"),
    [
        (tell("Come back, {first name}"), ["Come back, Trainee"], "sent"),
        ({**tell("Typo"), "notify": False}, [], UNSENT),
        ({**tell("Typo"), "enabled": False}, [], OFF),
        ({**tell("Typo"), "tasks": [{"ordinal": 0, "enabled": False}, {"ordinal": 1}]}, [], OFF),
    ],
)
@pytest.mark.parametrize("type", ["INACTIVE", "FORM_SENT", "SUBSCRIPTION_ASSIGNED"])
def test_a_save_corrects_or_withdraws_a_message_that_is_waiting(platform, type, saved, sent, note):
    lapse(platform)
    platform.add("form_templates", "f1")
    assign_form(platform)
    platform.add("subscriptions", "sub")
    platform.configure(type, **tell("Typo"))
    platform.set_clock(ahead(hours=-8))  # 04:00.
    platform.sweep(ahead(hours=-8))
    platform.spotter.form_sent(platform.conn, "s1", "a-c1")
    platform.spotter.subscription_assigned(platform.conn, "s1", "sub")
    platform.configure(type, **saved)
    assert bodies(platform.drain()) == sent
    assert notes(platform) == [note]
    assert [message["body"] for message in platform.messages()] == (sent or ["Typo"])


def test_a_run_keeps_its_flows_wording(platform):
    lapse(platform)
    platform.configure("INACTIVE", **flow("Old"))
    platform.sweep(NIGHT)
    platform.configure("INACTIVE", **flow("New"))
    assert bodies(platform.drain(MORNING)) == ["Old"]


def test_a_trainee_who_is_not_active_gets_no_scheduled_form_and_no_more_of_a_flow(platform):
    platform.add("clients", "c1")
    platform.add("clients", "gone", status="ARCHIVED")
    platform.add("form_templates", "f1")
    assign_form(platform, "gone", due_at=ago(hours=1))
    platform.add("subscriptions", "sub")
    platform.configure("FORM_SENT", **tell("A form"))
    platform.configure("SUBSCRIPTION_ASSIGNED", **flow(24, "Welcome"))
    platform.spotter.subscription_assigned(platform.conn, "s1", "sub")
    platform.change("clients", "c1", status="FROZEN")
    platform.conn.execute("SELECT spotter.enqueue('core', 'check_scheduled_forms')")
    assert platform.drain() + platform.drain(ahead(1)) == []
    assert platform.items() == []
    assert [run["note"] for run in platform.runs()] == ["the trainee is not active"]


def test_what_a_call_starts_reaches_any_trainee_until_its_first_wait(platform):
    platform.add("clients", "c1", status="LEAD")
    platform.add("subscriptions", "sub")
    platform.configure("SUBSCRIPTION_ASSIGNED", **flow("Welcome", 0, "And more"))
    platform.spotter.subscription_assigned(platform.conn, "s1", "sub")
    assert bodies(platform.drain()) == ["Welcome"]


def test_a_sweep_raises_a_frozen_trainees_video_and_sends_them_nothing(platform):
    platform.add("clients", "c1", status="FROZEN")
    platform.add("technique_videos", "v1")
    platform.configure("TECHNIQUE_VIDEO", **tell())
    assert platform.sweep().total.raised == 1
    assert (platform.drain(), notes(platform)) == ([], ["the trainee is not active"])


def test_a_run_is_not_resumed_while_it_would_be_cancelled_again(platform):
    platform.add("clients", "c1")
    platform.add("technique_videos", "v1")
    platform.configure("TECHNIQUE_VIDEO", **flow(1, "Still looking"))
    platform.sweep()
    platform.change("clients", "c1", status="FROZEN")
    platform.drain(ahead(hours=1))
    assert platform.sweep(ahead(hours=2)).total.runs == 0
    assert "not active" in platform.reason("TECHNIQUE_VIDEO", now=ahead(hours=2))
    platform.change("clients", "c1", status="ACTIVE")
    assert platform.sweep(ahead(hours=3)).total.runs == 1
    assert bodies(platform.drain(ahead(hours=3))) == ["Still looking"]


@pytest.mark.parametrize("settings", [tell(), flow("Reminder"), flow(10, "Reminder", None)])
@pytest.mark.parametrize(
    ("type", "event", "table", "note"),
    [
        ("FORM_SENT", "form_sent", "form_assignments", "the assignment is no longer pending"),
        (
            "SUBSCRIPTION_ASSIGNED",
            "subscription_assigned",
            "subscriptions",
            "the subscription is no longer active",
        ),
    ],
)
def test_nothing_more_is_sent_about_a_subject_that_has_moved_on(
    platform, settings, type, event, table, note
):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add(table, "subject")
    platform.configure(type, **settings)
    platform.set_clock(NIGHT)
    getattr(platform.spotter, event)(platform.conn, "s1", "subject")
    platform.change(table, "subject", status="OVER")
    assert platform.drain(MORNING) == []
    assert note in {row["note"] for row in platform.messages() + platform.runs()}
