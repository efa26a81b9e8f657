"""Finding the placeholders in a body. sql/coaching/messages/wording.sql fills them."""

import re

from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.library.texts import FIRST_NAME, folded

_PIECE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_MOST_SHOWN = 40


def unknown_placeholders(body: str, trigger: TriggerType) -> str | None:
    """What to tell the writer of a body that has a name which the type does not list."""
    known = {folded(name) for name in (*FIRST_NAME, *trigger.placeholders)}
    names = [name for name in _PIECE.findall(body) if name and folded(name) not in known]
    if not names:
        return None
    first = f"{{{names[0][:_MOST_SHOWN]}}}"
    if not trigger.lists_its_names:
        return (
            f"{first} is sent as typed unless the item's evidence or metadata has that name. "
            f"To have it checked, list the names of {trigger.type} in the catalogue"
        )
    listed = ", ".join(f"{{{name}}}" for name in trigger.placeholders)
    return f"{trigger.type} has no {first}; it has {listed}. Write {{{{ and }}}} for plain braces"
