"""The kinds of field that settings, flows and import files are made of."""

from collections.abc import Callable
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

MAX_DAYS = 36_500
SECONDS_PER_UNIT = {"minutes": 60, "hours": 3600, "days": 86_400}


def any_case(fold: Callable[[str], str]) -> BeforeValidator:
    return BeforeValidator(lambda value: fold(value) if isinstance(value, str) else value)


# JSON has one kind of number, and some programs write every one with a point.
whole = BeforeValidator(lambda n: int(n) if isinstance(n, float) and n.is_integer() else n)

Id = Annotated[str, Field(min_length=1, max_length=255)]
Ids = Annotated[list[Id], Field(max_length=1000)]
Name = Annotated[str, Field(max_length=200)]
Body = Annotated[str, Field(max_length=4000)]
Unit = Annotated[Literal["minutes", "hours", "days"], any_case(str.lower)]
FormType = Annotated[Literal["INTAKE", "CHECK_IN", "SURVEY", "PDF_SIGNATURE"], any_case(str.upper)]
FormTypes = Annotated[list[FormType], Field(max_length=100)]


def seconds_in(value: float, unit: str) -> float:
    return value * SECONDS_PER_UNIT[unit]


class Document(BaseModel):
    """Strict JSON in camelCase: a misspelt field is an error, never a silent default."""

    model_config = ConfigDict(
        alias_generator=to_camel, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
    )
