"""What every JSON route shares: how a request is read, and the kinds of field."""

import io
from collections.abc import Iterator, Sized
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import Annotated, Any, TypeVar, get_origin

import anyio
from fastapi import APIRouter, Depends, Path, Query, Request
from fastapi.datastructures import QueryParams
from fastapi.dependencies.models import Dependant
from pydantic import AfterValidator, AwareDatetime, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from spotter.app.api import Spotter
from spotter.coaching.fields import Document
from spotter.db.connection import Connection
from spotter.documents import read_json
from spotter.errors import InvalidInput, Problem
from spotter.server.access import MAX_BODY_VALUES, Access, GuardedRoute, guarded_router
from spotter.server.failures import Failure

Found = TypeVar("Found", bound=Sized | int)

OF_A_STUDIO = "/v1/studios/{studioId}"


class Given(Document, defer_build=False):  # FastAPI warns of a model that is not built yet.
    pass


class Answer(BaseModel):
    """Made from the Python API's rows and objects. Its names are camelCase, and ids are text."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        populate_by_name=True,
        from_attributes=True,
        coerce_numbers_to_str=True,
        json_schema_serialization_defaults_required=True,
    )


class Paged(Answer):
    next_cursor: str | None = Field(
        description="Pass it as `cursor`, with the same filters. Null on the last page."
    )


def _written_out(value: Any) -> Any:
    if not isinstance(value, str) or "-" not in value[1:]:
        raise ValueError("must be a time such as 2026-06-01T09:00:00Z")
    return value


def _as_object(value: Any) -> Any:
    return value if isinstance(value, dict) else {} if value is None else {"value": value}


StoredObject = Annotated[dict[str, Any], BeforeValidator(_as_object)]
"""A matcher or an earlier version may have stored any JSON, and one row must not fail a page."""
Time = Annotated[datetime, AfterValidator(lambda time: time.astimezone(UTC))]
GivenTime = Annotated[AwareDatetime, Field(strict=False), BeforeValidator(_written_out)]

ClientId = Annotated[str, Path(alias="clientId", description="The trainee's id in your database.")]
TypeName = Annotated[str, Path(description="A type of the catalogue.", examples=["INACTIVE"])]
OfClient = Annotated[str | None, Query(alias="clientId", description="Only this trainee's.")]
OfType = Annotated[str | None, Query(description="Only those of this type.")]


async def _place(
    limit: Annotated[int, Query(ge=1, le=200, description="The most on one page.")] = 50,
    cursor: Annotated[str | None, Query(description="The last page's `nextCursor`.")] = None,
) -> dict[str, Any]:
    return {"limit": limit, "cursor": cursor}


Place = Annotated[dict[str, Any], Depends(_place)]


def in_studio(found: Found, spotter: Spotter, conn: Connection, studio_id: str) -> Found:
    """Finding nothing is an error if the studio does not exist."""
    if not found:
        spotter.get_studio(conn, studio_id)
    return found


def addressed(body: dict[str, Any], **named: str | None) -> dict[str, Any]:
    """A body may repeat what the address says, but never name anything else."""
    if wrong := [name for name, value in named.items() if str(body.get(name, value)) != str(value)]:
        problems = [Problem((name,), "differs from the address") for name in wrong]
        raise InvalidInput("the body is wrong; nothing was saved", problems)
    return body | named


class JsonRoute(GuardedRoute):
    """A body is read as a settings file is, and a misspelt filter is never ignored."""

    async def prepare(self, request: Request) -> Request:
        if problems := list(self._wrong_in(request.query_params)):
            raise InvalidInput("the query is wrong", problems)
        if self.body_field is None:
            return request
        parsed = _Parsed(request.scope, request.receive)
        parsed.content = await request.body()
        if parsed.content:
            media_type = request.headers.get("Content-Type", "").partition(";")[0].strip().lower()
            if media_type not in ("application/json", "application/merge-patch+json"):
                raise Failure(415, "send the body with Content-Type: application/json")
            try:
                read = partial(read_json, _Body(parsed.content), max_values=MAX_BODY_VALUES)
                parsed.document = await anyio.to_thread.run_sync(read)
            except InvalidInput as error:
                raise Failure(400, error.summary, error.problems) from None
        return parsed

    def _wrong_in(self, query: QueryParams) -> Iterator[Problem]:
        for name in query:
            if name not in self._takes_many:
                others = ", ".join(self._takes_many) or "none"
                yield Problem((name,), f"unknown parameter; this route takes {others}")
            elif len(query.getlist(name)) > 1 and not self._takes_many[name]:
                yield Problem((name,), "may be given only once")

    @cached_property
    def _takes_many(self) -> dict[str, bool]:
        return dict(_query_parameters(self.dependant))


def json_router(access: Access, tag: str, prefix: str) -> APIRouter:
    return guarded_router(
        access,
        JsonRoute,
        prefix=prefix,
        tags=[tag],
        generate_unique_id_function=lambda route: to_camel(route.name),
    )


class _Body(io.BytesIO):
    name = "the body"


class _Parsed(Request):
    content: bytes
    document: Any

    async def body(self) -> bytes:
        return self.content

    async def json(self) -> Any:
        return self.document


def _query_parameters(dependant: Dependant) -> Iterator[tuple[str, bool]]:
    for parameter in dependant.query_params:
        yield parameter.alias, get_origin(parameter.field_info.annotation) is list
    for each in dependant.dependencies:
        yield from _query_parameters(each)
