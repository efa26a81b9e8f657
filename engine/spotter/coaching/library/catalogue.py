"""The trigger types: their defaults, their texts, and how the engine treats each."""

import json
import tomllib
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from spotter.coaching.fields import MAX_DAYS
from spotter.coaching.library import texts
from spotter.errors import InvalidInput, Problem
from spotter.validation import problems_in

MANUAL = "MANUAL"
_SUBJECTS = {
    "assignment": ("form_assignments", "assignmentId", "PENDING"),
    "subscription": ("subscriptions", "subscriptionId", "ACTIVE"),
}


class TriggerType(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    type: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]{0,62}$")]
    description: Annotated[str, Field(max_length=500)] | None = None
    title: texts.Title
    detail: texts.Detail = Field(default_factory=lambda: {"en": [""]})
    enabled: bool = False
    priority: Annotated[int, Field(ge=1, le=3)] = 2
    measure: Literal["span", "days_ahead", "delay", "percent", "rating", "number", "none"] = "span"
    threshold: Annotated[int | float, Field(ge=0, le=MAX_DAYS)] | None = None
    unit: Literal["minutes", "hours", "days"] = "days"
    zero_matches_everyone: bool = False
    swept: bool = True
    repeats: bool = True
    days_back: int | None = None
    trainees: Literal["active", "any"] = "active"
    needs_plan: bool = True
    cooldown_days: Annotated[int | float, Field(ge=0, le=MAX_DAYS)] = 0
    entity_source: str | None = None
    raise_gate: bool = False
    """Makes it an error for the matcher to lack that column. One that has it is heeded anyway."""
    compares_trainees: bool | None = None
    """Whether a trainee's match depends on other candidates. If None, the matcher's text tells."""
    compound_entity: bool = False
    no_rows: str = "nothing to judge"
    parked: bool = False
    usually_empty: tuple[str, ...] = ()
    replies: bool = False
    capped: bool = True
    about: Literal["assignment", "subscription"] | None = None
    evidence: tuple[str, ...] | None = None
    metadata: tuple[str, ...] | None = None
    custom_event: bool = False
    """`raise_event` raises it. This is worked out, and cannot be written in a catalogue."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.type == MANUAL:
            raise ValueError("that name is taken by the items people add")
        if self.repeats and not self.swept:
            raise ValueError("an event type cannot have `repeats = true`")
        if self.replies and self.swept:
            raise ValueError("only an event type can have `replies = true`")
        if self.threshold is None and self.measure != "none":
            raise ValueError(
                'needs a default `threshold`, or `measure = "none"`, or `swept = false`'
            )
        return self

    def __hash__(self) -> int:
        return hash(self.type)

    @property
    def dated(self) -> bool:
        """It judges one day or week."""
        return self.days_back is not None

    @property
    def passes_by_itself(self) -> bool:
        """Its match ends with time alone, so that is no reason to stop a flow."""
        return self.dated or not self.repeats

    @property
    def timed(self) -> bool:
        return self.measure in ("span", "days_ahead", "delay")

    @property
    def delayed(self) -> bool:
        """It always runs as a flow, which waits out the threshold."""
        return self.measure == "delay" and not self.swept

    @property
    def matcher(self) -> str:
        return f"matchers/{self.type.lower()}"

    @property
    def subject(self) -> tuple[str, ...]:
        """What it is `about`: the source, the metadata that has the id, and the status to keep."""
        return _SUBJECTS[self.about] if self.about else ()

    @property
    def lists_its_names(self) -> bool:
        return self.evidence is not None or self.metadata is not None

    @property
    def placeholders(self) -> list[str]:
        """The names that a message may use."""
        return [texts.FIRST_NAME[0], *(self.evidence or ()), *(self.metadata or ())]

    @cached_property
    def detail_fields(self) -> list[str]:
        return texts.placeholders(self.detail)

    @cached_property
    def defaults(self) -> dict[str, Any]:
        fields = self.model_dump(include={"type", "enabled", "threshold", "cooldown_days", "title"})
        return {**fields, "unit": self.unit if self.timed else None}

    @cached_property
    def binds(self) -> dict[str, Any]:
        """The values that statements about this trigger may bind."""
        return {
            "type": self.type,
            "entry": json.dumps(self.defaults),
            "priority": self.priority,
            "swept": self.swept,
            "event": None,
            "dated": self.dated,
            "passes_by_itself": self.passes_by_itself,
            "replies": self.replies,
            "placeholders": [
                texts.folded(name) for name in (*self.placeholders, *self.usually_empty)
            ],
            "usually_empty": [texts.folded(name) for name in self.usually_empty],
            "first_name_spellings": [texts.folded(name) for name in texts.FIRST_NAME],
            "date_formats": json.dumps(texts.dates_by_language(self.title, self.detail)),
            "detail_formats": json.dumps(texts.detail_formats(self.detail)),
            **{f"detail_field_{field}": field for field in self.detail_fields},
        }


def canonical(name: str) -> str:
    """A type's name, from any way in which a user may spell it."""
    name = name.strip().upper()
    return {"FORM_RESPONSE": "FORM_FILLED"}.get(name, name)


def as_parameter(triggers: Iterable[TriggerType]) -> str:
    return json.dumps([trigger.defaults for trigger in triggers])


def load_catalogue(shipped: str, override: str) -> dict[str, TriggerType]:
    """An override's entry adds a type, changes fields of a shipped one, or un-parks it.

    The parked types are among those returned.
    """
    entries = tomllib.loads(shipped)
    shipped_events = {name for name, fields in entries.items() if fields.get("swept") is False}
    try:
        changes = tomllib.loads(override)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidInput(f"catalogue.toml is not valid TOML: {error}") from None
    problems = []
    for name, fields in changes.items():
        if isinstance(fields, dict):
            entries[name] = _overridden(entries.get(name, {}), fields)
        else:
            problems.append(Problem((name,), "must be a table, such as [MY_TYPE]"))
    catalogue = {}
    for name, fields in entries.items():
        is_event = fields.get("swept") is False
        derived = {"type": name, "custom_event": is_event and name not in shipped_events}
        defaults = _event_defaults(fields) if is_event else {}
        try:
            catalogue[name] = TriggerType.model_validate(defaults | fields | derived)
        except ValidationError as error:
            problems += problems_in(error, fields, name)
    if problems:
        raise InvalidInput("catalogue.toml is wrong", problems)
    return catalogue


def _event_defaults(fields: dict[str, Any]) -> dict[str, Any]:
    measure = "span" if "threshold" in fields else "none"
    return {"repeats": False, "trainees": "any", "measure": measure}


def _overridden(entry: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A text is changed language by language, and any other field as a whole."""
    merged = {**entry, "parked": False, **changes}
    for text in ("title", "detail"):
        if isinstance(changes.get(text), dict):
            merged[text] = {**entry.get(text, {}), **changes[text]}
    return merged
