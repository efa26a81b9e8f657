"""Warning of a name that its expression's context lacks, and that is so always undefined."""

from collections.abc import Iterator, Mapping
from typing import Any

from spotter.errors import Problem
from spotter.runtime.expressions import condition_names, template_names

# By the kind of a trigger, or the name of a chain.
_CONTEXTS = {
    "event": ("event",),
    "schedule": ("invocation",),
    "user_action": ("invocation",),
    "onComplete": ("task", "executorMetadata"),
    "onProgress": ("progressReport", "task", "jobInput", "executorMetadata"),
}


def unknown_names(manifest: Mapping[str, Any]) -> Iterator[Problem]:
    """One line for each such name in a valid manifest, led by its path."""
    for index, trigger in enumerate(manifest.get("triggers", ())):
        yield from unknown_names_in(trigger, trigger["kind"], "triggers", index)


def unknown_names_in(entry: Mapping[str, Any], context: str, *path: str | int) -> Iterator[Problem]:
    """The same for one trigger or chain entry, and the chains below it."""
    known = _CONTEXTS[context]
    for field, names in (("condition", condition_names), ("dataTemplate", template_names)):
        if entry.get(field):
            for name in sorted(names(entry[field]).difference(known)):
                yield Problem(
                    (*path, field),
                    f"{name!r} is always undefined here; start with {' or '.join(known)}",
                )
    for chain in ("onComplete", "onProgress"):
        for index, link in enumerate(entry.get(chain, ())):
            yield from unknown_names_in(link, chain, *path, chain, index)
