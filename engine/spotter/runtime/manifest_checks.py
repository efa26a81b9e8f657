"""Checking manifests and their parts, and reporting every error at once with its path."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from spotter.documents import read_json
from spotter.errors import InvalidInput, Problem, Steps, format_path
from spotter.runtime.manifest import Chains, Declared, Manifest, Trigger
from spotter.runtime.payloads import MAX_BYTES, encode
from spotter.validation import problems_in

Found = list[tuple[Steps, str]]


def read_manifest(path: Path) -> Manifest:
    """From an app's folder, or from a manifest alone, whose entrypoints are then not looked for."""
    file = path / "config.json" if path.is_dir() else path
    if not file.exists():
        raise InvalidInput(f"there is no file {file}")
    with file.open("rb") as content:
        document = read_json(content, MAX_BYTES)
    return check_manifest(document, path / "workers" if path.is_dir() else None, str(file))


def read_runnable(folder: Path) -> Manifest:
    """An app that this engine can run, as well as a valid one."""
    if not folder.is_dir():
        raise InvalidInput(f"{folder} is not an app's folder")
    manifest = read_manifest(folder)
    problems = [
        Problem(
            ("runtimeWorkers", name, "entrypoint"),
            f"{worker.entrypoint!r} is not a Python (.py) file",
        )
        for name, worker in manifest.runtime_workers.items()
        if not worker.entrypoint.endswith(".py")
    ] + [
        Problem(
            ("tasks", index, "handler"),
            f"the task {task.identifier!r} is on the http job "
            f"{task.handler.identifier!r}, and only exec jobs can run",
        )
        for index, task in enumerate(manifest.tasks)
        if task.handler.type == "docker" and not manifest.exec_job(task.handler.identifier)
    ]
    if problems:
        raise InvalidInput(f"the app {manifest.slug!r} cannot run here", problems)
    return manifest


def check_manifest(
    document: Any, workers_folder: Path | None = None, name: str = "the manifest"
) -> Manifest:
    repeats = [
        *_repeats(_find(document, "tasks", "*", "identifier"), "task"),
        *_repeats(_jobs(document), "job"),
        *_repeats(_find(document, "triggers", "*", "triggerKey"), "trigger key"),
    ]
    manifest: Manifest = _check(
        Manifest, document, _declared(document, workers_folder), name, repeats
    )
    return manifest


def check_trigger(trigger: Any, manifest: Any) -> dict[str, Any]:
    """A trigger for the app with this stored manifest."""
    encode(trigger, "the trigger")
    return dict(_check(Trigger, trigger, _declared(manifest), "the trigger").as_json())


def check_chains(chains: dict[str, Any], tasks: Collection[str] | None) -> dict[str, Any]:
    encode(chains, "the chain")
    declared = None if tasks is None else Declared(tasks)
    return dict(_check(Chains, chains, declared, "the chain").as_json())


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _check(
    shape: Any, document: Any, declared: Declared | None, name: str, known: Iterable[str] = ()
) -> Any:
    problems = list(known)
    try:
        checked = _adapter(shape).validate_python(document, context=declared)
    except ValidationError as error:
        problems[:0] = problems_in(error, document)
    if problems:
        raise InvalidInput(f"{name} is not valid", problems)
    return checked


def _children(node: Any) -> Iterable[tuple[Any, Any]]:
    if isinstance(node, dict):
        return node.items()
    return enumerate(node) if isinstance(node, list) else ()


def _find(document: Any, *pattern: str) -> Found:
    """The strings at a path, where `*` is any member, however malformed the rest may be."""
    found: list[tuple[Steps, Any]] = [((), document)]
    for wanted in pattern:
        found = [
            ((*path, step), child)
            for path, node in found
            for step, child in _children(node)
            if wanted in ("*", step)
        ]
    return [(path, value) for path, value in found if isinstance(value, str)]


def _jobs(document: Any) -> Found:
    workers = ("containerProfiles", "*", "workers", "*")
    found = _find(document, *workers, "jobIdentifier")
    found += _find(document, *workers, "jobs", "*", "identifier")
    return [(path, f"{path[1]}:{job}") for path, job in found]


def _declared(document: Any, workers_folder: Path | None = None) -> Declared:
    workers = dict(_children(document)).get("runtimeWorkers")
    return Declared(
        tasks={name for _, name in _find(document, "tasks", "*", "identifier")},
        subscriptions={name for _, name in _find(document, "subscribedCoreEvents", "*")},
        workers={name for name, _ in _children(workers)},
        jobs={name for _, name in _jobs(document)},
        workers_folder=workers_folder,
    )


def _repeats(found: Found, what: str) -> Iterator[str]:
    first: dict[str, Steps] = {}
    for path, name in found:
        if first.setdefault(name, path) != path:
            yield Problem(path, f"the {what} {name!r} is also at {format_path(first[name])}")
