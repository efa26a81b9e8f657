import copy
import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spotter import InvalidInput, NotFound, Spotter, SpotterError
from spotter.runtime.manifest_checks import check_manifest, read_manifest
from tests.runtime.strategies import JSON

EXAMPLE = Path(__file__).parents[2] / "examples/checkins"
JOBS = [
    {"kind": "exec", "command": ["cut"], "jobIdentifier": "cut"},
    {"kind": "http", "command": ["serve"], "port": 80, "jobs": [{"identifier": "serve"}]},
]
VALID = {
    **json.loads((EXAMPLE / "config.json").read_text()),
    "containerProfiles": {"video": {"image": "ffmpeg", "resources": {}, "workers": JOBS}},
    "icon": {"any": "thing"},
}


def changed(*changes):
    document = copy.deepcopy(VALID)
    for *steps, last, value in changes:
        node = document
        for step in steps:
            node = node[step]
        node[last] = value
    return document


def places(node, path=()):
    members = (
        node.items() if isinstance(node, dict) else enumerate(node) if type(node) is list else ()
    )
    for step, member in members:
        yield (*path, step)
        yield from places(member, (*path, step))


def copy_of_example(folder, *changes):
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
    (folder / "config.json").write_text(json.dumps(changed(*changes)))
    return folder


def test_a_wrong_manifest_lists_every_error_with_its_path_and_installs_nothing(conn, tmp_path):
    folder = copy_of_example(
        tmp_path,
        ("slug", "core"),
        ("Label", "x"),
        ("tasks", 0, "handler", "identifier", "nobody"),
        ("tasks", 1, "handler", {"type": "docker", "identifier": "video:crop"}),
        ("tasks", 1, "identifier", "notify_coach"),
        ("runtimeWorkers", "review", "entrypoint", "gone.py"),
        ("runtimeWorkers", "report", "entrypoint", "../report.py"),
        ("containerProfiles", "video", "image", "--privileged"),
        ("containerProfiles", "video", "workers", 1, "jobs", 0, "identifier", "cut"),
        ("triggers", 0, "eventIdentifier", "core:object_added"),
        ("triggers", 0, "condition", "a and b"),
        ("triggers", 0, "dataTemplate", "name", "{{ event. }}"),
        ("triggers", 0, "onComplete", 0, "onComplete", [{"taskIdentifier": "absent"}]),
        ("triggers", 1, "config", "interval", 0),
        ("triggers", 2, "triggerKey", "refresh"),
        ("triggers", 2, "config", "expression", "0 0 8 * * 0"),
        ("triggers", 2, "config", "timezone", "UTC+3"),
        ("triggers", 3, "kind", "button"),
    )
    with pytest.raises(InvalidInput) as refusal:
        Spotter.install_app(conn, folder)

    assert {problem.partition(": ")[0] for problem in refusal.value.problems} == {
        "slug",
        "Label",
        "tasks[0].handler.identifier",
        "tasks[1].handler.identifier",
        "tasks[2].identifier",
        "runtimeWorkers.review.entrypoint",
        "runtimeWorkers.report.entrypoint",
        "containerProfiles.video.image",
        "containerProfiles.video.workers[1].jobs[0].identifier",
        "triggers[0].eventIdentifier",
        "triggers[0].condition",
        "triggers[0].dataTemplate",
        "triggers[0].onComplete[0].onComplete[0].taskIdentifier",
        "triggers[1].taskIdentifier",
        "triggers[1].config.interval",
        "triggers[2].taskIdentifier",
        "triggers[2].triggerKey",
        "triggers[2].config.expression",
        "triggers[2].config.timezone",
        "triggers[3]",
    }
    assert Spotter.list_apps(conn) == []


