"""Finding the placeholders in a body. sql/coaching/messages/wording.sql fills them."""

import re
from collections.abc import Iterator

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.texts import FIRST_NAME, folded

_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_MOST_SHOWN = 40


def refusals(body: str, trigger: TriggerType) -> Iterator[str]:
    """A line for each name that the type is known not to have."""
    known = _spelled(trigger.placeholders)
    for name in _unknown(body, trigger) if trigger.lists_its_names else ():
        yield (
            f"{trigger.type} has no {_spelled([name])}; it has {known}. "
            "Write {{ and }} for plain braces"
        )


def doubts(body: str, trigger: TriggerType) -> Iterator[str]:
    """A line for each way in which it may go out broken."""
    if not trigger.lists_its_names and (unchecked := _unknown(body, trigger)):
        result = "stops the message" if trigger.custom_event else "will be sent as typed"
        yield (
            f"{_spelled(unchecked)} {result} where the item has no such name. To have "
            f"names checked, list the `evidence` and `metadata` of {trigger.type} in the catalogue"
        )
    used = {folded(name) for name in _PIECE.findall(body)}
    for name in trigger.usually_empty:
        if folded(name) in used:
            yield f"{_spelled([name])} is usually empty, which leaves a hole in the text"
    if re.search("[{}]", _PIECE.sub("", body)):
        yield "has a brace with no partner, which is sent as typed. Write {{ or }} if that is meant"


def however_escaped(body: str) -> str:
    """The same for a body as its writer has it, and as an upgrade has stored it."""
    return re.sub(r"([{}])\1+", r"\1", body)


def _unknown(body: str, trigger: TriggerType) -> list[str]:
    known = {folded(name) for name in (*FIRST_NAME, *trigger.placeholders)}
    names = dict.fromkeys(_PIECE.findall(body))
    return [name for name in names if name and folded(name) not in known]


def _spelled(names: list[str]) -> str:
    return ", ".join(f"{{{name[:_MOST_SHOWN]}}}" for name in names)
