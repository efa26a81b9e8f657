"""The kinds of field that settings, flows and import files are made of."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from spotter.field_types import digits, word

MAX_DAYS = 36_500
SECONDS_PER_UNIT = {"minutes": 60, "hours": 3600, "days": 86_400}

Id = Annotated[str, Field(min_length=1, max_length=255), digits]
Ids = Annotated[list[Id], Field(max_length=1000)]
Name = Annotated[str, Field(max_length=200)]
Body = Annotated[str, Field(max_length=4000)]
Unit = Annotated[Literal["minutes", "hours", "days"], word(str.lower)]
FormType = Annotated[Literal["INTAKE", "CHECK_IN", "SURVEY", "PDF_SIGNATURE"], word(str.upper)]
FormTypes = Annotated[list[FormType], Field(max_length=100)]


def seconds_in(value: float, unit: str) -> float:
    return value * SECONDS_PER_UNIT[unit]


class Document(BaseModel):
    """JSON in camelCase: a misspelt field is an error, never a silent default."""

    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )
