"""The core tasks' part of the public Python API."""

from spotter.app.any_connection import method
from spotter.core_tasks import folders, notifications, users


class CoreTasksApi:
    add_folder = method(folders.add_folder)
    remove_folder = method(folders.remove_folder)
    list_folders = method(folders.list_folders)
    add_members = method(folders.add_members)
    remove_members = method(folders.remove_members)
    reindex_folder = method(folders.reindex_folder)
    queue_reindex = method(folders.queue_reindex)
    list_objects = method(folders.list_objects)
    get_preview = method(folders.get_preview)

    add_user = method(users.add_user)
    update_user = method(users.update_user)
    remove_user = method(users.remove_user)
    list_users = method(users.list_users)
    verify_email = method(users.verify_email)

    set_notification_scope = method(notifications.set_notification_scope)
    list_notification_scopes = method(notifications.list_notification_scopes)
    list_notifications = method(notifications.list_notifications)
    mark_notifications_read = method(notifications.mark_notifications_read)
