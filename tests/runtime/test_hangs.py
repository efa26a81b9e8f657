"""Connections that stay open but go silent, and a role with defaults of its own."""

import json

import pytest

from spotter import Spotter
from spotter.runtime.worker import worker as worker_module
from testbed.processes import eventually
from testbed.proxy import Proxy

EVERY_ONE = 10**6


@pytest.fixture
def proxy(dsn):
    proxy = Proxy(dsn)
    with proxy.listening() as proxy.address:
        yield proxy


@pytest.fixture
def start_behind_proxy(work, proxy):
    return lambda app, **options: work.start(app, dsn=proxy.address, **options)


def test_a_sweep_whose_connection_hangs_is_run_again(conn, cli, proxy):
    def swept():
        return Spotter.list_tasks(conn, task="sweep", status="succeeded")

    cli.start("run", "--dsn", proxy.address, env={"SPOTTER_DATABASE_TIMEOUT": "1"})
    eventually(swept)
    proxy.hang_on(b"INSERT INTO spotter_private.sweeps")
    task_id = Spotter.enqueue(conn, "core", "sweep")

    [task] = eventually(lambda: [task for task in swept() if task["id"] == task_id])
    assert (proxy.hung, task["attempts"]) == (1, 1)
    assert "did not answer" in task["system_log"][1]["error"]["message"]


def test_a_worker_that_cannot_record_outcomes_says_so_and_lets_go(
    make_app, work, proxy, start_behind_proxy, monkeypatch
):
    monkeypatch.setenv("SPOTTER_DATABASE_TIMEOUT", "0.5")
    monkeypatch.setattr(worker_module, "_HEALTHY_WITHIN", 1.5)
    monkeypatch.setattr(worker_module, "_LAST_WRITES", 0)
    app = make_app(job="pass")
    proxy.hang_on(b"finish_tasks", EVERY_ONE)
    worker = start_behind_proxy(app, lease=0.5)
    task_id = app.enqueue("job")

    eventually(lambda: "LEASE_LOST" in json.dumps(app.task(task_id)["system_log"]))
    eventually(lambda: "its settle loop is stalled" in worker.ailments())


def test_a_hung_heartbeat_costs_no_lease(make_app, proxy, start_behind_proxy):
    app = make_app(job="wait_for('go')")
    proxy.hang_on(b"renew_leases")
    start_behind_proxy(app, lease=3)
    task_id = app.enqueue("job")
    eventually(lambda: proxy.hung)
    [(expiry,)] = app.conn.execute("SELECT expires_at FROM spotter_private.leases")
    renewed = "SELECT FROM spotter_private.leases WHERE expires_at > %s"
    eventually(lambda: app.conn.execute(renewed, [expiry]).rowcount)
    app.release()
    assert len(app.wait(task_id)["system_log"]) == 2


def test_sigterm_hands_back_while_a_claim_hangs(cli, make_app, proxy):
    app = make_app(job="mark('began'); time.sleep(99)")
    task_id = app.enqueue("job")
    worker = cli.start("worker", "--dsn", proxy.address, "--app", app.folder, "--grace-seconds", 0)
    eventually(lambda: app.marks("began"))
    proxy.hang_on(b"after_id")
    eventually(lambda: proxy.hung)

    worker.terminate()
    assert worker.wait(20) == 0
    assert app.task(task_id)["status"] == "queued"


def test_sigterm_ends_a_process_whose_handler_left_a_thread(cli, make_app):
    job = """
        import threading
        spotter.app.service._SECONDS_TO_EXIT = 0.5
        threading.Thread(target=time.sleep, args=[99], daemon=False).start()
    """
    app = make_app(job=job)
    worker = cli.start("worker", "--app", app.folder, "--grace-seconds", 0)
    app.wait(app.enqueue("job"))
    worker.terminate()
    assert "did not end by itself" in worker.communicate(timeout=20)[1]


def test_a_roles_defaults_double_no_task_and_break_no_command(conn, cli, make_app, work):
    app = make_app(job="mark('ran', task.id)")
    for default in ("default_transaction_isolation = 'repeatable read'", "DateStyle = 'SQL, DMY'"):
        conn.execute(f"ALTER DATABASE {conn.info.dbname} SET {default}")
    for _ in range(2):
        work.start(app, lease=1)
    ids = [app.enqueue("job") for _ in range(300)]

    eventually(lambda: len(app.tasks(status="succeeded")) == len(ids))
    assert sorted(map(int, app.marks("ran"))) == ids
    assert cli.json("tasks", "show", ids[0])["status"] == "succeeded"
