"""The core tasks' part of the public Python API."""

from spotter.core_tasks import folders, notifications, users


class CoreTasksApi:
    add_folder = staticmethod(folders.add_folder)
    remove_folder = staticmethod(folders.remove_folder)
    list_folders = staticmethod(folders.list_folders)
    add_members = staticmethod(folders.add_members)
    remove_members = staticmethod(folders.remove_members)
    reindex_folder = staticmethod(folders.reindex_folder)
    queue_reindex = staticmethod(folders.queue_reindex)
    list_objects = staticmethod(folders.list_objects)
    get_preview = staticmethod(folders.get_preview)

    add_user = staticmethod(users.add_user)
    update_user = staticmethod(users.update_user)
    remove_user = staticmethod(users.remove_user)
    list_users = staticmethod(users.list_users)
    verify_email = staticmethod(users.verify_email)

    set_notification_scope = staticmethod(notifications.set_notification_scope)
    list_notification_scopes = staticmethod(notifications.list_notification_scopes)
    list_notifications = staticmethod(notifications.list_notifications)
    mark_notifications_read = staticmethod(notifications.mark_notifications_read)
