"""No container engine runs here: a stand-in takes docker's arguments and runs a real process."""

import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from testbed.processes import eventually

JOB = """
import json, sys, time
data = json.load(sys.stdin)["data"]
for line in data.get("lines", []):
    print(line if isinstance(line, str) else json.dumps(line), flush=True)
print(data.get("stderr", ""), end="", file=sys.stderr)
time.sleep(data.get("sleep", 0))
sys.exit(data.get("exit"))
"""
COMMAND = [sys.executable, "-IS", "-c", JOB]


@pytest.fixture
def app(make_app):
    resources = {"gpu": True, "memoryMB": 512, "cpuCores": 1.5}
    worker = {"kind": "exec", "command": COMMAND, "jobIdentifier": "cut"}
    profile = {"image": "tools:1", "resources": resources, "workers": [worker]}
    app = make_app({"containerProfiles": {"video": profile}}, job="", after="pass")
    app.manifest["tasks"][0]["handler"] = {"type": "docker", "identifier": "video:cut"}
    del app.manifest["runtimeWorkers"]["job"]
    app.install()
    stand_in = Path(__file__).with_name("docker_stand_in.py")
    app.docker = shlex.join([sys.executable, "-IS", str(stand_in), str(app.folder)])
    return app


def failure(**error):
    return {"lines": [{"type": "completion", "success": False, "error": error}]}


def test_a_job_gets_its_limits_and_reports_by_json_lines(app, work):
    lines = [
        {"type": "progress", "details": {"percent": 40}},
        {"type": "log", "level": "warn", "message": "dark"},
        "[1]",
        {"type": "completion", "success": True, "result": {"frames": 9}},
    ]
    chain = [{"taskIdentifier": "after", "dataTemplate": {"by": "{{ executorMetadata.type }}"}}]
    task_id = app.enqueue("job", {"lines": lines, "pad": "x" * 200_000}, on_progress=chain)
    work.drain(app, docker=app.docker)

    task = app.task(task_id)
    assert (task["result"], task["progress"]["details"]) == ({"frames": 9}, {"percent": 40})
    assert [(e["level"], e["message"]) for e in task["task_log"]] == [
        ("warn", "dark"),
        ("info", "[1]"),
    ]
    assert [child["data"] for child in app.tasks("after")] == [{"by": "docker"}]
    [call] = map(json.loads, app.marks("calls"))
    limits = ["--memory", "512m", "--cpus", "1.5", "--gpus", "all"]
    assert call == ["run", "--rm", "--interactive", "--name", call[4], *limits, "tools:1", *COMMAND]


def test_each_way_for_a_job_to_fail_is_named(app, work):
    cases = [
        (failure(code="CODEC", message="unknown codec"), "CODEC", "unknown codec"),
        (failure(message="busy", requeueDelayMs=-1), "INVALID_RETRY_DELAY", "0 to 30 days"),
        (failure(message="busy", requeueDelayMs=10**18), "INVALID_RETRY_DELAY", "0 to 30 days"),
        ({"exit": "out of disk"}, "DOCKER_EXIT", "status 1: out of disk"),
        ({}, "DOCKER_EXIT", "without a completion line"),
    ]
    ids = app.enqueue_many("job", [data for data, _, _ in cases])
    later = app.enqueue("job", failure(message="busy", requeueDelayMs=60_000))
    work.drain(app, docker=app.docker)

    for task_id, (_, code, words) in zip(ids, cases, strict=True):
        error = app.task(task_id)["error"]
        assert error["code"] == code
        assert words in error["message"]
    assert app.task(later)["system_log"][-1]["delayMs"] == 60_000


def test_a_retry_policy_covers_a_crash_but_not_a_reported_failure(app, work):
    for task in app.manifest["tasks"]:
        task["retry"] = {"backoffSeconds": 3600}
    app.install()
    app.enqueue_many("job", [{"exit": "out of disk"}, failure(code="CODEC", message="unknown")])
    work.drain(app, docker=app.docker)
    assert [task["status"] for task in app.tasks()] == ["queued", "failed"]


def test_a_failure_of_the_engine_is_retried_and_not_blamed_on_the_job(app, work):
    cases = [
        {"exit": 125, "stderr": "Error response from daemon: toomanyrequests"},
        {"exit": 126, "stderr": "permission denied while trying to connect to the Docker daemon"},
        {"exit": 1, "stderr": "failed to connect to the docker API at unix:///run/docker.sock"},
    ]
    ids = app.enqueue_many("job", cases)
    no_command = app.enqueue("job", {"exit": 127, "stderr": "executable file not found"})
    work.drain(app, docker=app.docker)
    ids.append(app.enqueue("job"))
    work.drain(app, docker=str(app.folder / "absent"))

    for task in map(app.task, ids):
        assert task["status"] == "queued" and "DOCKER_UNAVAILABLE" in repr(task["system_log"])
    assert "toomanyrequests" in repr(app.task(ids[0])["system_log"])
    assert app.task(no_command)["error"]["code"] == "DOCKER_EXIT"


@pytest.mark.parametrize("victim", ["job", "client"])
def test_a_job_that_is_signalled_along_with_its_worker_is_handed_back(app, work, victim):
    task_id = app.enqueue("job", {"lines": ["up"], "sleep": 99})
    worker = work.start(app, docker=app.docker)
    eventually(lambda: app.task(task_id)["task_log"] and app.marks("client"))
    container = json.loads(app.marks("calls")[0])[4]
    client, job = (int(app.marks(name)[0]) for name in ("client", container))

    os.kill(job, signal.SIGTERM) if victim == "job" else os.killpg(client, signal.SIGTERM)
    eventually(lambda: not is_running(client))
    worker.stop()
    worker.thread.join()

    assert (app.task(task_id)["status"], app.task(task_id)["attempts"]) == ("queued", 0)


def test_a_job_that_outlasts_shutdown_has_its_container_killed(app, work):
    task_id = app.enqueue("job", {"lines": ["up"], "sleep": 99})
    worker = work.start(app, docker=app.docker, grace=0)
    eventually(
        lambda: app.task(task_id)["task_log"] and app.marks(json.loads(app.marks("calls")[0])[4])
    )
    worker.stop()
    app.wait(task_id, "queued")

    eventually(lambda: len(app.marks("calls")) == 2)
    run, kill = map(json.loads, app.marks("calls"))
    assert kill == ["kill", run[4]]
    eventually(lambda: not is_running(int(app.marks(run[4])[0])))


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] not in ("", "Z")
