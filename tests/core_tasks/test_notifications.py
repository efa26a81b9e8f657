from datetime import UTC, datetime, timedelta

import pytest

from spotter import InvalidInput, NotFound, Spotter
from spotter.core_tasks.notifications import has_due_events

START = datetime(2026, 6, 1, 9, tzinfo=UTC)
MAIL = "send_notification_emails"


def at(seconds):
    return START + timedelta(seconds=seconds)


def emit(gym, seconds=0, folder="videos", key="a.mp4", event="object_removed", user=None):
    gym.conn.execute("SELECT set_config('spotter.now', %s, false)", [at(seconds).isoformat()])
    where = {"target_location_folder_id": folder, "target_location_object_key": key}
    Spotter.emit(gym.conn, "core", event, target_user_id=user, **where)


def totals(gym, user_id):
    return [sum(each["counts"].values()) for each in gym.notifications(user_id)]


def mail_statuses(gym, *user_ids):
    return [gym.notifications(user_id)[0]["email_status"] for user_id in user_ids]


def test_a_thousand_files_give_a_thousand_analyses_and_one_notification_a_member(gym, mailbox):
    gym.member("dana", mailed=True)
    gym.member("omer")
    Spotter.add_user(gym.conn, "outsider")
    for number in range(1000):
        gym.write(f"{number:04}.mp4", b"%d" % number)
    gym.reindex()
    gym.drain(later=5)

    assert [task["status"] for task in gym.tasks("analyze_object")] == ["succeeded"] * 1000
    assert len({row["sha256"] for row in gym.objects().values()}) == 1000
    for member in ("dana", "omer"):
        [notification] = gym.notifications(member)
        assert notification["counts"] == {"object_added": 1000, "folder_scanned": 1}
        assert notification["object_keys"] == [f"000{number}.mp4" for number in range(5)]
    assert mailbox.recipients == ["dana@example.com"]
    assert "videos: object added (1,000)" in mailbox.mails[0].get_content()

    gym.reindex()
    gym.drain(later=100)
    assert [len(gym.notifications(user)) for user in ("dana", "omer", "outsider")] == [1, 1, 0]


def test_events_are_folded_after_five_seconds_of_quiet(gym):
    gym.member("dana")
    emit(gym, 0)
    emit(gym, 3)
    gym.drain(now=at(7.9))
    assert totals(gym, "dana") == []

    emit(gym, 7.95)
    assert not has_due_events(gym.conn, at(9))  # An event that is not yet routed breaks the quiet.
    gym.drain(now=at(13))
    assert totals(gym, "dana") == [3]


def test_a_steady_stream_is_flushed_within_a_minute(gym):
    gym.member("dana")
    for second in range(0, 130, 4):
        emit(gym, second)
        if second % 64 in (28, 56, 60):
            gym.drain(now=at(second))
    gym.drain(now=at(140))

    flushes = gym.notifications("dana")
    assert totals(gym, "dana") == [16, 16, 1]
    assert all(n["created_at"] - n["first_event_at"] <= timedelta(seconds=60) for n in flushes)


@pytest.mark.parametrize(
    ("scope", "both", "one"),
    [
        ("SERVER", [4], [1]),
        ("FOLDER", [1, 3], [1]),
        ("FOLDER_OBJECT", [1, 1, 2], [1]),
        (None, [], []),
    ],
)
def test_each_scope_folds_its_own_way_and_tells_nobody_of_another_folder(gym, scope, both, one):
    Spotter.add_folder(gym.conn, "photos", gym.path)
    gym.member("both")
    gym.member("one", "photos")
    Spotter.add_members(gym.conn, "photos", ["both"])
    Spotter.set_notification_scope(gym.conn, "core", "object_removed", scope)
    for folder, key in [("videos", "private"), ("videos", "private"), ("videos", "b")]:
        emit(gym, folder=folder, key=key)
    emit(gym, folder="photos", key="b")
    gym.drain(now=at(5))

    assert (sorted(totals(gym, "both")), totals(gym, "one")) == (both, one)
    assert "private" not in repr(gym.notifications("one"))


def test_the_target_user_gets_one_delivery_and_marks_only_their_own_read(gym):
    gym.member("dana")
    Spotter.add_user(gym.conn, "guest")
    for second, user in enumerate(["dana", "guest", "unknown"]):
        emit(gym, second, user=user)
    emit(gym, 3, user="guest", folder=None, key=None)
    gym.drain(now=at(10))
    assert (totals(gym, "dana"), totals(gym, "guest")) == ([1, 1, 1], [1, 1])

    first, shared, _ = (each["id"] for each in gym.notifications("dana"))
    assert Spotter.mark_notifications_read(gym.conn, "guest", [first, shared]) == 1
    assert Spotter.mark_notifications_read(gym.conn, "dana", []) == 0
    assert len(Spotter.list_notifications(gym.conn, "guest", unread=True)) == 1
    assert [Spotter.mark_notifications_read(gym.conn, "dana") for _ in range(2)] == [3, 0]

    Spotter.enqueue(gym.conn, "core", "build_notification_deliveries", {"notificationIds": [first]})
    gym.drain(now=at(20))
    assert gym.tasks("build_notification_deliveries")[-1]["result"] == {"deliveries": 0}

    emit(gym, 91 * 86_400)
    gym.drain(now=at(92 * 86_400))
    assert (totals(gym, "dana"), totals(gym, "guest")) == ([1], [])


