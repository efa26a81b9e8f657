"""Reading a settings document, and refusing it with every mistake at once."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from spotter.coaching.library import Library
from spotter.coaching.settings.automation import Automation, Key
from spotter.coaching.settings.bounds import breaches
from spotter.documents import require_storable
from spotter.errors import NotFound, Problem, Steps
from spotter.validation import SHOWN_PROBLEMS, problems_in, refuse_to_save

Settings = dict[Steps, Automation]
"""A document's automations, each by its place in it."""
StoredIn = Callable[[Collection[str]], Mapping[Key, Automation]]
"""Finds the automations that some studios have now."""


def parse_settings(
    document: Any, library: Library, stored_in: StoredIn = lambda studio_ids: {}
) -> Settings:
    """Check one automation or a list of them. A value that is stored may stay out of bounds."""
    require_storable(document, "the settings")
    listed = isinstance(document, list)
    settings: Settings = {}
    seen: set[Key] = set()
    problems: list[Problem] = []
    for position, entry in enumerate(document if listed else [document]):
        at: Steps = (position,) if listed else ()
        try:
            automation = Automation.model_validate(entry)
            automation.type = library.trigger(automation.type).type
        except ValidationError as error:
            found = problems_in(error, entry, *at)
            problems += found
            # The bounds of its other fields are checked all the same.
            with suppress(ValidationError, NotFound):
                wrong = [(each.path or ())[len(at) :] for each in found]
                rest = Automation.model_validate(_without(entry, wrong))
                rest.type = library.trigger(rest.type).type
                settings[at] = rest
        except NotFound as error:
            problems.append(Problem((*at, "type"), str(error)))
        else:
            problems += (Problem((*at, *path), text) for path, text in automation.problems())
            if automation.key in seen:
                twice = f"{automation.type} of studio {automation.studio_id!r} appears twice"
                problems.append(Problem(at, twice))
            seen.add(automation.key)
            settings[at] = automation
        if len(problems) > SHOWN_PROBLEMS:
            break
    problems += _new_breaches(settings, library, stored_in)
    refuse(sorted(problems, key=lambda problem: (problem.path or ())[: int(listed)]))
    return settings


def refuse(problems: list[Problem]) -> None:
    refuse_to_save("the settings are wrong", problems)


def _without(entry: Any, wrong: list[Steps]) -> Any:
    """An automation, less each of its own or its blocks' fields that holds a mistake."""
    if not isinstance(entry, Mapping):
        return entry
    in_blocks = {path[:3] for path in wrong if path[:1] == ("tasks",) and len(path) > 2}
    own = {path[:1] for path in wrong if path[:3] not in in_blocks}
    rest = {name: value for name, value in entry.items() if (name,) not in own}
    if in_blocks and isinstance(rest.get("tasks"), list):
        rest["tasks"] = [
            {name: value for name, value in block.items() if ("tasks", n, name) not in in_blocks}
            for n, block in enumerate(rest["tasks"])
        ]
    return rest


def _new_breaches(settings: Settings, library: Library, stored_in: StoredIn) -> Iterator[Problem]:
    found = {
        at: own for at, automation in settings.items() if (own := [*breaches(automation, library)])
    }
    stored = stored_in({settings[at].studio_id for at in found}) if found else {}
    for at, own in found.items():
        old = stored.get(settings[at].key)
        kept = [(each.message, each.cause) for each in breaches(old, library)] if old else []
        for breach in own:
            if (breach.message, breach.cause) not in kept:
                yield Problem((*at, *breach.path), breach.message)
