"""What the two webhooks received, set against the rules of order and the caps."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from zoneinfo import ZoneInfo

from spotter.db.connection import Connection
from testbed import message_rules as rules
from testbed.chaos.platform import POLICY
from testbed.receiver import Receiver

_MESSAGES = """
    SELECT message.id::text, message.place, message.entity, message.episode, message.status,
        message.finished_at, coalesce(client.timezone, studio.timezone)
    FROM spotter_private.outbox AS message
    JOIN spotter_source.studios AS studio ON studio.id = message.studio_id
    JOIN spotter_source.clients AS client
        ON (client.studio_id, client.id) = (message.studio_id, message.client_id)"""
_STORIES = """
    SELECT item.id::text, ARRAY(
        SELECT CASE change WHEN 'closed' THEN 'item.closed' ELSE 'item.opened' END
        FROM spotter.item_history
        WHERE item_id = item.id AND change IN ('closed', 'reopened', 'woken') ORDER BY id)
    FROM spotter.inbox AS item"""


def message_problems(conn: Connection, receiver: Receiver) -> Iterator[str]:
    """A crash may repeat a message, so only its tries up to the first that worked are judged."""
    stored = {id: rest for id, *rest in conn.execute(_MESSAGES)}
    accepted, arrived, tries = set(map(id, receiver.accepted)), set(), []
    for moment, message in enumerate(receiver.received):
        if message["id"] in arrived:
            continue
        if worked := id(message) in accepted:
            arrived.add(message["id"])
        place, entity, episode, status, finished_at, zone = stored[message["id"]]
        from_a_form = message["triggerType"].startswith("FORM")
        tries.append(
            rules.Try(
                id=message["id"],
                trainee=(message["studioId"], message["clientId"]),
                body=message["body"],
                written=place,
                episode=(message["triggerType"], entity, episode),
                first=message["body"] != "goodbye",
                swept=not from_a_form,
                reply=from_a_form,
                muted=False,
                local=finished_at.astimezone(ZoneInfo(zone)),
                policy=POLICY,
                began=moment,
                ended=moment,
                delivered=worked and status == "sent",
            )
        )
    for rule in (rules.order, rules.caps):
        if breaches := list(rule(tries)):
            yield f"{len(breaches)} messages broke the {rule.__name__}, such as: {breaches[0]}"


def item_problems(conn: Connection, receiver: Receiver) -> Iterator[str]:
    """Each item's openings and closings arrived, in the order of its history."""
    told = defaultdict(list)
    for change in {each["id"]: each for each in receiver.accepted}.values():
        if change["type"] != "item.reassigned":
            told[change["data"]["id"]].append(change["type"])
    wrong = [
        (item, story, told[item])
        for item, changes in conn.execute(_STORIES)
        # The history also has a closing of what was closed already.
        if (story := [type for type, _ in groupby(["item.opened", *changes])]) != told[item]
    ]
    if wrong or not told:
        yield f"the item webhook was wrong about {len(wrong)} items, such as {wrong[:3]}"
