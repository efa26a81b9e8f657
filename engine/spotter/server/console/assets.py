"""The styles, the script and the icon. Their addresses change when they do."""

from pathlib import PurePath

from fastapi import Response

from spotter.errors import NotFound
from spotter.server.access import Access
from spotter.server.console.rendering import ASSETS
from spotter.server.console.routing import page_router

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {"Cache-Control": "max-age=31536000, immutable", "X-Content-Type-Options": "nosniff"}

router = page_router(Access.ANYONE)


@router.get("/assets/{name}")
async def asset(name: str) -> Response:
    if name not in ASSETS:
        raise NotFound("there is no such file")
    return Response(ASSETS[name], headers=_HEADERS, media_type=_TYPES.get(PurePath(name).suffix))
