"""The kinds of task that a worker can run: the built-ins, and those of the apps given to it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from types import MappingProxyType

from spotter.db.connection import Connection
from spotter.errors import NotFound, SpotterError
from spotter.runtime import registry
from spotter.runtime.builtins import SystemTask
from spotter.runtime.worker.lease import Kind
from spotter.runtime.worker.options import Options


def system_kinds(tasks: Sequence[SystemTask]) -> Iterator[Kind]:
    executor = {"type": "system", "metadata": {}}
    siblings = {task.identifier for task in tasks}
    for task in tasks:
        yield Kind(
            registry.CORE,
            task.identifier,
            task.handler,
            executor,
            task.concurrency,
            task.timeout,
            task.exclusive,
            never_gives_up=task.never_gives_up,
            siblings=siblings,
        )


def app_kinds(conn: Connection, options: Options) -> Iterator[Kind]:
    folders: dict[str, Path] = {}
    for folder in dict.fromkeys(Path(app).resolve() for app in options.apps):
        # These load pydantic, which a worker with no apps does without.
        from spotter.runtime.manifest_checks import read_runnable
        from spotter.runtime.worker.docker_executor import DockerJob
        from spotter.runtime.worker.python_executor import WorkersFolder

        manifest = read_runnable(folder)
        slug = manifest.slug
        if folders.setdefault(slug, folder) != folder:
            raise SpotterError(f"{folders[slug]} and {folder} are both the app {slug!r}")
        try:
            registry.installed(conn, slug)
        except NotFound as error:
            raise NotFound(f"{error}: run `spotter apps install {folder}`") from None
        workers = WorkersFolder(folder / "workers")
        for task in manifest.tasks:
            name, env = task.handler.identifier, {}
            if task.handler.type == "runtime":
                worker = manifest.runtime_workers[name]
                handler, env = workers.handler(worker.entrypoint), worker.environment_variables
                metadata = {"workerIdentifier": name}
            else:
                job = manifest.exec_job(name)
                assert job
                handler = DockerJob(options.docker, *job)
                profile, _, job_name = name.partition(":")
                metadata = {"profileKey": profile, "jobIdentifier": job_name, "image": job[0].image}
            yield Kind(
                slug,
                task.identifier,
                handler,
                {"type": task.handler.type, "metadata": metadata},
                options.concurrency,
                task.timeout_seconds,
                env=MappingProxyType(env),
                retry_backoff=task.retry.backoff_seconds if task.retry else None,
                siblings={sibling.identifier for sibling in manifest.tasks},
            )
