"""The one way into a route. Each has an access rule, which is checked before its body is read."""

from collections.abc import Callable, Coroutine, Sequence
from contextlib import nullcontext
from enum import Enum
from typing import Annotated, Any, ClassVar
from urllib.parse import unquote

from fastapi import APIRouter, Depends, HTTPException, Path, Request, Response
from fastapi.routing import APIRoute, iter_route_contexts
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from spotter.documents import require_storable
from spotter.errors import NotFound
from spotter.server.failures import Failure, failure_for
from spotter.server.tokens import BadToken, Caller

MAX_BODY_BYTES = 2**20
MAX_BODY_VALUES = 20_000
STUDIO = "studioId"


class Access(Enum):
    """Under any rule but ANYONE, a path's `{studioId}` must be one that the token reaches."""

    ANYONE = "No token is needed."
    ANY_TOKEN = "Any token may do this."
    """Such a route must itself keep to what the caller reaches."""
    STUDIO = "A platform token may do this, and so may the studio's own."
    PLATFORM = "Only a platform token may do this."


class GuardedRoute(APIRoute):
    """A subclass may find the token elsewhere, and show a failure in another form."""

    access: ClassVar[Access]

    def find_token(self, request: Request) -> str | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return token.strip() if scheme.lower() == "bearer" else None

    def show_failure(self, request: Request, failure: Failure) -> Response:
        return failure.as_response()

    async def prepare(self, request: Request) -> Request:
        """Called once the caller is admitted. Gives the request that the route will see."""
        return request

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            named = {name: unquote(value) for name, value in request.path_params.items()}
            request.scope["path_params"] = named
            request = Request(request.scope, _within_limit(request.receive))
            try:
                self._admit(request)
                require_storable({**request.query_params, **named}, "the address")
                return await handle(await self._prepared_in_turn(request))
            except ClientDisconnect:
                return Response(status_code=400)
            except Exception as error:
                return self.show_failure(request, failure_for(error))

        return guarded

    async def _prepared_in_turn(self, request: Request) -> Request:
        """Parsing a body is work, so it takes a turn. Waiting for a slow sender takes none."""
        turns = request.app.state.connections.turns
        async with turns.take(party_of(request)) if await request.body() else nullcontext():
            return await self.prepare(request)

    def _admit(self, request: Request) -> None:
        if self.access is Access.ANYONE:
            return
        if not (token := self.find_token(request)):
            raise BadToken("a token is needed")
        caller = request.state.caller = request.app.state.tokens.read(token)
        studio_id = request.path_params.get(STUDIO)
        if studio_id is not None and not caller.reaches(studio_id):
            raise NotFound(f"there is no studio {studio_id!r}")
        if self.access is Access.PLATFORM and not caller.is_platform:
            raise Failure(403, "only a platform token may do this")


def party_of(request: Request) -> str | None:
    """Whose share it uses: a studio's, the platform's (None), or that of those with no token."""
    caller = getattr(request.state, "caller", None)
    return request.path_params.get(STUDIO) or (caller.studio_id if caller else "")


def guarded_router(
    access: Access, route_class: type[GuardedRoute] = GuardedRoute, **options: Any
) -> APIRouter:
    """A router all of whose routes have this rule. `options` are those of `APIRouter`."""
    with_rule = type(route_class.__name__, (route_class,), {"access": access})
    return APIRouter(route_class=with_rule, **options)


def access_rules(routes: Sequence[BaseRoute]) -> dict[tuple[str, str], Access]:
    """The rule of each method and path. A route with none, or with an empty one, is an error."""
    rules: dict[tuple[str, str], Access] = {}
    for route in iter_route_contexts(routes):
        access, path = getattr(route.original_route, "access", None), str(route.path_format)
        if not isinstance(route.original_route, GuardedRoute) or access is None:
            raise TypeError(f"{path} has no access rule: put it in a `guarded_router`")
        names_studio = f"{{{STUDIO}}}" in path
        if access is (Access.ANYONE if names_studio else Access.STUDIO):
            raise TypeError(f"{path} has the rule {access.name}, which does not suit its path")
        rules |= {(method, path): access for method in route.methods or ()}
    return rules


class KeepEscapedSlashes:
    """An id may hold a slash. Servers decode `%2F` before routing, which would split the id."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if b"%" in (raw := scope.get("raw_path") or b""):
            parts = (unquote(part) for part in raw.split(b"/"))
            scope["path"] = "/".join(p.replace("%", "%25").replace("/", "%2F") for p in parts)
        await self._app(scope, receive, send)


def _within_limit(receive: Receive) -> Receive:
    size = 0

    async def counting() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > MAX_BODY_BYTES:
            # FastAPI turns any other error in reading a body into a 400.
            raise HTTPException(413, f"the body is larger than {MAX_BODY_BYTES // 2**20} MB")
        return message

    return counting


async def _caller(request: Request) -> Caller:
    caller: Caller = request.state.caller
    return caller


Who = Annotated[Caller, Depends(_caller)]
StudioId = Annotated[str, Path(alias=STUDIO, description="The studio's id in your database.")]
