"""One request for a page: who asks, about which studio, and the ways to answer."""

from typing import Annotated, Any
from urllib.parse import parse_qsl, quote, urlencode
from zoneinfo import ZoneInfo

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from spotter.paging import Row
from spotter.server.access import StudioId
from spotter.server.console.addresses import ROOT, address, own_or, with_query
from spotter.server.console.forms import Form
from spotter.server.console.rendering import templates
from spotter.server.console.wording import Clock, language_of
from spotter.server.database import Api, Conn
from spotter.server.tokens import Caller

PAGE_SIZE = 25
STUDIO_COOKIE = "spotter_studio"
_NOTICE_COOKIE = "spotter_notice"
_FROM_SCRIPT = "Spotter-Fetch"
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With `no-referrer`, a form's Origin would be null.
    "X-Content-Type-Options": "nosniff",
}


class Screen:
    def __init__(self, request: Request, studio: Row | None = None) -> None:
        self.request, self.studio = request, studio or {}
        self.who: Caller | None = getattr(request.state, "caller", None)
        self.form: Form = getattr(request.state, "form", None) or Form()
        self.clock = Clock(ZoneInfo(self.studio.get("zone", "UTC")))

    @property
    def actor(self) -> str:
        """A change with no actor would read as the engine's."""
        return (self.who and self.who.actor) or "console"

    @property
    def is_platform(self) -> bool:
        return bool(self.who and self.who.is_platform)

    def at(self, *segments: object, **query: object) -> str:
        """An address within the studio."""
        return address("studios", self.studio["id"], *segments, **query)

    def here(self, **changes: object) -> str:
        path = self.request.scope["raw_path"].decode("latin-1")
        return with_query(path, **{**self.request.query_params, **changes})

    def back(self, otherwise: str) -> str:
        """The page from which a form was opened."""
        return own_or(self.request.query_params.get("back", ""), otherwise)

    def show(self, template: str, status: int | None = None, /, **values: Any) -> Response:
        # A notice is shown once, so it waits for a page that someone asked for.
        in_passing = self.request.headers.get(_FROM_SCRIPT) in ("poll", "part")
        notice = dict(parse_qsl("" if in_passing else self.request.cookies.get(_NOTICE_COOKIE, "")))
        page = templates.get_template(template).render(
            screen=self,
            studio=self.studio,
            language=language_of(self.studio.get("locale", "en")),
            clock=self.clock,
            form=self.form,
            notice=notice.get("text"),
            reopen=own_or(notice.get("reopen", ""), ""),
            **values,
        )
        response = HTMLResponse(page, status or (422 if self.form.errors else 200), _HEADERS)
        if notice:
            response.delete_cookie(_NOTICE_COOKIE, ROOT)
        if self.studio and self.is_platform and not in_passing:
            self.set_cookie(response, STUDIO_COOKIE, quote(self.studio["id"], safe=""))
        return response

    def go(self, location: str, notice: str = "", *, reopen: str = "") -> Response:
        """The script is told where to go, so that it can stay on a page and only refresh it."""
        response: Response = RedirectResponse(location, 303, _HEADERS)
        if _FROM_SCRIPT in self.request.headers and self.request.method == "POST":
            response.status_code = 200
        if notice:
            said = urlencode({"text": notice[:300], "reopen": reopen})
            self.set_cookie(response, _NOTICE_COOKIE, said, max_age=30)
        return response

    def set_cookie(
        self, response: Response, name: str, value: str, max_age: int | None = None
    ) -> None:
        # A proxy that ends TLS may not say so, but the browser does.
        origin = self.request.headers.get("Origin") or str(self.request.base_url)
        secure = origin.startswith("https:")
        response.set_cookie(name, value, max_age, path=ROOT, secure=secure, httponly=True)


async def _anywhere(request: Request) -> Screen:
    return Screen(request)


def _in_studio(request: Request, studio_id: StudioId, conn: Conn, spotter: Api) -> Screen:
    return Screen(request, spotter.get_studio(conn, studio_id))


Anywhere = Annotated[Screen, Depends(_anywhere)]
InStudio = Annotated[Screen, Depends(_in_studio)]
