"""A catalogue's texts in any language, in the form that `fragments/texts.sql` reads."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from string import ascii_lowercase, ascii_uppercase
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

PLACEHOLDER = re.compile(r"\{(\w+)\}")

FIRST_NAME = ("firstName", "שם פרטי")
"""What a message may call the trainee's first name."""

_FOLDING = str.maketrans(ascii_uppercase, ascii_lowercase, " _")
_Text = TypeVar("_Text")
# What the macro `written_date` gives to format(), by the CLDR field that each argument fills.
_DATE_ARGUMENTS = {"y": "%1$s", "dd": "%2$s", "d": "%3$s"}


def _tag(written: str) -> str:
    tag = written.lower().replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{1,8})*", tag):
        raise ValueError("is not a language tag, such as en or pt-BR")
    return tag


def _by_language(texts: Any) -> Any:
    if isinstance(texts, str):
        raise ValueError('needs its language after a dot, as in `title.en = "..."`')
    return texts


def _as_list(wordings: Any) -> Any:
    return wordings if isinstance(wordings, list) else [wordings]


def _with_stand_ins(given: Mapping[str, _Text]) -> dict[str, _Text]:
    """The first regional text stands in for its language, and the first of all for English."""
    texts = dict(given)
    for tag, text in given.items():
        texts.setdefault(tag.partition("-")[0], text)
    texts.setdefault("en", next(iter(given.values())))
    return texts


_Tag = Annotated[str, AfterValidator(_tag)]
_Wordings = Annotated[list[str], Field(min_length=1), BeforeValidator(_as_list)]
_Texts = Annotated[dict[_Tag, _Text], Field(min_length=1), BeforeValidator(_by_language)]
Title = Annotated[_Texts[str], AfterValidator(_with_stand_ins)]
Detail = _Texts[_Wordings]


def placeholders(detail: Detail) -> list[str]:
    wordings = (wording for wordings in detail.values() for wording in wordings)
    return sorted({name for wording in wordings for name in PLACEHOLDER.findall(wording)})


def folded(name: str) -> str:
    """A placeholder of a message, less what does not matter in its spelling."""
    return name.translate(_FOLDING)


def dates_by_language(*texts: Mapping[str, Any]) -> dict[str, list[str]]:
    """How dates are written in each language that a type has a text in."""
    return _with_stand_ins({tag: date_formats(tag) for text in texts for tag in text})


def detail_formats(detail: Detail) -> dict[str, list[dict[str, Any]]]:
    """Each language's wordings. The last needs nothing, so that there is always one to use."""
    fields = placeholders(detail)
    return _with_stand_ins(
        {
            tag: [
                {
                    "format": _as_format(wording, fields),
                    "needs": PLACEHOLDER.findall(wording) if place < len(wordings) else [],
                    "dates": date_formats(tag),
                }
                for place, wording in enumerate(wordings, 1)
            ]
            for tag, wordings in detail.items()
        }
    )


@cache
def date_formats(tag: str) -> list[str]:
    """A format for each month, with the month's name in it. ISO where CLDR lacks the language."""
    # Loading CLDR's data takes a moment, which only a process that writes texts should spend.
    from babel import Locale, UnknownLocaleError
    from babel.dates import DateTimeFormat

    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(tag, sep="-")
        pattern = locale.date_formats["long"].format
        fields = re.findall(r"%\((\w+)\)s", pattern)
        months = (DateTimeFormat(date(2001, month, 1), locale) for month in range(1, 13))
        return [
            pattern % {f: _DATE_ARGUMENTS.get(f) or month[f] for f in fields} for month in months
        ]
    if broader := tag.rpartition("-")[0]:
        return date_formats(broader)
    return [f"%1$s-{month:02}-%2$s" for month in range(1, 13)]


def _as_format(wording: str, fields: Sequence[str]) -> str:
    """For PostgreSQL's format(), which fills in one pass, so users' text stays text."""
    return PLACEHOLDER.sub(
        lambda found: f"%{fields.index(found[1]) + 1}$s", wording.replace("%", "%%")
    )
