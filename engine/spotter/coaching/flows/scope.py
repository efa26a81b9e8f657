"""The names that a branch's condition can read. sql/coaching/flows/walk.sql gives their values."""

from collections.abc import Iterator

from spotter.coaching.library.catalogue import TriggerType
from spotter.runtime.expressions import condition_paths

CLIENT = (
    "id",
    "firstName",
    "lastName",
    "status",
    "coachId",
    "timezone",
    "birthDate",
    "lastSeenAt",
    "createdAt",
)


def unknown_names(condition: str, trigger: TriggerType) -> Iterator[str]:
    """A line for each name in a valid condition that is always undefined."""
    scope = {
        "client": CLIENT,
        "current": trigger.evidence,
        "evidence": trigger.evidence,
        "metadata": trigger.metadata,
    }
    for name, *fields in sorted(condition_paths(condition)):
        if name not in scope:
            if not fields:
                yield f"there is no {name!r}; start with one of {', '.join(scope)}"
        elif fields and (known := scope[name]) is not None and fields[0] not in known:
            yield f"{name} has no {fields[0]!r}; it has {', '.join(known) or 'nothing'}"
