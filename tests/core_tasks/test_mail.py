import re
import ssl
import subprocess
from contextlib import closing

import pytest
from aiosmtpd.smtp import AuthResult

from spotter import InvalidInput, Spotter, SpotterError
from spotter.core_tasks import mail

VERIFY = "send_email_verification_link"


def token_in(message):
    return re.search(r"https://example.com/verify\?token=(\w+)", message.get_content())[1]


def send():
    with closing(mail.Mailer()) as mailer:
        mailer.send("dana@example.com", "Hello", "Hello")


def test_a_new_user_is_mailed_a_link_that_works_once_and_is_stored_hashed(gym, mailbox):
    Spotter.add_user(gym.conn, "dana", "dana@example.com")
    Spotter.add_user(gym.conn, "proven", "proven@example.com", verified=True)
    Spotter.add_user(gym.conn, "offline")
    gym.drain()

    assert (mailbox.recipients, len(gym.tasks(VERIFY))) == (["dana@example.com"], 1)
    assert mailbox.mails[0]["From"] == "הסטודיו <studio@example.com>"
    token = token_in(mailbox.mails[0])
    stored = gym.conn.execute("SELECT * FROM spotter_private.email_tokens").fetchall()
    assert stored and token not in repr([stored, gym.tasks(VERIFY), gym.events()])
    attempts = ["", "\0", token[:-1], token, token]
    assert [Spotter.verify_email(gym.conn, t) for t in attempts] == [None] * 3 + ["dana", None]
    assert Spotter.list_users(gym.conn)[0]["email_verified"]


def test_a_link_expires_in_24_hours(gym, mailbox):
    Spotter.add_user(gym.conn, "dana", "dana@example.com")
    gym.drain()
    for age, verified in [("24:00:01", None), ("23:59:00", "dana")]:
        gym.conn.execute(
            "SELECT set_config('spotter.now', (now() + %s::interval)::text, false)", [age]
        )
        assert Spotter.verify_email(gym.conn, token_in(mailbox.mails[0])) == verified


def test_a_link_proves_only_the_present_address(gym, mailbox):
    Spotter.add_user(gym.conn, "dana", "typo@example.com")
    Spotter.update_user(gym.conn, "dana", email="first@example.com")
    Spotter.add_user(gym.conn, "quick", "quick@example.com")
    Spotter.update_user(gym.conn, "quick", verified=True)
    gym.drain()
    Spotter.update_user(gym.conn, "dana", email="second@example.com")
    Spotter.update_user(gym.conn, "quick", email="other@example.com")
    Spotter.remove_user(gym.conn, "quick")
    gym.drain()

    assert mailbox.recipients == ["first@example.com", "second@example.com"]
    assert [Spotter.verify_email(gym.conn, token_in(m)) for m in mailbox.mails] == [None, "dana"]
    Spotter.update_user(gym.conn, "dana", email="third@example.com")
    assert not Spotter.list_users(gym.conn)[0]["email_verified"]


def test_a_refusal_is_final_but_a_deferral_or_dropped_connection_is_retried(gym, mailbox):
    for name, trouble in [("no", "550 No such user"), ("busy", "451 Later"), ("cut", "drop")]:
        Spotter.add_user(gym.conn, name, f"{name}@example.com")
        mailbox.trouble[f"{name}@example.com"] = trouble
    gym.drain()
    assert [task["status"] for task in gym.tasks(VERIFY)] == ["failed", "queued", "queued"]
    assert "550 No such user" in gym.tasks(VERIFY)[0]["error"]["message"]

    mailbox.trouble.clear()
    gym.drain(later=31)
    assert sorted(mailbox.recipients) == ["busy@example.com", "cut@example.com"]


