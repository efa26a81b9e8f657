"""A send is recorded as it ends, so that little is ever repeated."""

import threading
import time
from collections import Counter

import psycopg
import pytest

from spotter.db.schema import SchemaMismatch
from testbed.processes import eventually
from tests.delivery.conftest import WORKER, miss, statuses, working

CRASHING = """
import os

sent = []

def send(message):
    print(message.id, flush=True)
    sent.append(message)
    if len(sent) == 150:
        os._exit(9)
"""
FULL_DISK = """
    CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER full_disk BEFORE UPDATE ON spotter_private.outbox
    FOR EACH ROW WHEN (new.status = 'sent') EXECUTE FUNCTION full_disk()
"""


def test_a_crash_repeats_only_the_send_in_flight(platform, cli, tmp_path):
    miss(platform, 200)
    (tmp_path / "push.py").write_text(CRASHING)
    options = ("--sender", "push:send", "--lease-seconds", 1)
    ids = cli(*WORKER, *options, cwd=tmp_path, code=9).stdout.split()
    with working(platform, lambda message: ids.append(message.id)):
        eventually(lambda: statuses(platform) == ["sent"] * 200)
    assert Counter(Counter(ids).values()) == {1: 199, 2: 1}


def test_a_worker_that_cannot_record_stops_sending(platform):
    miss(platform, 50)
    platform.conn.execute(FULL_DISK)
    sent = []
    with working(platform, sent.append):
        eventually(lambda: sent)
        time.sleep(1)
        meanwhile = len(sent)
        platform.conn.execute("DROP FUNCTION full_disk CASCADE")
        eventually(lambda: statuses(platform) == ["sent"] * 50)
    assert (meanwhile, len(sent)) == (1, 50)


def test_an_upgrade_during_a_send_doubles_nothing(platform):
    miss(platform, 3)
    [stamp] = platform.rows("SELECT routines_hash FROM spotter_private.installation")
    install, sent = "UPDATE spotter_private.installation SET routines_hash = %s", []

    def upgrade(message):
        platform.conn.execute(install, ["newer"])
        sent.append(message.client_id)

    with pytest.raises(SchemaMismatch):
        platform.drain(sender=upgrade)
    platform.conn.execute(install, [stamp["routines_hash"]])
    assert sent + [message.client_id for message in platform.drain()] == ["c1", "c2", "c3"]


def test_no_transaction_is_open_during_a_send(platform):
    miss(platform)
    query = """SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND clock_timestamp() - xact_start > '0.4 s'"""
    found = []

    def send(message):
        time.sleep(0.5)
        found.append(platform.conn.execute(query).rowcount)

    platform.drain(sender=send)
    assert found == [0]


def test_a_send_that_outlasts_the_lease_stays_with_its_worker(platform):
    miss(platform)
    sent = []

    def send(message):
        sent.append(message)
        time.sleep(2.5)

    with working(platform, send, lease=1.5), working(platform, send, lease=1.5):
        eventually(lambda: statuses(platform) == ["sent"])
    assert len(sent) == 1


def test_a_row_that_the_host_holds_is_recorded_later_and_stops_no_other(platform, dsn):
    miss(platform, 3)
    sent = []
    with psycopg.connect(dsn) as host:

        def send(message):
            if message.client_id == "c1":
                platform.spotter.cancel_messages(host, client_id="c1")
            sent.append(message.client_id)

        with working(platform, send):
            eventually(lambda: statuses(platform) == ["pending", "sent", "sent"])
            host.rollback()
            eventually(lambda: statuses(platform) == ["sent"] * 3)
    assert sent == ["c1", "c2", "c3"]


def test_a_worker_that_is_ending_waits_to_record_a_row_that_the_host_holds(platform, dsn):
    miss(platform)
    with psycopg.connect(dsn) as host:
        rollback = threading.Timer(0.7, host.rollback)

        def send(message):
            platform.spotter.cancel_messages(host, "s1")
            rollback.start()

        platform.drain(sender=send)
        rollback.join()
    assert statuses(platform) == ["sent"]
