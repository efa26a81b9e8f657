"""Signing in and out, and choosing a studio."""

from typing import Literal
from urllib.parse import unquote

from fastapi import Response

from spotter.errors import NotFound
from spotter.server.access import Access, Who, guarded_router
from spotter.server.console.addresses import ROOT, address, own_or
from spotter.server.console.routing import TOKEN_COOKIE, PageRoute, page_router
from spotter.server.console.screen import PAGE_SIZE, STUDIO_COOKIE, Anywhere
from spotter.server.database import Api, Conn
from spotter.server.tokens import BadToken, ExpiredToken

StudioPage = Literal["inbox", "trainees", "automations"]
# Browsers drop a cookie of over 4,096 bytes without a word.
_LONGEST_TOKEN = 4000

door = page_router(Access.ANYONE)
lobby = page_router(Access.ANY_TOKEN)
chooser = page_router(Access.PLATFORM)
nowhere = guarded_router(Access.ANYONE, PageRoute, include_in_schema=False)


@door.get("/sign-in")
async def sign_in_form(screen: Anywhere) -> Response:
    return screen.show("sign_in.html", state="absent", back="")


@door.post("/sign-in")
async def sign_in(screen: Anywhere) -> Response:
    token = screen.form.text("token").rpartition("#token=")[2].strip()
    back = own_or(screen.form.text("back"), ROOT)
    try:
        if len(token) > _LONGEST_TOKEN:
            raise BadToken(f"the token is longer than {_LONGEST_TOKEN:,} characters")
        caller = screen.request.app.state.tokens.read(token)
    except ExpiredToken:
        return screen.show("sign_in.html", 401, state="expired", back=back)
    except BadToken as error:
        screen.form.errors["token"].append(str(error))
        return screen.show("sign_in.html", 401, state="refused", back=back)
    within_reach = address("studios", caller.studio_id, "") if caller.studio_id else ROOT
    arrived = back.startswith(within_reach) and not back.startswith(address("sign-in"))
    response = screen.go(back if arrived else ROOT)
    # It outlives its token, so that a page can say that the token has expired.
    screen.set_cookie(response, TOKEN_COOKIE, token)
    return response


@door.post("/sign-out")
async def sign_out(screen: Anywhere) -> Response:
    response = screen.go(address("sign-in"), "You are signed out.")
    for name in (TOKEN_COOKIE, STUDIO_COOKIE):
        response.delete_cookie(name, ROOT)
    return response


@lobby.get("")
async def start(screen: Anywhere, who: Who, page: StudioPage | None = None) -> Response:
    """A link to one of a studio's pages leads back to the studio that was last looked at."""
    latest = page and unquote(screen.request.cookies.get(STUDIO_COOKIE, ""))
    if studio_id := who.studio_id or latest:
        return screen.go(address("studios", studio_id, page or "inbox"))
    return screen.go(address("studios", page=page))


@chooser.get("/studios")
def studios(
    screen: Anywhere,
    conn: Conn,
    spotter: Api,
    page: StudioPage = "inbox",
    search: str = "",
    cursor: str | None = None,
) -> Response:
    found = spotter.find_studios(conn, search=search, limit=PAGE_SIZE, cursor=cursor)
    return screen.show("studios.html", found=found, search=search, page=page)


@nowhere.get("/")
@nowhere.get(f"{ROOT}/")
async def root(screen: Anywhere) -> Response:
    return screen.go(ROOT)


@nowhere.get(f"{ROOT}/{{rest:path}}")
async def no_such_page() -> Response:
    raise NotFound("there is no such page")