def test_only_a_refusal_of_the_recipient_or_of_the_mail_itself_is_final(mailbox):
    may_pass = [
        "530 Authentication required",
        "530 5.7.0 Must issue a STARTTLS command first",
        "553 Sender address rejected",
        "553 5.7.1 <studio@example.com>: Sender address rejected: not owned by user",
        "550 5.1.0 <studio@example.com>: Sender address rejected: User unknown",
        "553 5.1.8 Domain of address studio@example.com does not exist",
        "554 Relay access denied",
        "550 relay not permitted",
        "553 sorry, that domain isn't in my list of allowed rcpthosts (#5.7.1)",
        "554 5.7.1 <unknown[192.0.2.1]>: Client host rejected: Access denied",
        "554 5.7.1 <dana@example.com>: Recipient address rejected: Access denied",
        "550 SMTP AUTH is required for message submission on port 587",
    ]
    final = [
        "550 No such user",
        "550 <relay.sender@example.com> is unknown",
        "550 5.1.1 <dana@example.com>: User unknown in relay recipient table",
        "550 5.4.1 Recipient address rejected: Access denied",
        "552 5.2.2 Mailbox full",
        "556 5.1.10 Recipient address has null MX",
        "501 5.1.3 Bad recipient address syntax",
    ]

    def is_final(reply):
        mailbox.trouble = {"dana@example.com": reply} if mailbox.verdict == "250 OK" else {}
        with pytest.raises(SpotterError, match=reply[:3]) as refusal:
            send()
        return not refusal.value.temporary

    assert [reply for reply in may_pass + final if is_final(reply)] == final
    for mailbox.verdict, expected in [
        ("554 Message rejected: Email address is not verified", False),
        ("554 5.2.252 SendAsDenied", False),
        ("552 5.3.4 Message too big", True),
        ("554 5.6.0 Message is malformed", True),
    ]:
        assert is_final(mailbox.verdict) == expected


def test_nothing_but_one_address_is_accepted(conn, monkeypatch, mailbox):
    for address in [
        "a@example.com\nBcc: b@example.com",
        "a@example.com\n",
        "a@example.com\u2028",
        "a@example.com, b@example.com",
        "Dana <a@example.com>",
        "=?utf-8?q?=0ABcc=3A?=@example.com",
        "a" * 300 + "@example.com",
        "",
    ]:
        with pytest.raises(InvalidInput, match="one e-mail address"):
            Spotter.add_user(conn, "dana", address)
    Spotter.add_user(conn, "dana", "dana.o'neil+gym@example.co.il")
    with pytest.raises(InvalidInput, match="already a user"):
        Spotter.add_user(conn, "dana")

    monkeypatch.setenv("SPOTTER_MAIL_FROM", "Studio\nBcc: b@example.com <a@example.com>")
    with pytest.raises(InvalidInput, match="SPOTTER_MAIL_FROM"):
        send()


def test_a_missing_setting_is_named(gym, mailbox, monkeypatch):
    for name in ("SPOTTER_VERIFY_URL", "SPOTTER_MAIL_FROM", "SPOTTER_SMTP_URL"):
        monkeypatch.delenv(name)
        Spotter.add_user(gym.conn, name, "dana@example.com")
        gym.drain()
        assert f"set {name}" in gym.tasks(VERIFY)[-1]["error"]["message"]


@pytest.mark.parametrize(
    "url", ["smtp://me:hunter2/x@127.0.0.1", "http://me:hunter2@127.0.0.1:1", "smtp://", "hunter2"]
)
def test_a_malformed_smtp_url_is_refused_without_being_quoted(url, monkeypatch):
    monkeypatch.setenv("SPOTTER_SMTP_URL", url)
    with pytest.raises(InvalidInput, match="SPOTTER_SMTP_URL must be") as refusal:
        mail.Mailer()
    assert "hunter2" not in str(refusal.value)


@pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_certificates_are_verified_before_the_password_is_sent(
    scheme, start_smtp, tmp_path, monkeypatch
):
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem"
    )
    subprocess.run(request.split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "cert.pem", tmp_path / "key.pem")
    logins = []
    mailbox = start_smtp(
        scheme + "://me:p%40ss@127.0.0.1:{port}",
        authenticator=lambda *given: logins.append(tuple(given[-1])) or AuthResult(success=True),
        auth_require_tls=False,
        **{"ssl_context" if scheme == "smtps" else "tls_context": context},
    )

    with pytest.raises(SpotterError, match="certificate verify failed"):
        send()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "cert.pem"))
    send()

    assert (logins, len(mailbox.mails)) == ([(b"me", b"p@ss")], 1)


def test_a_password_or_a_distant_server_needs_tls_unless_it_is_turned_off(start_smtp, monkeypatch):
    start_smtp("smtp://me:secret@127.0.0.1:{port}")
    with pytest.raises(SpotterError, match="STARTTLS"):
        send()

    monkeypatch.setattr(mail, "_is_loopback", lambda host: False)
    start_smtp()
    with pytest.raises(SpotterError, match="STARTTLS"):
        send()
    mailbox = start_smtp("smtp://127.0.0.1:{port}?tls=off")
    send()
    assert len(mailbox.mails) == 1
