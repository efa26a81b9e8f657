"""The runtime's part of the public Python API."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spotter.app.any_connection import method
from spotter.runtime import apps, events, tasks, triggers

if TYPE_CHECKING:
    from spotter.coaching.delivery.senders import SenderChoice
    from spotter.runtime.worker.worker import Worker


class RuntimeApi:
    sql_dir: Path | None = None

    emit = method(events.emit)
    list_events = method(events.list_events)

    install_app = method(apps.install_app)
    list_apps = method(apps.list_apps)
    enable_app = method(apps.enable_app)
    disable_app = method(apps.disable_app)
    pause_app = method(apps.pause_app)
    resume_app = method(apps.resume_app)
    uninstall_app = method(apps.uninstall_app)

    register_trigger = method(triggers.register_trigger)
    unregister_trigger = method(triggers.unregister_trigger)
    list_triggers = method(triggers.list_triggers)
    invoke_user_action = method(triggers.invoke_user_action)

    enqueue = method(tasks.enqueue)
    enqueue_many = method(tasks.enqueue_many)
    get_task = method(tasks.get_task)
    list_tasks = method(tasks.list_tasks)
    task_backlog = method(tasks.task_backlog)
    retry_task = method(tasks.retry_task)
    retry_tasks = method(tasks.retry_tasks)
    cancel_task = method(tasks.cancel_task)
    watch_tasks = method(tasks.watch_tasks)

    def worker(
        self,
        dsn: str,
        *,
        sender: "SenderChoice" = None,
        send_concurrency: int | None = None,
        history_days: int | None = None,
        **options: Any,
    ) -> "Worker":
        """A worker for this process: `run()` it, and `stop()` it from another thread."""
        from spotter.app.service import build_worker
        from spotter.coaching.tasks import CoachingOptions
        from spotter.runtime.worker.options import Options

        coaching = CoachingOptions(self.sql_dir, sender, history_days, send_concurrency)
        return build_worker(Options(dsn, **options), coaching)

    def drain(
        self,
        dsn: str,
        *,
        apps: Sequence[Path | str] = (),
        now: datetime | None = None,
        **options: Any,
    ) -> None:
        """Work in this process until nothing is due."""
        self.worker(dsn, apps=apps, now=now, drain=True, **options).run()
