"""The core events, tasks and triggers, as the runtime is told of them."""

from spotter.core_tasks import analysis, folders, notification_mail, notifications, users
from spotter.runtime.builtins import Bundle, CoreEvent, SystemTask

_EVENTS = (
    "object_added",
    "object_updated",
    "object_removed",
    "folder_scanned",
    "new_user_registered",
)
_STORAGE_TIMEOUT = 6 * 3600


def _on(event: str, task: str, *fields: str, **more: str) -> dict[str, object]:
    return {
        "kind": "event",
        "eventIdentifier": f"core:{event}",
        "taskIdentifier": task,
        "dataTemplate": {field: f"{{{{ event.data.{field} }}}}" for field in fields},
        **more,
    }


CORE_TASKS = Bundle(
    events=[CoreEvent(name) for name in _EVENTS],
    tasks=[
        SystemTask("reindex_folder", folders.reindex_task, timeout=_STORAGE_TIMEOUT),
        SystemTask("analyze_object", analysis.analyze_object, timeout=_STORAGE_TIMEOUT),
        SystemTask("send_email_verification_link", users.send_verification_link),
        SystemTask(
            "create_event_notifications",
            notifications.fold_events,
            exclusive=True,
            probe=notifications.has_due_events,
        ),
        SystemTask("build_notification_deliveries", notifications.build_deliveries),
        SystemTask(
            "send_notification_emails",
            notification_mail.send_due_mail,
            timeout=None,
            exclusive=True,
            probe=notification_mail.has_due_mail,
        ),
    ],
    triggers=[
        _on("object_added", "analyze_object", "folderId", "objectKey"),
        _on("object_updated", "analyze_object", "folderId", "objectKey"),
        _on(
            "new_user_registered",
            "send_email_verification_link",
            "userId",
            "userEmail",
            condition="event.data.userEmail && event.data.userEmailVerified === false",
        ),
    ],
)
