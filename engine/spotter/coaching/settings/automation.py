"""An automation as users write it, and every check that needs no database."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from spotter.coaching.fields import (
    MAX_DAYS,
    SECONDS_PER_UNIT,
    Body,
    Document,
    FormTypes,
    Id,
    Ids,
    Name,
    any_case,
    seconds_in,
    whole,
)
from spotter.coaching.flows.cost import too_costly
from spotter.coaching.flows.definition import Flow
from spotter.coaching.library import Library
from spotter.coaching.library.catalogue import TriggerType
from spotter.documents import require_storable
from spotter.errors import InvalidInput, NotFound, Problem, Steps
from spotter.validation import problems_in

MAX_BLOCKS = 5
MAX_COACHES = 50
_SHOWN_PROBLEMS = 50

Days = Annotated[float, Field(ge=0, le=MAX_DAYS)]


class Rule(Document):
    """What a block inherits from its automation."""

    enabled: bool = True
    name: Name | None = None
    threshold_value: Annotated[float, Field(ge=0, le=1e9)] | None = None
    threshold_unit: Annotated[Name, any_case(str.lower)] | None = None
    assignee_mode: (
        Annotated[Literal["RESPONSIBLE", "SPECIFIC", "OWNER"], any_case(str.upper)] | None
    ) = None
    assignee_coach_ids: Ids | None = None
    notify: bool | None = None
    notify_body: Body | None = None
    form_types: FormTypes | None = None
    form_ids: Ids | None = None
    cooldown_days: Days | None = None
    count_empty_days: bool | None = None

    @property
    def title(self) -> str | None:
        return self.name if self.name and self.name.strip() else None


class Block(Rule):
    ordinal: Annotated[int, Field(ge=0, lt=MAX_BLOCKS), whole] | None = None


class FrequencyBands(Document):
    low: Days | None = None
    medium: Days | None = None
    high: Days | None = None


class Automation(Rule):
    studio_id: Id
    type: Id
    plan_ids: Ids | None = None
    repeat: Annotated[Literal["episode", "once"], any_case(str.lower)] | None = None
    threshold_by_frequency: FrequencyBands | None = None
    tasks: Annotated[list[Block], Field(max_length=MAX_BLOCKS)] | None = None
    flow: Flow | None = None

    @property
    def blocks(self) -> dict[int, Block]:
        return {
            position if block.ordinal is None else block.ordinal: block
            for position, block in enumerate(self.tasks or ())
        }

    def document(self) -> dict[str, Any]:
        """What was written, with its letter case tidied."""
        written = self.model_dump(by_alias=True, exclude_unset=True)
        return dict(whole_numbers({"studioId": self.studio_id, "type": self.type, **written}))


def parse_settings(document: Any, library: Library) -> list[Automation]:
    """Check one automation or a list of them, reporting every mistake at once."""
    require_storable(document, "the settings")
    entries = document if isinstance(document, list) else [document]
    automations: dict[tuple[str, str], Automation] = {}
    problems: list[str] = []
    for position, entry in enumerate(entries):
        at: Steps = (position,) if isinstance(document, list) else ()
        try:
            automation = Automation.model_validate(entry)
            trigger = library.trigger(automation.type)
        except ValidationError as error:
            problems += problems_in(error, entry, *at)
        except NotFound as error:
            problems.append(Problem((*at, "type"), str(error)))
        else:
            automation.type = trigger.type
            found = list(_problems(automation, trigger))
            if (automation.studio_id, trigger.type) in automations:
                found.append(
                    ((), f"{trigger.type} of studio {automation.studio_id!r} appears twice")
                )
            problems += [Problem((*at, *path), text) for path, text in found]
            automations[automation.studio_id, trigger.type] = automation
        if len(problems) > _SHOWN_PROBLEMS:
            break
    refuse(problems)
    return list(automations.values())


def refuse(problems: list[str]) -> None:
    if problems:
        more = ["... and more"] if len(problems) > _SHOWN_PROBLEMS else []
        raise InvalidInput(
            "the settings are wrong; nothing was saved", problems[:_SHOWN_PROBLEMS] + more
        )


def _problems(automation: Automation, trigger: TriggerType) -> Iterator[tuple[Steps, str]]:
    own = list(_threshold_problems(trigger, automation))
    yield from (((field,), text) for field, text in own)
    for position, block in enumerate(automation.tasks or ()):
        for field, text in _threshold_problems(trigger, block, automation):
            if (field, text) not in own:
                yield ("tasks", position, field), text
    if len(automation.blocks) < len(automation.tasks or ()):
        yield ("tasks",), "two blocks have the same ordinal"
    if automation.flow:
        yield from ((("flow", *path), text) for path, text in automation.flow.problems())
    yield from _heavy_parts(automation)


def _heavy_parts(automation: Automation) -> Iterator[tuple[Steps, str]]:
    """What would slow the other studios of its batch."""
    nodes = automation.flow.nodes if automation.flow else []
    holders: dict[Steps, Any] = {
        (): automation,
        **{("tasks", n): block for n, block in enumerate(automation.tasks or ())},
        **{("flow", "nodes", n): node for n, node in enumerate(nodes)},
    }
    for path, holder in holders.items():
        for name, written in (("assignee_coach_ids", "assigneeCoachIds"), ("assign", "assign")):
            if len(getattr(holder, name, None) or ()) > MAX_COACHES:
                yield (*path, written), f"may name at most {MAX_COACHES} coaches"
    if too_costly(node.condition for node in nodes if node.type == "branch"):
        yield (
            ("flow", "nodes"),
            "the conditions would take too long: shorten them, or use fewer calls",
        )


def _threshold_problems(trigger: TriggerType, *rules: Rule) -> Iterator[tuple[str, str]]:
    """A value and its unit are checked together, whichever of the rules gives each."""
    values = (rule.threshold_value for rule in rules if rule.threshold_value is not None)
    value = next(values, trigger.threshold)
    unit = next((rule.threshold_unit for rule in rules if rule.threshold_unit is not None), None)
    if trigger.measure == "days_ahead" and unit not in (None, "days"):
        yield "thresholdUnit", f"{trigger.type} counts only in days, not {unit!r}"
    elif trigger.timed and unit is not None and unit not in SECONDS_PER_UNIT:
        yield "thresholdUnit", f"must be minutes, hours or days, not {unit!r}"
    elif trigger.timed and seconds_in(value or 0, unit or trigger.unit) > seconds_in(
        MAX_DAYS, "days"
    ):
        yield "thresholdValue", "must be at most 100 years"
    elif trigger.measure == "percent" and value is not None and not 0 < value <= 10_000:
        yield "thresholdValue", "a percentage must be above 0, and at most 10000"
    elif trigger.measure == "rating" and value is not None and value not in range(2, 11):
        yield "thresholdValue", "a rating threshold must be a whole number from 2 to 10"


def whole_numbers(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: whole_numbers(member) for name, member in value.items()}
    if isinstance(value, list):
        return [whole_numbers(member) for member in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
