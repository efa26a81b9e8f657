"""The steps of a sweep, and whom each has to look at. A step is a swept type, or a shared one."""

from collections.abc import Collection

from spotter.coaching.library import Library
from spotter.coaching.selection import Selection

OWNERS, STANDING, SNOOZES = SHARED = ("owners", "standing", "snoozes")

Suspects = dict[str, dict[str, list[str]]]
"""Trainees, by step and studio."""
Work = dict[str, Selection]
"""By step."""


def steps_for(library: Library, types: Collection[str]) -> list[str]:
    return [*SHARED, *(trigger.type for trigger in library.swept if trigger.type in types)]


def as_work(suspects: Suspects) -> Work:
    return {step: Selection.trainees(by_studio) for step, by_studio in suspects.items()}


def studios_in(work: Work) -> list[str]:
    return sorted({studio for selection in work.values() for studio in selection.studio_ids})


def only_in(work: Work, studio_ids: Collection[str]) -> Work:
    wanted = set(studio_ids)
    parts = {step: [id for id in whom.studio_ids if id in wanted] for step, whom in work.items()}
    return {step: work[step].only(ids) for step, ids in parts.items() if ids}
