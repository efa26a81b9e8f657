"""The CSV file of another generator's items and flow runs, read a row at a time."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, Self, TextIO
from urllib.parse import unquote

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from spotter.coaching.fields import Id
from spotter.coaching.library import Library
from spotter.documents import require_storable
from spotter.errors import InvalidInput, NotFound
from spotter.field_types import word
from spotter.spreadsheets import Sheet
from spotter.validation import problems_in

MAX_PROBLEMS = 20
_STATUSES = {"item": ("OPEN", "SNOOZED", "DONE"), "run": ("COMPLETED", "CANCELLED", "RUNNING")}
_KEY_SUFFIX = re.compile(r"(?::e(?P<episode>\d{1,6}))?(?::t(?P<block>[0-4])|:fx:(?P<node>.+))?")
# Python, and so whoever reads the inbox, has no infinite time.
_INFINITIES = {
    "-infinity": datetime(1970, 1, 1, tzinfo=UTC),
    **dict.fromkeys(("infinity", "+infinity"), datetime(9999, 1, 1, tzinfo=UTC)),
}


def _moment(text: str) -> datetime:
    if text.lower() in _INFINITIES:
        return _INFINITIES[text.lower()]
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("must be an ISO 8601 time, such as 2026-06-01 09:00:00+00") from None
    if moment.tzinfo is None:
        raise ValueError("has no time zone: add its offset, such as +00")
    return moment


def _json_object(text: str) -> str:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        value = None
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object")
    require_storable(value, "it")
    return text


Moment = Annotated[datetime, BeforeValidator(_moment)]
# For the time of a fact, an infinity stands for "none".
FactTime = Annotated[
    datetime | None,
    BeforeValidator(lambda text: None if text.lower() in _INFINITIES else _moment(text)),
]


class Past(BaseModel):
    """One row. Its fields are the file's columns."""

    model_config = ConfigDict(extra="forbid")

    kind: Annotated[Literal["item", "run"], word(str.lower)] = "item"
    studio_id: Id
    client_id: Id
    key: Annotated[str, Field(max_length=600)]
    type: str
    entity: Annotated[str, Field(max_length=520)]
    block: Annotated[int, Field(ge=0, le=4)] | None = None
    node: Id | None = None
    status: Annotated[str, word(str.upper)]
    created_at: Moment
    snoozed_until: Moment | None = None
    resolved_at: FactTime = None
    resolved_by: Annotated[Literal["coach", "auto"], word(str.lower)] = "coach"
    anchor: FactTime = None
    title: str | None = None
    detail: str | None = None
    metadata: Annotated[str, AfterValidator(_json_object)] = "{}"

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.status not in _STATUSES[self.kind]:
            raise ValueError(f"status: {self.kind}s are {', '.join(_STATUSES[self.kind])}")
        if self.status == "SNOOZED" and self.snoozed_until is None:
            raise ValueError("snoozed_until: a snoozed item needs it")
        if self.kind == "run" and (self.block or self.node):
            raise ValueError("block, node: a run has neither")
        return self


COLUMNS = ("line", "key_episode", *Past.model_fields)


def read_rows(
    file: TextIO, library: Library, warn: Callable[[str], None]
) -> Iterator[tuple[Any, ...]]:
    """The values of `COLUMNS` for each row. Raises at the end if any row was wrong."""
    required = [name for name, field in Past.model_fields.items() if field.is_required()]
    problems: list[str] = []
    try:
        sheet = Sheet(file, Past.model_fields, required)
        for cells in sheet:
            try:
                yield (sheet.line, *_values(sheet.fields(cells), library))
            except ValidationError as error:
                found = [text.removeprefix("(top level): ") for text in problems_in(error, {})]
                problems += [f"line {sheet.line}: {text}" for text in found]
            except (InvalidInput, NotFound) as error:
                problems.append(f"line {sheet.line}: {error}")
            if len(problems) >= MAX_PROBLEMS:
                break
        for column in sheet.ignored[:MAX_PROBLEMS]:
            warn(f"ignored {column}")
    except InvalidInput as error:
        problems.append(str(error))
    refuse(problems)


def refuse(problems: list[str]) -> None:
    if problems:
        raise InvalidInput("nothing was imported", problems[:MAX_PROBLEMS])


def _values(fields: dict[str, str], library: Library) -> tuple[Any, ...]:
    row = Past.model_validate(fields)
    trigger = library.trigger(row.type)

    # A key of the form that the engine writes must be filed where the engine would have put it.
    # Anywhere else it would block, for ever, the item that is one day due that key.
    stem = f"{trigger.type}:{unquote(row.entity) if trigger.compound_entity else row.entity}"
    key, episode = unquote(row.key), 1
    block, node = row.block or 0, row.node
    if key.startswith(stem) and (suffix := _KEY_SUFFIX.fullmatch(key, len(stem))):
        episode, node = int(suffix["episode"] or 1), node or suffix["node"]
        if not suffix["node"]:
            block = int(suffix["block"] or 0)
            if row.block not in (None, block):
                raise InvalidInput(f"block: is {row.block}, but the key is that of block {block}")
    values = vars(row) | {"type": trigger.type, "block": block, "node": node}
    return (episode, *values.values())
