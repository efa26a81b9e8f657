"""The example app, the manual's expressions, and the runtime's commands."""

import json
import re
import signal
from types import SimpleNamespace

from spotter import Spotter
from spotter.runtime.expressions import compile_condition, compile_template
from tests.support.docs import ROOT, blocks

EXAMPLE = ROOT / "examples/checkins"


def notices(conn):
    sent = Spotter.list_tasks(conn, task="notify_coach", status="succeeded")
    return [task["task_log"][0]["message"] for task in sent]


def test_the_examples_schedules_fire(conn, work, set_clock):
    set_clock("2026-06-07T04:00Z")
    Spotter.install_app(conn, EXAMPLE)
    set_clock("2026-06-07T06:00Z")
    work.drain(SimpleNamespace(folder=EXAMPLE), schedules=True)

    reports = Spotter.list_tasks(conn, task="build_report", status="succeeded")
    assert {task["invocation"]["invokeContext"]["timestampBucket"] for task in reports} == {
        "2026-06-07T05:00:00.000Z",
        "2026-06-07T06:00:00.000Z",
    }
    assert notices(conn) == ["The weekly report is ready"]


def test_the_manuals_expressions():
    scope, template, rendered = map(json.loads, blocks("reference/expressions.md", "json"))
    assert compile_template(template)(scope) == rendered
    assert all(
        compile_condition(line)(scope)
        for line in blocks("reference/expressions.md", "js")[0].splitlines()
    )


def test_steering_tasks_from_the_command_line(cli, make_app, work):
    app = make_app(job="task.log('\\x1b[2J'); raise ValueError('no \\x1b[31mweight')")
    watch = cli.start("tasks", "watch", "--json")
    watch.stderr.readline()
    task_id = cli.json("tasks", "enqueue", "gym", "job", "--data", "@-", input='{"kg": 1}')["id"]
    work.drain(app)

    shown = cli("tasks", "show", task_id).stdout
    assert "ValueError: no \\x1b[31mweight" in shown
    assert "\x1b" not in shown
    cli("tasks", "retry", task_id)
    cli("tasks", "cancel", task_id)
    assert "there is no task 99" in cli("tasks", "cancel", 99, code=1).stderr

    heard = [json.loads(watch.stdout.readline())["status"] for _ in range(3)]
    assert heard == ["running", "failed", "cancelled"]
    watch.send_signal(signal.SIGINT)
    assert watch.wait() == 0


def test_managing_apps_and_triggers_from_the_command_line(cli, make_app):
    make_app(job="pass")
    trigger = {"kind": "event", "eventIdentifier": "x", "taskIdentifier": "job", "triggerKey": "k"}
    cli("triggers", "register", "gym", "-", input=json.dumps(trigger))
    assert re.search(r"gym +k +registered +x +job", cli("triggers", "list").stdout)
    cli("triggers", "unregister", "gym", "k")
    cli("apps", "disable", "gym")
    assert re.search(r"gym +Test +no", cli("apps", "list").stdout)
    cli("apps", "uninstall", "gym")
    assert "no app 'gym'" in cli("events", "emit", "gym", "x", code=1).stderr
