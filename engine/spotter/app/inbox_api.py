"""The part of the public API that only calls the inbox's views and SQL functions."""

from spotter.app.any_connection import method
from spotter.coaching.inbox import clients, items
from spotter.db.connection import BULK_SECONDS
from spotter.runtime.calls import blocking


class InboxApi:
    """Each method joins the caller's transaction, and a refusal leaves that usable."""

    inbox = method(blocking(items.inbox))
    count_items = method(blocking(items.count_items))
    item_counts = method(blocking(items.item_counts))
    get_item = method(blocking(items.get_item))
    item_history = method(blocking(items.item_history))
    add_item = method(blocking(items.add_item))
    close_item = method(blocking(items.close_item))
    close_items = method(blocking(items.close_items))
    snooze_item = method(blocking(items.snooze_item))
    reopen_item = method(blocking(items.reopen_item))
    reassign_item = method(blocking(items.reassign_item))

    mute_client = method(blocking(clients.mute_client))
    unmute_client = method(blocking(clients.unmute_client))
    forget_client = method(blocking(clients.forget_client, seconds=BULK_SECONDS))
    forget_studio = method(blocking(clients.forget_studio, seconds=BULK_SECONDS))
