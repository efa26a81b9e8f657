"""Real processes, real signals and real outages."""

import json
import signal
from itertools import count, pairwise
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import psycopg
import pytest

from spotter import Spotter
from spotter.app.install import migrate
from spotter.db.connection import connect
from testbed.processes import eventually
from testbed.server import Server
from tests.runtime.conftest import App
from tests.support.pooler import pgbouncer

AFTER = [{"taskIdentifier": "after", "dataTemplate": {"result": "{{ task.result }}"}}]
ON_GO = {"kind": "event", "eventIdentifier": "go", "taskIdentifier": "job", "onComplete": AFTER}
LISTENERS = "FROM pg_stat_activity WHERE datname = current_database() AND query = 'LISTEN spotter'"
SWEEPER = """
    SELECT worker FROM spotter_private.leases
    JOIN spotter_private.task_kinds AS kind ON kind.id = exclusive_kind_id AND identifier = 'sweep'
"""


def expire_leases(conn):
    conn.execute("UPDATE spotter_private.leases SET expires_at = now()")


@pytest.fixture
def start_two_services(cli, tmp_path):
    """Gives each `spotter run` by its process id, and the file that both log to."""

    def start(app, *options):
        log = tmp_path / "services.log"
        with log.open("a") as file:
            pair = [cli.start("run", "--app", app.folder, *options, stderr=file) for _ in range(2)]
        eventually(lambda: log.read_text().count("worker started") == 2)
        return {service.pid: service for service in pair}, log

    return start


def is_idle(conn):
    return not conn.execute("SELECT FROM spotter_private.queue").rowcount


def sweeps(conn):
    return Spotter.list_tasks(conn, task="sweep", status="succeeded")[::-1]


def test_a_handler_that_kills_its_process_fails_alone_after_five_attempts(conn, cli, make_app):
    poison = "mark('tried'); os.kill(os.getpid(), signal.SIGKILL)"
    app = make_app(job=f"if task.data: {poison}", after="pass")
    app.enqueue_many("job", [{}] * 50)
    deadly = app.enqueue("job", {"deadly": True}, on_complete=AFTER)
    app.enqueue_many("job", [{}] * 50)

    cli("worker", "--drain", "--app", app.folder, code=-signal.SIGKILL)
    expire_leases(conn)
    cli("worker", "--drain", "--app", app.folder)

    task = app.task(deadly)
    assert (task["status"], task["attempts"], task["error"]["code"]) == ("failed", 5, "LEASE_LOST")
    assert len(app.marks("tried")) == 6  # The first loss was among others, and used no attempt.
    assert [task["attempts"] for task in app.tasks("job", "succeeded")] == [1] * 100
    assert [task["status"] for task in app.tasks("after")] == ["succeeded"]


def test_an_attempt_that_lost_its_lease_is_refused(conn, cli, make_app):
    job = """
        mark("began", os.getpid())
        wait_for(f"go{os.getpid()}")
        task.emit("done")
        return os.getpid()
    """
    app = make_app(job=job, after="pass")
    task_id = app.enqueue("job", on_complete=AFTER)
    first = cli.start("worker", "--drain", "--app", app.folder, "--lease-seconds", 1)
    eventually(lambda: app.marks("began"))
    first.send_signal(signal.SIGSTOP)
    cli.start("worker", "--app", app.folder)
    [second_pid] = map(int, eventually(lambda: app.marks("began")[1:]))

    app.release(f"go{first.pid}")
    first.send_signal(signal.SIGCONT)
    assert "outcome refused" in first.communicate(timeout=30)[1]
    assert app.task(task_id)["status"] == "running"

    app.release(f"go{second_pid}")
    assert app.wait(task_id)["result"] == second_pid
    assert [child["data"] for child in app.tasks("after")] == [{"result": second_pid}]
    assert len(Spotter.list_events(conn)) == 1


def test_sigterm_finishes_what_it_can_and_hands_back_the_rest(cli, make_app):
    app = make_app(
        polite="mark('began'); task.stopping.wait()", deaf="mark('began'); time.sleep(99)"
    )
    polite, deaf = app.enqueue("polite"), app.enqueue("deaf")
    worker = cli.start("worker", "--app", app.folder, "--grace-seconds", 0.3)
    eventually(lambda: len(app.marks("began")) == 2)

    worker.terminate()
    log = [json.loads(line) for line in worker.communicate(timeout=30)[1].splitlines()]

    assert (worker.returncode, log[-1]["message"]) == (0, "worker stopped")
    assert app.task(polite)["status"] == "succeeded"
    assert (app.task(deaf)["status"], app.task(deaf)["attempts"]) == ("queued", 0)


def test_a_worker_listens_again_after_losing_its_connection(conn, cli, make_app):
    app = make_app(job="pass")
    cli.start("worker", "--app", app.folder)
    [(lost,)] = eventually(lambda: conn.execute(f"SELECT pid {LISTENERS}").fetchall())

    conn.execute("SELECT pg_terminate_backend(%s, 5000)", [lost])
    app.wait(app.enqueue("job"))
    eventually(lambda: conn.execute(f"SELECT {LISTENERS} AND pid <> %s", [lost]).rowcount)
    task = app.wait(app.enqueue("job"))

    assert (task["started_at"] - task["created_at"]).total_seconds() < 1


