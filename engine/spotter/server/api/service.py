"""What the server says about itself."""

from typing import Any

from fastapi import Request
from fastapi.responses import JSONResponse

from spotter.db import schema
from spotter.server.access import Access
from spotter.server.api import openapi
from spotter.server.api.routing import json_router
from spotter.server.database import Conn

router = json_router(Access.ANYONE, "Service", "")


@router.get("/health", status_code=204)
def check_health(conn: Conn) -> None:
    """Succeeds while the database answers, and has this version's schema."""
    schema.require_current(conn)


@router.get("/openapi.json", include_in_schema=False)
def describe_api(request: Request) -> Any:
    return JSONResponse(openapi.document(request.app))
