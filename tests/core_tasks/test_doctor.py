from datetime import UTC, datetime, timedelta

from spotter import Spotter
from spotter.tuning.doctor.checkup import examine


def mail_findings(gym, later=0):
    now = datetime.now(UTC) + timedelta(seconds=later)
    findings = [found for check, found in examine(gym.dsn, None, now) if check == "mail"]
    return [(found.level, found.message) for found in findings]


def notify(gym):
    gym.member("dana", mailed=True)
    gym.write("a.mp4")
    gym.reindex()
    gym.drain(later=10)


def test_doctor_says_why_mail_waits(gym, mailbox):
    mailbox.trouble["dana@example.com"] = "554 5.7.1 Relay access denied"
    notify(gym)
    [(early, _)], [(late, message)] = mail_findings(gym), mail_findings(gym, later=3600)
    assert (early, late) == ("warning", "fault")
    assert "1 notification" in message and "554 5.7.1 Relay access denied" in message

    mailbox.trouble.clear()
    gym.drain(later=3600)
    assert mail_findings(gym, later=3600) == [("ok", "none is held up")]


def test_doctor_names_a_mail_server_that_is_unset(gym):
    notify(gym)
    [(level, message)] = mail_findings(gym, later=3600)
    assert level == "fault" and "set SPOTTER_SMTP_URL" in message


def test_doctor_says_why_a_verification_link_is_unsent(gym, mailbox):
    mailbox.trouble["dana@example.com"] = "530 Authentication required"
    Spotter.add_user(gym.conn, "dana", "dana@example.com")
    gym.drain()
    [(level, message)] = mail_findings(gym)
    assert level == "warning" and "1 verification link" in message and "530 Auth" in message
