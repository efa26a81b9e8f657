"""The runtime's part of the public Python API."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spotter.runtime import apps, events, tasks, triggers

if TYPE_CHECKING:
    from spotter.coaching.delivery.senders import SenderChoice
    from spotter.runtime.worker.worker import Worker


class RuntimeApi:
    sql_dir: Path | None = None

    emit = staticmethod(events.emit)
    list_events = staticmethod(events.list_events)

    install_app = staticmethod(apps.install_app)
    list_apps = staticmethod(apps.list_apps)
    enable_app = staticmethod(apps.enable_app)
    disable_app = staticmethod(apps.disable_app)
    pause_app = staticmethod(apps.pause_app)
    resume_app = staticmethod(apps.resume_app)
    uninstall_app = staticmethod(apps.uninstall_app)

    register_trigger = staticmethod(triggers.register_trigger)
    unregister_trigger = staticmethod(triggers.unregister_trigger)
    list_triggers = staticmethod(triggers.list_triggers)
    invoke_user_action = staticmethod(triggers.invoke_user_action)

    enqueue = staticmethod(tasks.enqueue)
    enqueue_many = staticmethod(tasks.enqueue_many)
    get_task = staticmethod(tasks.get_task)
    list_tasks = staticmethod(tasks.list_tasks)
    task_backlog = staticmethod(tasks.task_backlog)
    retry_task = staticmethod(tasks.retry_task)
    retry_tasks = staticmethod(tasks.retry_tasks)
    cancel_task = staticmethod(tasks.cancel_task)
    watch_tasks = staticmethod(tasks.watch_tasks)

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
