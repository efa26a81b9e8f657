"""Writes the text of every statement that really runs into a folder: for lint, and for `diff -r`.

    python -m tests.support.statements FOLDER [--cover]

It takes a tour of the product on a throwaway server, and keeps each distinct statement that is
sent. One that the tour misses is rendered as it stands; if it has variants, that is an error.
With --cover, a statement is left out if each of its lines stands in one that is written.
"""

import json
import re
import sys
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout, suppress
from datetime import UTC, datetime, timedelta
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from spotter import Spotter
from spotter.cli.main import cli
from spotter.db import templates
from spotter.db.connection import connect
from spotter.db.statement import Statement
from testbed.server import Server
from tests.support.platform import write_overrides

TELL = {"notify": True, "notifyBody": "Hello"}
NODES = [
    {"id": "ask", "type": "branch", "condition": "client.id != ''"},
    {"id": "tell", "type": "message", "body": "Hello"},
    {"id": "rest", "type": "wait", "value": 1},
    {"id": "still", "type": "branch", "condition": "current.days > 0"},
    {"id": "call", "type": "task"},
]
SETTINGS = [
    {"studioId": "demo1", "type": "INACTIVE", "flow": {"nodes": NODES}},
    {"studioId": "demo2", "type": "INACTIVE", "assigneeCoachIds": ["x"], "planIds": ["x"], **TELL},
    {"studioId": "demo2", "type": "FORM_FILLED", "formIds": ["x"]},
    {"studioId": "demo1", "type": "SUBSCRIPTION_ASSIGNED", "thresholdValue": 1},
    *(
        {"studioId": "demo1", "type": type}
        for type in ("FORM_SENT", "FORM_FEEDBACK_SENT", "FORM_FILLED_OVERDUE", "MILESTONE")
    ),
    *({"studioId": "demo2", "type": type} for type in ("PLAN_EXPIRED", "TRAINING_DROPPED")),
]
MILESTONE = (templates.SQL_ROOT / "matchers" / "milestone.sql").read_text()
CATALOGUE = """[FORM_FILLED_OVERDUE]
[RECORD]
swept = false
enabled = true
title.en = "Record"
"""
HISTORY = """studio_id,client_id,key,type,entity,status,created_at
demo1,c1,old,INACTIVE,c1,DONE,2020-01-01T00:00Z
"""


