"""What the server says about itself."""

from typing import Any

from fastapi import Request

from spotter.db import schema
from spotter.server.access import Access, guarded_router
from spotter.server.database import Conn

router = guarded_router(Access.ANYONE, tags=["Service"])


@router.get("/health", status_code=204)
def check_health(conn: Conn) -> None:
    """Succeeds while the database answers, and has this version's schema."""
    schema.require_current(conn)


@router.get("/openapi.json", include_in_schema=False)
def describe_api(request: Request) -> Any:
    return request.app.openapi()