def test_a_scope_needs_a_real_event(conn):
    with pytest.raises(InvalidInput, match="one of SERVER"):
        Spotter.set_notification_scope(conn, "core", "object_added", "STUDIO")
    for emitter, identifier in [("core", "object_eaten"), ("nobody", "object_added")]:
        with pytest.raises(NotFound):
            Spotter.set_notification_scope(conn, emitter, identifier, "SERVER")


def test_one_mail_holds_a_users_whole_batch_and_a_name_cannot_start_a_line(gym, mailbox):
    gym.member("dana", mailed=True)
    Spotter.set_notification_scope(gym.conn, "core", "object_removed", "FOLDER_OBJECT")
    emit(gym, 0, key="סרטון\r\nBcc: thief@example.com")
    for number in range(59):
        emit(gym, 1, key=f"{number}.mp4")
    gym.drain(now=at(10))

    [mail] = mailbox.mails
    lines = mail.get_content().splitlines()
    assert (mail["Subject"], mail["Bcc"]) == ("60 new notifications", None)
    assert (lines[1], lines[-1]) == ("  - סרטון Bcc: thief@example.com", "... and 10 more.")


def test_a_refused_or_dropped_mail_holds_up_nobody_else(gym, mailbox):
    users = ("busy", "cut", "fine", "no", "quit", "stuck")
    for name, trouble in zip(
        users, ["451 Later", "drop", None, "550 No", *["452 Full"] * 2], strict=True
    ):
        gym.member(name, mailed=True)
        mailbox.trouble |= {f"{name}@example.com": trouble} if trouble else {}
    emit(gym)
    gym.drain(now=at(5))
    assert mail_statuses(gym, *users) == ["pending"] * 2 + ["sent", "failed"] + ["pending"] * 2
    assert "550 No" in gym.notifications("no")[0]["email_error"]

    mailbox.trouble = {"stuck@example.com": "452 Full"}
    Spotter.update_user(gym.conn, "quit", email_notifications=False)
    for day in range(1, 10):
        assert mail_statuses(gym, "stuck") == ["pending"]
        gym.drain(now=at(day * 86_400))

    assert mail_statuses(gym, *users) == ["sent"] * 3 + ["failed", "off", "failed"]
    assert mailbox.recipients == ["fine@example.com", "busy@example.com", "cut@example.com"]


def test_mail_waits_for_a_server_that_is_unset_or_down(gym, start_smtp, dead_port, monkeypatch):
    gym.member("dana", mailed=True)
    emit(gym)
    gym.drain(now=at(5))
    monkeypatch.setenv("SPOTTER_SMTP_URL", f"smtp://127.0.0.1:{dead_port}")
    gym.drain(now=at(5))
    unset, down = (task["error"]["message"] for task in gym.tasks(MAIL))
    assert "set SPOTTER_SMTP_URL" in unset and "cannot use the mail server" in down

    mailbox = start_smtp()
    gym.drain(now=at(5))
    assert mailbox.recipients == ["dana@example.com"]


@pytest.mark.parametrize(
    ("stage", "reply"),
    [
        ("RCPT", "553 Sender address rejected"),
        ("RCPT", "454 4.7.1 <dana@example.com>: Relay access denied"),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded"),
    ],
)
def test_mail_waits_while_the_server_refuses_the_sender(gym, mailbox, stage, reply):
    gym.member("dana", mailed=True)
    emit(gym)
    if stage == "RCPT":
        mailbox.trouble["dana@example.com"] = reply
    else:
        mailbox.verdict = reply
    gym.drain(now=at(5))
    gym.conn.execute("UPDATE spotter_private.deliveries SET email_attempts = 9")
    gym.drain(now=at(86_400))
    [waiting] = gym.notifications("dana")
    assert waiting["email_status"] == "pending" and reply in waiting["email_error"]

    mailbox.trouble, mailbox.verdict = {}, "250 OK"
    gym.drain(now=at(86_400 + 3600))
    assert mailbox.recipients == ["dana@example.com"]


def test_a_run_of_refusals_rests_the_server_and_starves_nobody(gym, mailbox):
    for number in range(12):
        gym.member(f"barred{number}", mailed=True)
        mailbox.trouble[f"barred{number}@example.com"] = "554 5.7.1 Relay access denied"
    gym.member("zoe", mailed=True)
    emit(gym)
    gym.drain(now=at(5))
    assert "Relay access denied" in gym.tasks(MAIL)[0]["error"]["message"]

    gym.drain(now=at(70))
    assert mailbox.recipients == ["zoe@example.com"]