def tour(dsn, folder):
    def command(line):
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()), suppress(SystemExit):
            cli.main([*line.format(folder).split(), "--dsn", dsn], standalone_mode=False)

    (folder / "settings.json").write_text(json.dumps(SETTINGS))
    (folder / "history.csv").write_text(HISTORY)
    (folder / "catalogue.toml").write_text(CATALOGUE)
    write_overrides(folder, matchers__record="SELECT c.*, NULL AS failed_gate FROM candidates AS c")
    write_overrides(folder, matchers__milestone=MILESTONE + "\n-- A DBA's copy.\n")
    command("migrate")
    command("demo --studios 2 --trainees 60")
    for line in (
        "migrate",
        "automations preview {0}/settings.json",
        "automations import {0}/settings.json",
        "automations list",
        "messages quiet-hours 02:00 03:00",
        "inbox import {0}/history.csv",
        "inbox --status all",
        "sweep --dry-run",
        "sweep --client c1",
        "why demo1 c1",
        "matchers explain NO_WORKOUT",
        "matchers explain FORM_FILLED",
        "matchers test FORM_FILLED",
        "doctor",
        "report --json",
    ):
        command(line + " --sql-dir {0}")
    spotter = Spotter(folder)
    with connect(dsn) as conn:
        conn.execute("UPDATE spotter_source.clients SET last_seen_at = now() - interval '8 days'")
        conn.execute("""
            INSERT INTO spotter_source.clients (studio_id, id, first_name, created_at)
            SELECT 'demo1', 'surge' || n, 'Trainee', now() - interval '8 days'
            FROM generate_series(1, 60) AS n""")
        conn.execute("""
            INSERT INTO spotter_source.subscriptions (studio_id, id, client_id, plan_id)
            VALUES ('demo1', 'new', 'c1', 'p');
            INSERT INTO spotter_source.form_assignments VALUES ('demo1', 'a', 'c1', 'check-in',
                'PENDING', now());
            SELECT spotter.enqueue('core', 'check_scheduled_forms')""")
        spotter.sweep(dsn)
        spotter.sweep(dsn, batch_size=10, types=["INACTIVE"])
        spotter.form_feedback_sent(conn, "demo1", "response1")
        spotter.subscription_assigned(conn, "demo1", "new")
        spotter.raise_event(conn, "demo1", "RECORD", "c1", "set1")
        spotter.coaches_changed(conn, "demo1", "c1")
        spotter.client_changed(conn, "demo1", "c1")
        spotter.count_items(conn, "demo1")
        spotter.find_studios(conn)
        spotter.get_client(conn, "demo1", "c1")
        for read in ("get_studio", "find_clients", "find_coaches", "find_forms", "find_plans"):
            getattr(spotter, read)(conn, "demo1")
        spotter.cards(conn, "demo1")
        spotter.timeline(conn, "demo1", "c1")
        spotter.why_owners(conn, "demo1", "c1")
        spotter.name_clients(conn, [("demo1", "c1")])
        spotter.preview(conn, {"studioId": "demo1", "type": "FORM_FILLED", **TELL})
        spotter.item_outcomes(conn, "demo1")
        with connect(dsn) as other, other.transaction():
            spotter.client_changed(other, "demo1", "c1")
            spotter.client_changed(conn, "demo1", "c2")  # Is queued, since the studio is busy.
        spotter.snooze_item(conn, "demo1", spotter.inbox(conn, "demo1")[0]["id"], datetime.now(UTC))
    spotter.drain(dsn, now=datetime.now(UTC) + timedelta(1.5), sender=id)


def record():
    """The statements that the tour sent, and the names of the templates that it rendered."""
    sent, rendered = {}, set()
    run, render = Statement.run, templates.Templates.render
    with (
        patch.object(Statement, "run", lambda s, *a, **k: run(sent.setdefault(s.text, s), *a, **k)),
        patch.object(
            templates.Templates,
            "render",
            lambda t, name, /, **k: rendered.add(name) or render(t, name, **k),
        ),
        Server() as server,
        TemporaryDirectory() as folder,
    ):
        tour(server.conninfo(), Path(folder))
    return list(sent), rendered


def shipped_names():
    for path in sorted(templates.SQL_ROOT.rglob("*.sql")):
        name, text = str(path.relative_to(templates.SQL_ROOT).with_suffix("")), path.read_text()
        if queries := templates.named_queries(text):
            yield from (f"{name}#{query}" for query in queries)
        elif "{% macro" not in text:  # Macros are linted where they are called.
            yield name


def without_label(text):
    return text.splitlines()[text.startswith("/* spotter") :]


def covering(texts):
    """Few statements that hold every line between them. sqlfluff reads slowly."""
    lines = {
        text: {re.sub(r"\$\d+", "$", line).strip() for line in without_label(text)}
        for text in texts
    }
    seen = set()
    while lines := {text: new for text, own in lines.items() if (new := own - seen)}:
        best = max(lines, key=lambda text: len(lines[text]) / len(text))
        seen |= lines[best]
        yield best


def write(folder, cover):
    sent, rendered = record()
    missed = [templates.sql(name).text for name in shipped_names() if name not in rendered]
    variants = Counter()
    folder.mkdir(exist_ok=True)
    texts = sorted({re.sub(r"^EXPLAIN \(ANALYZE.*\n", "", text) for text in (*sent, *missed)})
    for text in covering(texts) if cover else texts:
        stem = re.sub(r"\W+", "_", text.partition("\n")[0].removeprefix("/* spotter"))
        stem = stem.strip("_")[:60]
        variants[stem] += 1
        (folder / f"{stem}.{variants[stem]}.sql").write_text(text, "utf-8")


if __name__ == "__main__":
    write(Path(sys.argv[1]), "--cover" in sys.argv)
