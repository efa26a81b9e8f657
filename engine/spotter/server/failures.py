"""Sorting errors into HTTP statuses, and answering with RFC 9457 problem documents."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field
from pydantic.alias_generators import to_camel
from starlette.exceptions import HTTPException

from spotter.coaching.transaction import StudioBusy
from spotter.db.connection import describe
from spotter.db.faults import is_passing
from spotter.db.schema import NOT_INSTALLED
from spotter.errors import Conflict, InvalidInput, NotFound, Problem
from spotter.runtime.payloads import RefusedValue, storable
from spotter.runtime.worker.logs import Troubles
from spotter.server.tokens import BadToken
from spotter.validation import complaint

log = logging.getLogger("spotter.server")

PROBLEM_JSON = "application/problem+json"
TRY_AGAIN = {"Retry-After": "1"}
SERIAL = r"^[0-9]{1,18}$"
NOT_BLANK = r"\S"
_PATTERNS_IN_WORDS = {SERIAL: "must be an id of up to 18 digits", NOT_BLANK: "must not be blank"}
_MOST_MISTAKES = 50
_LONGEST_TEXT = 2000
_troubles = Troubles(log)


class Mistake(BaseModel):
    path: list[str | int] | None = Field(
        description="The field names and list positions that lead to it, in the body or the query."
    )
    message: str

    @classmethod
    def of(cls, problem: Problem) -> "Mistake":
        path = problem.path and [_text(s) if isinstance(s, str) else s for s in problem.path]
        return cls(path=None if path is None else list(path), message=_text(problem.message))


class ProblemDocument(BaseModel):
    """RFC 9457."""

    type: str = Field(description="Always `about:blank`: the status says what kind it is.")
    title: str
    status: int
    detail: str
    errors: list[Mistake] = Field(description="Each mistake in the request, where that applies.")


@dataclass
class Failure(Exception):
    """What the caller is told. A route may raise one."""

    status: int
    detail: str
    problems: Sequence[Problem] = ()
    headers: Mapping[str, str] = field(default_factory=dict)
    cause: Exception | None = None

    @property
    def title(self) -> str:
        return HTTPStatus(self.status).phrase

    def as_response(self) -> Response:
        document = ProblemDocument(
            type="about:blank",
            title=self.title,
            status=self.status,
            detail=_text(self.detail),
            errors=[Mistake.of(problem) for problem in self.problems[:_MOST_MISTAKES]],
        )
        return Response(document.model_dump_json(), self.status, self.headers, PROBLEM_JSON)


def failure_for(error: Exception) -> Failure:
    """The cause of a 5xx goes to the log alone: it may quote any studio's rows."""
    match error:
        case Failure():
            return error
        case BadToken():
            return Failure(401, str(error), headers={"WWW-Authenticate": "Bearer"}, cause=error)
        case NotFound(argument=str(argument)):
            return Failure(404, str(error), [Problem((to_camel(argument),), str(error))])
        case NotFound():
            return Failure(404, str(error))
        case Conflict():
            return Failure(412, str(error))
        case RefusedValue():
            _troubles.note("the database refused a value", str(error))
            return Failure(422, "the database refused a value; the server's log says which")
        case InvalidInput():
            return Failure(422, error.summary, error.problems)
        case RequestValidationError():
            return Failure(422, "the request is wrong", [*map(_problem, error.errors())])
        case HTTPException():
            return Failure(error.status_code, error.detail, headers=error.headers or {})
        case StudioBusy():
            return Failure(503, "the studio is busy: try again", headers=TRY_AGAIN)
    if is_passing(error) or isinstance(error, NOT_INSTALLED):
        _troubles.note("the database cannot answer", describe(error))
        detail = "the database cannot answer now; the server's log says why"
        return Failure(503, detail, headers=TRY_AGAIN)
    log.error("a request failed", exc_info=error)
    return Failure(500, "the request failed; the server's log says why")


def _problem(error: Any) -> Problem:
    pattern = error.get("ctx", {}).get("pattern")
    return Problem(tuple(error["loc"][1:]), _PATTERNS_IN_WORDS.get(pattern) or complaint(error))


def _text(text: str) -> str:
    return storable(text, _LONGEST_TEXT)
