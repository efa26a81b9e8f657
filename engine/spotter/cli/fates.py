"""Telling a person what becomes of messages."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from spotter.cli import target
from spotter.cli.message_controls import say_if_stopped
from spotter.cli.output import say


def say_fates(fates: Sequence[Mapping[str, Any]], *, err: bool = False) -> None:
    """What becomes of some messages, if there are any, and what to do about it."""
    from spotter.coaching.fates import summary

    if fates:
        say(f"Messages: {summary(fates)}.", err=err)
    for each in fates:
        if each["fate"] == "held" and each["reason"] is None:
            say(f"Quiet hours and quiet days hold messages (see {each['remedy']}).", err=err)
            break
    if not err and any(each["fate"] != "dropped" for each in fates):
        say_if_stopped()


def say_unsent(since: datetime, now: datetime | None) -> None:
    """After a worker has printed what was due: why it did not print the rest."""
    from spotter.coaching.messages.last_check import unsent
    from spotter.coaching.transaction import Database

    with Database(target.connection(), now=now).reading() as tx:
        say_fates(unsent(tx, now or since).as_json(), err=True)
    say_if_stopped()
