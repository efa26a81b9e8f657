"""Apps written into a temporary folder, and workers to run them."""

import json
import textwrap
import threading
from contextlib import ExitStack, contextmanager

import pytest
from psycopg.sql import SQL

from spotter import Spotter
from spotter.runtime.builtins import register_builtins
from spotter.runtime.worker.options import Options
from spotter.runtime.worker.worker import Worker
from testbed.processes import eventually

PRELUDE = """\
import asyncio, os, signal, time
from pathlib import Path
import spotter
HERE = Path(__file__).parent.parent

def mark(name, text=""):
    with (HERE / name).open("a") as file:
        file.write(f"{text}\\n")

def wait_for(name):
    while not (HERE / name).exists():
        time.sleep(0.01)

"""


class App:
    """Each keyword is a task, and its value the body of that task's `handle(task)`."""

    def __init__(self, conn, folder, slug, manifest, handlers):
        self.conn, self.folder, self.slug = conn, folder, slug
        (folder / "workers").mkdir(parents=True, exist_ok=True)
        timeout = manifest.pop("timeoutSeconds", 300)
        for name, body in handlers.items():
            head = "async def" if "await " in body else "def"
            code = textwrap.indent(textwrap.dedent(body), "    ")
            (folder / f"workers/{name}.py").write_text(f"{PRELUDE}{head} handle(task):\n{code}\n")
        self.manifest = {
            "slug": slug,
            "label": "Test",
            "description": "An app for one test",
            "runtimeWorkers": {
                name: {"entrypoint": f"{name}.py", "description": name} for name in handlers
            },
            "tasks": [
                {
                    "identifier": name,
                    "label": name,
                    "description": name,
                    "handler": {"type": "runtime", "identifier": name},
                    "timeoutSeconds": timeout,
                }
                for name in handlers
            ],
            **manifest,
        }

    def install(self):
        (self.folder / "config.json").write_text(json.dumps(self.manifest))
        return Spotter.install_app(self.conn, self.folder)

    def enqueue(self, task, data=None, **options):
        return Spotter.enqueue(self.conn, self.slug, task, data, **options)

    def enqueue_many(self, task, data, **options):
        return Spotter.enqueue_many(self.conn, self.slug, task, data, **options)

    def emit(self, identifier, data=None, **targets):
        return Spotter.emit(self.conn, self.slug, identifier, data, **targets)

    def task(self, task_id):
        return Spotter.get_task(self.conn, task_id)

    def tasks(self, task=None, status=None):
        found = Spotter.list_tasks(self.conn, app=self.slug, task=task, status=status, limit=9999)
        return found[::-1]

    def wait(self, task_id, status="succeeded"):
        eventually(lambda: self.task(task_id)["status"] == status)
        return self.task(task_id)

    def marks(self, name):
        file = self.folder / name
        return file.read_text().splitlines() if file.exists() else []

    def release(self, name="go"):
        (self.folder / name).touch()


@pytest.fixture
def make_app(conn, tmp_path):
    def make(manifest=None, slug="gym", **handlers):
        app = App(conn, tmp_path / slug, slug, dict(manifest or {}), handlers)
        app.install()
        return app

    return make


@pytest.fixture
def work(conn, dsn):
    """Workers in this process, whose only built-ins are the bundles given."""

    class Work:
        def worker(self, apps, bundles=(), dsn=dsn, **options):
            register_builtins(conn, bundles)
            return Worker(Options(dsn, apps=[app.folder for app in apps], **options), bundles)

        def drain(self, *apps, **options):
            self.worker(apps, drain=True, **options).run()

        def start(self, *apps, **options):
            return stack.enter_context(_in_background(self.worker(apps, **options)))

    with ExitStack() as stack:
        yield Work()


@contextmanager
def _in_background(worker):
    thread = worker.thread = threading.Thread(target=worker.run)
    thread.start()
    try:
        eventually(worker.is_healthy)
        yield worker
    finally:
        worker.stop()
        worker.stop()
        thread.join()


@pytest.fixture
def set_clock(conn):
    """Moves the engine's clock for every session at once, those of other processes included."""

    def move(moment):
        conn.execute(
            SQL("""
                CREATE OR REPLACE FUNCTION spotter.now() RETURNS timestamptz
                LANGUAGE sql STABLE RETURN {}::timestamptz
            """).format(moment)
        )

    return move
