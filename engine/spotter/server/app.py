"""Puts the routes together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import metadata

import anyio
from fastapi import FastAPI, Request, Response
from fastapi.routing import iter_route_contexts
from starlette.exceptions import HTTPException

from spotter.app.api import Spotter
from spotter.server import api, console
from spotter.server.access import KeepEscapedSlashes, access_rules
from spotter.server.console.rendering import compile_templates
from spotter.server.database import Connections
from spotter.server.failures import failure_for
from spotter.server.tokens import Tokens

ROUTERS = [*api.ROUTERS, *console.ROUTERS]


def build_app(dsn: str, tokens: Tokens, *, connections: int = 12, patience: float = 5) -> FastAPI:
    """`patience` is how many seconds a request may wait for a connection."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        anyio.to_thread.current_default_thread_limiter().total_tokens += connections
        app.state.connections = Connections(dsn, connections, patience)
        yield
        app.state.connections.close()

    app = FastAPI(
        title="Spotter",
        version=metadata.version("spotter-engine"),
        lifespan=lifespan,
        openapi_url=None,  # It has a route of ours, with an access rule.
        redirect_slashes=False,
        exception_handlers={HTTPException: _no_such_route},
    )
    app.state.spotter, app.state.tokens, app.state.dsn = Spotter(), tokens, dsn
    app.add_middleware(KeepEscapedSlashes)
    for router in ROUTERS:
        app.include_router(router)
    access_rules(app.routes)
    compile_templates()
    return app


async def _no_such_route(request: Request, error: Exception) -> Response:
    failure = failure_for(error)
    if failure.status == 405:  # FastAPI names the methods of only the first route that fits.
        path = request.scope["path"]
        routes = (r for r in iter_route_contexts(request.app.routes) if r.path_regex.match(path))
        failure.headers = {"Allow": ", ".join(sorted({m for r in routes for m in r.methods or ()}))}
    return failure.as_response()
