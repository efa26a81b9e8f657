from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from testbed.receiver import Receiver
from tests.support.platform import NOW, ago

WORKER = ("worker", "--now", NOW.isoformat())


def miss(platform, trainees=1, studios=0, bodies=("We miss you",), task=False):
    """Leaves these messages waiting, in a row, for each trainee c1, c2, ..."""
    platform.crowd(trainees, studios)
    platform.conn.execute("UPDATE spotter_source.clients SET last_seen_at = %s", [ago(8)])
    nodes = [{"id": f"m{n}", "type": "message", "body": body} for n, body in enumerate(bodies)]
    nodes += [{"id": "call", "type": "task"}] * task
    for studio in [f"gym{n + 1}" for n in range(studios)] or ["s1"]:
        platform.configure("INACTIVE", studio, flow={"nodes": nodes})
    platform.sweep()
    platform.spotter.release_messages(platform.conn)  # So many at once may be a surge.


def fill_a_form(platform, client="c1", bodies=("Thanks",)):
    nodes = [{"id": f"m{n}", "type": "message", "body": body} for n, body in enumerate(bodies)]
    platform.configure("FORM_FILLED", flow={"nodes": nodes})
    platform.add("form_templates", "f1")
    platform.add("form_responses", "r1", client_id=client)
    platform.spotter.form_filled(platform.conn, "s1", "r1")


def statuses(platform):
    return [message["status"] for message in platform.messages()]


@contextmanager
def working(platform, sender=None, now=NOW, **options):
    """A worker that runs beside the test."""
    worker = platform.spotter.worker(platform.dsn, now=now, sender=sender, **options)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(worker.run)
        try:
            yield worker
        finally:
            worker.stop()
            running.result()


@pytest.fixture
def receiver(monkeypatch):
    """The webhook of any worker in this process that is given no sender."""
    with Receiver().listening() as listening:
        for name, value in listening.environment().items():
            monkeypatch.setenv(name, value)
        yield listening
