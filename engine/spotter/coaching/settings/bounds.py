"""The bounds on an automation's values. They can tighten, with a release or a catalogue edit."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from spotter.coaching.fields import MAX_DAYS, SECONDS_PER_UNIT, seconds_in
from spotter.coaching.flows.cost import too_costly
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.coaching.messages.placeholders import however_escaped, refusals
from spotter.coaching.settings.automation import MAX_THRESHOLD, Automation, Rule
from spotter.errors import Steps

MAX_COACHES = 50
_ZERO = "must be above 0, since 0 would match every trainee"


class Breach(NamedTuple):
    path: Steps
    message: str
    cause: Any
    """The value and what holds it, in a form that is the same wherever that stands in its list."""


class Range(NamedTuple):
    minimum: float
    maximum: float
    above_minimum: bool = False
    """The minimum itself is not allowed."""
    whole: bool = False

    def holds(self, value: float) -> bool:
        excluded = (self.above_minimum and value == self.minimum) or (self.whole and value % 1)
        return self.minimum <= value <= self.maximum and not excluded


def threshold_range(trigger: TriggerType, unit: str | None = None) -> Range:
    """In this unit, or in the type's own."""
    if trigger.measure == "rating":
        return Range(2, 10, whole=True)
    if trigger.measure == "percent":
        return Range(0, 10_000, above_minimum=True)
    longest = seconds_in(MAX_DAYS, "days")
    most = longest / seconds_in(1, unit or trigger.unit) if trigger.timed else MAX_THRESHOLD
    return Range(0, most, above_minimum=trigger.zero_matches_everyone)


def breaches(automation: Automation, library: Library) -> Iterator[Breach]:
    trigger = library.catalogue[automation.type]
    own = list(_of_threshold(trigger, automation))
    yield from own
    for path, ordinal, block in automation.placed_blocks():
        for breach in _of_threshold(trigger, block, automation):
            # A block that only inherits a wrong value is not named too.
            if breach not in own or block.threshold_value is not None:
                yield Breach((*path, *breach.path), breach.message, (ordinal, breach.cause))
    if trigger.zero_matches_everyone and library.mentions(trigger, "days_by_frequency"):
        for band, days in automation.threshold_by_frequency or ():
            if days == 0:
                yield Breach(("thresholdByFrequency", band), _ZERO, band)
    for path, body in automation.bodies().items():
        for text in refusals(body, trigger):
            yield Breach(path, text, however_escaped(body))
    yield from _heavy_parts(automation)


def _of_threshold(trigger: TriggerType, *rules: Rule) -> Iterator[Breach]:
    """A value and its unit are checked together, whichever of the rules gives each."""
    given = next((rule.threshold_value for rule in rules if rule.threshold_value is not None), None)
    value = trigger.threshold if given is None else given
    unit = next((rule.threshold_unit for rule in rules if rule.threshold_unit is not None), None)
    if trigger.measure == "days_ahead" and unit not in (None, "days"):
        yield Breach(("thresholdUnit",), f"{trigger.type} counts only in days, not {unit!r}", unit)
    elif trigger.timed and unit is not None and unit not in SECONDS_PER_UNIT:
        yield Breach(("thresholdUnit",), f"must be minutes, hours or days, not {unit!r}", unit)
    elif trigger.zero_matches_everyone and given == 0:
        yield Breach(("thresholdValue",), _ZERO, 0)
    elif value is not None and (text := _out_of_range(trigger, value, unit or trigger.unit)):
        yield Breach(("thresholdValue",), text, (value, unit))


def _out_of_range(trigger: TriggerType, value: float, unit: str) -> str | None:
    allowed = threshold_range(trigger, unit)
    if trigger.timed and value > allowed.maximum:
        return "must be at most 100 years"
    if trigger.measure == "percent" and not allowed.holds(value):
        return f"a percentage must be above 0, and at most {allowed.maximum}"
    if trigger.measure == "rating" and not allowed.holds(value):
        return "a rating threshold must be a whole number from {} to {}".format(*allowed)
    return None


def _heavy_parts(automation: Automation) -> Iterator[Breach]:
    """What would slow the other studios of its batch."""
    for path, holder, coach_ids in automation.id_lists("assigneeCoachIds", "assign"):
        if len(coach_ids) > MAX_COACHES:
            cause = (holder, path[-1], sorted(coach_ids))
            yield Breach(path, f"may name at most {MAX_COACHES} coaches", cause)
    if too_costly(conditions := sorted(automation.conditions().values())):
        message = "the conditions would take too long: shorten them, or use fewer calls"
        yield Breach(("flow", "nodes"), message, conditions)
