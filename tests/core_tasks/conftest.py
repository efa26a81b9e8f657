"""A real folder, a real SMTP server on loopback, and a worker that drains."""

import email
import email.policy
import socket
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
from aiosmtpd.controller import Controller

from spotter import Spotter


class Gym:
    """One database, and the folder `videos` in it."""

    def __init__(self, conn, dsn, path):
        self.conn, self.dsn, self.path = conn, dsn, path
        path.mkdir()
        Spotter.add_folder(conn, "videos", path)

    def write(self, key, content=b"x"):
        file = self.path / key
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
        return file

    def member(self, user_id, folder="videos", mailed=False):
        address = f"{user_id}@example.com"
        Spotter.add_user(self.conn, user_id, address, verified=True, email_notifications=mailed)
        Spotter.add_members(self.conn, folder, [user_id])

    def reindex(self, **options):
        return Spotter.reindex_folder(self.conn, "videos", **options)

    def drain(self, later=None, **options):
        if later is not None:
            options["now"] = datetime.now(UTC) + timedelta(seconds=later)
        Spotter().drain(self.dsn, **options)

    def objects(self):
        return {row["object_key"]: row for row in Spotter.list_objects(self.conn, "videos")}

    def tasks(self, name):
        return Spotter.list_tasks(self.conn, task=name, limit=9999)[::-1]

    def events(self):
        return Spotter.list_events(self.conn, limit=9999)[::-1]

    def notifications(self, user_id):
        return Spotter.list_notifications(self.conn, user_id)[::-1]


@pytest.fixture
def gym(conn, dsn, tmp_path):
    return Gym(conn, dsn, tmp_path / "videos")


class Mailbox:
    """`trouble` maps an address to the reply that refuses it, or to "drop". `verdict` is the
    reply to every mail's text."""

    def __init__(self):
        self.mails, self.trouble, self.verdict = [], {}, "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.trouble.get(address, "drop") != "drop":
            return self.trouble[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.trouble.get(envelope.rcpt_tos[0]) == "drop":
            server.transport.abort()
        elif self.verdict == "250 OK":
            mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
            assert envelope.rcpt_tos == [mail["To"]]
            self.mails.append(mail)
        return self.verdict

    @property
    def recipients(self):
        return [mail["To"] for mail in self.mails]


@pytest.fixture(autouse=True)
def mail_settings(monkeypatch):
    monkeypatch.delenv("SPOTTER_SMTP_URL", raising=False)
    monkeypatch.setenv("SPOTTER_MAIL_FROM", "הסטודיו <studio@example.com>")
    monkeypatch.setenv("SPOTTER_VERIFY_URL", "https://example.com/verify?token={token}")


@pytest.fixture
def start_smtp(monkeypatch):
    def start(url="smtp://127.0.0.1:{port}", **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        controller = Controller(Mailbox(), "127.0.0.1", port, **options)
        controller.start()
        stack.callback(controller.stop)
        monkeypatch.setenv("SPOTTER_SMTP_URL", url.format(port=port))
        return controller.handler

    with ExitStack() as stack:
        yield start


@pytest.fixture
def mailbox(start_smtp):
    return start_smtp()


@pytest.fixture
def dead_port():
    """A port that is ours, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]
