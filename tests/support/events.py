"""Calling the event functions, and settings that their tests share."""

TASK = {"nodes": [{"id": "go", "type": "task"}]}
TELL = {"notify": True, "notifyBody": "Thanks"}


def call(platform, name, id, conn=None):
    return getattr(platform.spotter, name)(conn or platform.conn, "s1", id)


def keys(outcome):
    return [item["auto_key"] for item in outcome]