def test_two_services_make_one_sweep_an_hour_and_a_kill_loses_nothing(
    conn, dsn, make_app, set_clock, start_two_services
):
    app = make_app({"triggers": [ON_GO]}, job="mark('began'); wait_for('go')", after="pass")
    services, _ = start_two_services(app, "--lease-seconds", 2)
    eventually(lambda: is_idle(conn))
    conn.execute("SELECT spotter.emit('gym', 'go') FROM generate_series(1, 40)")
    eventually(lambda: len(app.marks("began")) == 20)

    with psycopg.connect(dsn) as blocker:  # Keeps the sweep running until its process is killed.
        blocker.execute("LOCK spotter_source.studios")
        set_clock("2099-05-04T10:00Z")
        [(sweeper,)] = eventually(lambda: conn.execute(SWEEPER).fetchall())
        services[int(sweeper.split(":")[-2])].kill()
    app.release()
    seconds = count(1)

    def is_idle_a_second_later():
        """The clock must move, for a task that the lock set back to fall due."""
        minute, second = divmod(next(seconds), 60)
        set_clock(f"2099-05-04T10:{minute:02}:{second:02}Z")
        return is_idle(conn)

    eventually(is_idle_a_second_later)  # An unfinished sweep would skip the next hour.
    set_clock("2099-05-04T11:00Z")

    def scheduled():
        contexts = [task["invocation"]["invokeContext"] for task in sweeps(conn)]
        buckets = [context.get("timestampBucket", "") for context in contexts]
        return [bucket[11:16] for bucket in buckets if bucket.startswith("2099")]

    eventually(lambda: len(scheduled()) >= 2 and is_idle(conn))
    assert [task["status"] for task in app.tasks()] == ["succeeded"] * 80
    assert scheduled() == ["10:00", "11:00"]


def test_workers_behind_pgbouncer_double_nothing_and_leave_nothing(
    conn, dsn, make_app, start_two_services
):
    app = make_app({"triggers": [ON_GO]}, job="task.log('x'); mark('ran', task.id)", after="pass")
    with pgbouncer(dsn) as pooled, connect(pooled) as host:
        _, log = start_two_services(app, "--dsn", pooled)
        Spotter.enqueue_many(host, "core", "sweep", [{}] * 4)
        for _ in range(100):
            Spotter.emit(host, "gym", "go")
        eventually(lambda: len(app.tasks(status="succeeded")) == 200 and is_idle(conn))

        assert (len(app.tasks()), len(app.marks("ran"))) == (200, 100)
        spans = sorted((task["started_at"], task["finished_at"]) for task in sweeps(conn))
        assert len(spans) >= 5
        assert all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
        assert '"warning"' not in log.read_text()
        # The workers are still polling, and each poll holds a lock for a moment.
        for held in ("pg_locks WHERE locktype = 'advisory'", "spotter_private.leases"):
            eventually(lambda held=held: not conn.execute(f"SELECT FROM {held}").rowcount)
        assert host.execute("SELECT pg_listening_channels()").fetchall() == []


def test_an_outcome_is_kept_through_a_crash_of_the_server(cli, tmp_path):
    with Server(durable=True) as server:
        with connect(server.conninfo()) as conn:
            migrate(conn)
            handlers = {"job": "mark('began'); wait_for('go'); mark('ended')", "after": "pass"}
            app = App(conn, tmp_path, "gym", {}, handlers)
            app.install()
            app.enqueue("job", on_complete=AFTER)
        worker = cli.start("worker", "--dsn", server.conninfo(), "--app", app.folder)
        eventually(lambda: app.marks("began"))

        server.child_process.send_signal(signal.SIGQUIT)
        server.child_process.wait()
        app.release()
        eventually(lambda: app.marks("ended"))
        server.start()

        with connect(server.conninfo()) as app.conn:
            eventually(lambda: len(app.tasks(status="succeeded")) == 2)
        assert (worker.poll(), len(app.marks("began"))) == (None, 1)


def test_metrics_and_health_follow_the_worker(cli, make_app):
    app = make_app(job="pass", stuck="wait_for('go')")
    worker = cli.start("run", "--app", app.folder, "--metrics-port", 0)
    serving = json.loads(worker.stderr.readline())
    assert serving["host"] == "127.0.0.1"

    def get(path):
        try:
            with build_opener(ProxyHandler({})).open(
                f"http://127.0.0.1:{serving['port']}{path}"
            ) as answer:
                return answer.read().decode()
        except HTTPError as error:
            return error.code

    app.enqueue("job")
    app.wait(app.enqueue("stuck"), "running")
    counted = 'spotter_task_attempts_total{app="gym",outcome="succeeded",task="job"} 1.0'
    eventually(lambda: counted in get("/metrics"))
    assert 'spotter_tasks_running{app="gym",task="stuck"} 1.0' in get("/metrics")
    assert get("/health") == "ok\n"
    worker.terminate()
    eventually(lambda: get("/health") == 503)


def test_a_service_with_no_dsn_refuses_to_start(cli):
    assert "--embedded" in cli("run", env={"SPOTTER_DSN": ""}, code=2).stderr
