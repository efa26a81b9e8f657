from tests.support.platform import ago, ahead

NIGHT = ahead(hours=10)  # 22:00 in Jerusalem.
MORNING = ahead(hours=20)


def tell(body="We miss you"):
    return {"notify": True, "notifyBody": body}


def flow(*steps):
    """A text is a message, a number is a wait of that many hours, and None is a task."""

    def node(step):
        if step is None:
            return {"type": "task"}
        if isinstance(step, str):
            return {"type": "message", "body": step}
        return {"type": "wait", "value": step, "unit": "hours"}

    return {"flow": {"nodes": [{"id": f"n{n}", **node(step)} for n, step in enumerate(steps)]}}


def lapse(platform, *clients, days=7.5, **columns):
    for client in clients or ["c1"]:
        platform.add("clients", client, last_seen_at=ago(days), **columns)


def set_policy(platform, **policy):
    return platform.spotter.save_message_policy(platform.conn, policy)


def bodies(messages):
    return [message.body for message in messages]


def notes(platform):
    return [message["note"] or message["status"] for message in platform.messages()]


def in_source(platform, statement, *values):
    platform.conn.execute(statement.replace("@", "spotter_source."), values or None)