def test_installing_refuses_by_name_what_is_valid_but_cannot_run(conn, tmp_path):
    folder = copy_of_example(
        tmp_path,
        ("runtimeWorkers", "review", "entrypoint", "review.ts"),
        ("tasks", 1, "handler", {"type": "docker", "identifier": "video:serve"}),
    )
    (folder / "workers/review.ts").touch()
    assert read_manifest(folder).slug == "checkins"
    with pytest.raises(
        InvalidInput, match=r"(?s)'review\.ts' is not a Python.*'build_report'.*http"
    ):
        Spotter.install_app(conn, folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_saved_on_windows_reads_the_same(tmp_path, encoding):
    file = tmp_path / "config.json"
    file.write_text(json.dumps(VALID, indent=2), encoding, newline="\r\n")
    assert read_manifest(file) == check_manifest(VALID)


def test_a_whole_number_may_have_a_point():
    interval = ("triggers", 1, "config", "interval")
    assert check_manifest(changed((*interval, 6.0))) == check_manifest(VALID)
    for wrong in (6.5, 1e30):
        with pytest.raises(InvalidInput, match="interval"):
            check_manifest(changed((*interval, wrong)))


@settings(max_examples=300)
@given(st.sampled_from([*places(VALID)]), JSON)
def test_any_damage_to_a_manifest_is_harmless_or_clearly_refused(place, anything):
    try:
        assert check_manifest(changed((*place, anything))).slug
    except InvalidInput as error:
        assert error.problems


def test_an_upgrade_keeps_schedules_and_registered_triggers_that_fit(conn, make_app, set_clock):
    every = {"kind": "interval", "interval": 1, "unit": "hours"}
    hourly = {"kind": "schedule", "triggerKey": "h", "config": every, "taskIdentifier": "kept"}
    app = make_app({"triggers": [hourly]}, kept="pass", dropped="pass")
    extra = {
        "kind": "event",
        "eventIdentifier": "x",
        "triggerKey": "x",
        "taskIdentifier": "dropped",
    }
    Spotter.register_trigger(conn, "gym", extra)
    bucket = Spotter.list_triggers(conn, "gym")[0]["next_bucket"]
    waiting = app.enqueue("dropped")
    set_clock("2099-01-01")

    app.manifest["tasks"].pop()
    with pytest.raises(InvalidInput, match="trigger x: taskIdentifier: 'dropped'"):
        app.install()
    Spotter.unregister_trigger(conn, "gym", "x")

    assert app.install() == {"slug": "gym", "upgraded": True, "cancelled": 1, "warnings": []}
    assert app.task(waiting)["status"] == "cancelled"
    assert [trigger["next_bucket"] for trigger in Spotter.list_triggers(conn, "gym")] == [bucket]


def test_a_disabled_app_rests_and_an_uninstalled_one_is_gone(conn, make_app, work):
    trigger = {"kind": "event", "eventIdentifier": "x", "taskIdentifier": "job"}
    app = make_app({"triggers": [trigger]}, job="pass")
    app.enqueue("job")
    Spotter.disable_app(conn, "gym")
    app.emit("x")
    work.drain(app)
    assert [task["status"] for task in app.tasks()] == ["queued"]

    Spotter.enable_app(conn, "gym")
    work.drain(app)
    app.enqueue("job")
    assert Spotter.uninstall_app(conn, "gym") == 1
    assert [task["status"] for task in app.tasks()] == ["succeeded", "cancelled"]
    with pytest.raises(NotFound, match="spotter apps install"):
        work.drain(app)
    with pytest.raises(NotFound):
        Spotter.uninstall_app(conn, "core")


def test_environment_variables_reach_the_handler_but_not_the_database(conn, make_app, work):
    app = make_app(job="return len(task.env['TOKEN'])")
    app.manifest["runtimeWorkers"]["job"]["environmentVariables"] = {"TOKEN": "hunter2"}
    app.install()
    task_id = app.enqueue("job")
    work.drain(app)
    assert app.task(task_id)["result"] == 7
    assert "hunter2" not in str(conn.execute("SELECT * FROM spotter_private.apps").fetchall())


def test_two_apps_keep_their_own_modules_and_a_broken_one_names_its_line(make_app, work):
    apps = [make_app(slug=slug, job="from . import shared\nreturn shared.NAME") for slug in "ab"]
    for app in apps:
        (app.folder / "workers/shared.py").write_text(f"NAME = {app.slug!r}")
        app.enqueue("job")
    work.drain(*apps)
    assert [app.tasks()[0]["result"] for app in apps] == ["a", "b"]

    (apps[0].folder / "workers/job.py").write_text("\nimport shared")
    with pytest.raises(SpotterError, match=r"job\.py, line 2: .*from \. import shared"):
        work.drain(*apps)
