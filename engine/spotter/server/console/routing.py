"""How a page differs from the API's routes: a cookie, a cross-site check, and errors as pages."""

from urllib.parse import urlsplit

from fastapi import APIRouter, Request, Response

from spotter.documents import require_storable
from spotter.server.access import Access, GuardedRoute, guarded_router
from spotter.server.console.addresses import ROOT
from spotter.server.console.forms import Form
from spotter.server.console.screen import Screen
from spotter.server.failures import Failure
from spotter.server.tokens import ExpiredToken

TOKEN_COOKIE = "spotter_console"
_MOST_FIELDS = 5000


class PageRoute(GuardedRoute):
    def find_token(self, request: Request) -> str | None:
        return request.cookies.get(TOKEN_COOKIE)

    async def prepare(self, request: Request) -> Request:
        """A form is read here, so that a slow sender holds no connection to the database."""
        if request.method == "POST":
            if not _sent_by_own_page(request):
                raise Failure(403, "this form was not sent from the console, so nothing was done")
            sent = await request.form(max_files=0, max_fields=_MOST_FIELDS)
            values = {
                name: [str(value).replace("\r\n", "\n") for value in sent.getlist(name)]
                for name in sent
            }
            require_storable(values, "the form")
            request.state.form = Form(values)
        return request

    def show_failure(self, request: Request, failure: Failure) -> Response:
        screen = Screen(request)
        if failure.status == 401:
            had_token = self.find_token(request) is not None
            state = "expired" if isinstance(failure.cause, ExpiredToken) else "refused"
            response = screen.show(
                "sign_in.html",
                401,
                state=state if had_token else "absent",
                back=screen.here() if request.method == "GET" else "",
            )
        else:
            response = screen.show("failure.html", failure.status, failure=failure)
        response.headers.update(failure.headers)
        return response


def page_router(access: Access, prefix: str = "") -> APIRouter:
    return guarded_router(access, PageRoute, prefix=ROOT + prefix, include_in_schema=False)


def _sent_by_own_page(request: Request) -> bool:
    """No page can forge these headers. Browsers send the first only over HTTPS, or to localhost."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    try:
        host = urlsplit(request.headers.get("Origin", "")).netloc
    except ValueError:
        return False
    return bool(host) and host == request.headers.get("Host")
