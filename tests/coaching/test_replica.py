"""Screening on a real streaming standby."""

import logging
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from spotter import InvalidInput
from spotter.db.connection import connect
from spotter.tuning.doctor.checkup import examine
from testbed.processes import eventually, wait_for_blocked
from testbed.standby import standby_of
from tests.support.platform import NOW

# Waits at a gate that the test holds, on whichever server it runs.
GATED = """SELECT c.*, c.client_id AS entity, c.created_at AS anchor,
    nullif(pg_advisory_xact_lock_shared(1)::text, '') AS failed_gate,
    '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates AS c"""
# Is an error on the primary for a trainee who needs nothing, so only a screen there would meet it.
ONLY_ON_A_REPLICA = """SELECT c.*, c.client_id AS entity, c.created_at AS anchor,
    (1 / (pg_is_in_recovery() OR c.client_id = '')::int)::text AS failed_gate,
    '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates AS c"""


@pytest.fixture(scope="module")
def standby(server):
    with standby_of(server.conninfo(), fsync="off") as running:
        yield running


@pytest.fixture
def replica(standby, platform, server):
    platform.crowd(3)
    dsn = standby.dsn(platform.dsn)
    with connect(standby.dsn(server.conninfo())) as conn:
        query = "SELECT FROM pg_database WHERE datname = %s"
        eventually(lambda: conn.execute(query, [platform.conn.info.dbname]).rowcount)
    return dsn


def warnings(caplog):
    return [each.getMessage() for each in caplog.records if each.levelno >= logging.WARNING]


def test_the_screen_runs_there_and_sees_all_that_was_committed(platform, replica, tmp_path, caplog):
    platform.override(tmp_path, matchers__milestone=ONLY_ON_A_REPLICA)
    assert platform.sweep(replica_dsn=replica).total.raised == 3
    platform.change("clients", "c1", last_seen_at=NOW)
    assert platform.sweep(replica_dsn=replica).total.closed == 1
    assert warnings(caplog) == []
    platform.sweep(failing=True)


def test_a_paused_replica_is_passed_over(platform, replica, caplog):
    with connect(replica) as there:
        there.execute("SELECT pg_wal_replay_pause()")
        try:
            paused = "SELECT pg_get_wal_replay_pause_state() = 'paused'"
            eventually(lambda: there.execute(paused).fetchone()[0])
            platform.change("clients", "c1", last_seen_at=NOW)
            platform.sweep(replica_dsn=replica, replica_wait=0.1)
        finally:
            there.execute("SELECT pg_wal_replay_resume()")
    assert platform.open_keys() == ["INACTIVE:c2", "INACTIVE:c3"]
    assert warnings(caplog) == [
        "this sweep screens on the primary, since the replica is more than 0.1 s behind"
    ]


@pytest.mark.parametrize("mishap", ["is out of date", "cancels", "disconnects"])
def test_what_befalls_a_screen_there_raises_nothing_wrong(
    platform, replica, tmp_path, caplog, mishap
):
    platform.override(tmp_path, matchers__milestone=GATED)
    with ThreadPoolExecutor() as pool, connect(replica) as there, psycopg.connect(replica) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1)")
        sweep = pool.submit(platform.sweep, replica_dsn=replica)
        wait_for_blocked(there)
        platform.change("clients", "c1", last_seen_at=NOW)
        if how := {"cancels": "cancel", "disconnects": "terminate"}.get(mishap):
            there.execute(f"SELECT pg_{how}_backend(pid) FROM pg_locks WHERE NOT granted")
            sweep.result()
        gate.commit()
        sweep.result()
    assert platform.open_keys("INACTIVE") == ["INACTIVE:c2", "INACTIVE:c3"]
    assert [line[:34] for line in warnings(caplog)] == [
        "a batch is screened on the primary"
    ] * bool(how)


def test_a_stopped_replica_is_passed_over(platform, standby, replica, cli):
    standby.stop()
    try:
        secret = {"SPOTTER_REPLICA_DSN": make_conninfo(replica, password="hunter2")}
        said = cli("sweep", "--type", "INACTIVE", env=secret).stderr
    finally:
        standby.start()
    assert "screens on the primary, since the replica cannot be reached" in said
    assert "hunter2" not in said
    assert len(platform.open_keys()) == 3


def test_another_database_or_a_wrong_dsn_is_refused(platform, standby, server, cli):
    platform.crowd(1)
    other = standby.dsn(server.conninfo("migrated"))
    with pytest.raises(InvalidInput, match="SPOTTER_REPLICA_DSN names another database"):
        platform.sweep(replica_dsn=other)
    with pytest.raises(InvalidInput, match="SPOTTER_REPLICA_DSN is wrong"):
        platform.sweep(replica_dsn="replica.example")
    assert "names another database" in cli("run", env={"SPOTTER_REPLICA_DSN": other}, code=1).stderr
    assert platform.items() == []


def test_it_needs_no_rights_beyond_those_of_the_python_api(
    platform, replica, new_role, caplog, cli
):
    dsn = new_role("reader_of_replicas")
    cli("grant", "reader_of_replicas", "python")
    platform.conn.execute("GRANT pg_read_all_data TO reader_of_replicas")
    platform.sweep(replica_dsn=replica, dry_run=True)  # Waits until the role has arrived.
    there = make_conninfo(replica, user="reader_of_replicas")
    assert platform.spotter.sweep(dsn, now=NOW, replica_dsn=there).total.raised == 3
    assert warnings(caplog) == []


def test_a_database_that_the_replica_lacks_is_wrong_and_not_away(platform, replica):
    with pytest.raises(InvalidInput, match=r'is wrong: .*database "misspelt" does not exist'):
        platform.sweep(replica_dsn=make_conninfo(replica, dbname="misspelt"))


def test_doctor_says_whether_a_sweep_can_use_it(platform, standby, replica, server, monkeypatch):
    def found(dsn):
        monkeypatch.setenv("SPOTTER_REPLICA_DSN", dsn)
        finding = next(each for check, each in examine(platform.dsn) if check == "replica")
        return f"{finding.level}: {finding.message}"

    assert found(replica).startswith("ok: it follows")
    assert found(platform.dsn).startswith("warning: the replica is the primary itself")
    other = standby.dsn(server.conninfo("migrated"))
    assert found(other).startswith("fault: SPOTTER_REPLICA_DSN names another database")
