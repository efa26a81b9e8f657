from datetime import timedelta

import pytest

from tests.support.platform import NOW, ago, ahead

NIGHT = ahead(hours=10)  # 22:00 in Jerusalem.
MORNING = ahead(hours=20)


def miss(platform, trainees=1, now=NOW, **options):
    platform.crowd(trainees)
    platform.configure("INACTIVE", messageOldLapses=True, notify=True, notifyBody="We miss you")
    platform.sweep(now, **options)


def statuses(platform):
    return [message["status"] for message in platform.messages()]


@pytest.mark.parametrize("name", ["{first name}", "{שם פרטי}", "%(x)s", "{{7*7}}", r"\1 $1 & [b]x"])
def test_a_name_appears_as_typed(platform, name):
    platform.add("clients", "c1", first_name=name, last_seen_at=ago(9))
    platform.configure(
        "INACTIVE", notify=True, notifyBody="{שם פרטי}, {first name}! {{last name}} %s"
    )
    platform.sweep()
    assert [message.body for message in platform.drain()] == [f"{name}, {name}! {{last name}} %s"]


def test_stored_text_cannot_drive_the_terminal(platform, cli):
    platform.crowd(1)
    cli("inbox", "add", "s1", "c1", "[red]<script>{{7*7}}\x1b[2J")
    assert r"[red]<script>{{7*7}}\x1b[2J" in cli("inbox").stdout


def test_blocks_that_start_together_send_only_the_highest_message(platform):
    platform.crowd(1)
    blocks = [{"thresholdValue": days, "notifyBody": f"{days} days"} for days in (3, 7, 14)]
    platform.configure("INACTIVE", notify=True, messageOldLapses=True, tasks=blocks)
    platform.sweep()
    platform.sweep(ahead(4))
    assert [message["body"] for message in platform.messages()] == ["7 days", "14 days"]


def test_a_message_waits_out_quiet_hours_in_the_trainees_zone(platform):
    platform.add("clients", "abroad", timezone="America/New_York", last_seen_at=ago(9))
    miss(platform, now=NIGHT)
    assert [message["send_after"] for message in platform.messages()] == [NIGHT, MORNING]
    assert [message.client_id for message in platform.drain(NIGHT)] == ["abroad"]
    assert [message.client_id for message in platform.drain(MORNING)] == ["c1"]


def test_a_late_worker_respects_quiet_hours_too_and_they_can_be_changed(platform, cli):
    miss(platform)
    cli("messages", "quiet-hours", "13:00", "15:30")
    assert platform.drain(ahead(hours=1)) == []
    assert platform.messages()[0]["send_after"] == ahead(hours=3.5)
    assert len(platform.drain(NIGHT)) == 1


@pytest.mark.parametrize(("minutes", "sent"), [(5, 1), (6, 0)])
def test_an_answer_to_an_event_ignores_quiet_hours_for_five_minutes(platform, minutes, sent):
    platform.add("clients", "c1")
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1")
    platform.configure("FORM_FILLED", notify=True, notifyBody="Thanks")
    platform.set_clock(NIGHT)
    platform.conn.execute("SELECT spotter.form_filled('s1', 'r1')")
    assert len(platform.drain(NIGHT + timedelta(minutes=minutes))) == sent
    assert statuses(platform) == ["sent" if sent else "pending"]


def test_a_held_message_is_dropped_if_the_trainee_returns_whatever_the_coach_did(platform):
    miss(platform, 4, NIGHT)
    platform.act("snooze", "INACTIVE:c1", ahead(9))
    platform.act("close", "INACTIVE:c2")
    platform.act("close", "INACTIVE:c3")
    for client in ("c1", "c2"):
        platform.change("clients", client, last_seen_at=ahead(hours=11))
    platform.change("clients", "c4", deleted_at=NIGHT)
    platform.drain(MORNING)
    assert statuses(platform) == ["dropped", "dropped", "sent", "dropped"]


def test_a_message_48_hours_overdue_is_dropped(platform):
    miss(platform)
    assert platform.drain(ahead(2)) == []
    assert statuses(platform) == ["dropped"]


def test_no_messages_writes_them_as_dropped(platform):
    miss(platform, no_messages=True)
    assert (platform.drain(), statuses(platform)) == ([], ["dropped"])


def test_the_held_message_of_a_removed_block_is_dropped(platform):
    platform.crowd(1)
    platform.configure(
        "INACTIVE", messageOldLapses=True, tasks=[{}, {"notify": True, "notifyBody": "Hi"}]
    )
    platform.sweep(NIGHT)
    platform.configure("INACTIVE", tasks=[{"ordinal": 0}])
    assert (platform.drain(MORNING), statuses(platform)) == ([], ["dropped"])


def test_only_the_latest_episodes_message_is_sent(platform):
    miss(platform, now=NIGHT)
    platform.configure(
        "INACTIVE", thresholdValue=6, thresholdUnit="hours", notify=True, notifyBody="Hi"
    )
    platform.change("clients", "c1", last_seen_at=ahead(hours=11))
    platform.sweep(ahead(hours=12))
    platform.sweep(ahead(hours=18))
    assert [message.body for message in platform.drain(MORNING)] == ["Hi"]
