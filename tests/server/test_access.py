"""Every route and page, with every kind of token. One studio neither sees nor breaks another."""

import hmac
import json
import re
import time
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, closing
from datetime import timedelta

import anyio
import jwt
import pytest
from fastapi import APIRouter

from spotter.db.connection import connect
from spotter.server import app
from spotter.server.access import Access, access_rules, guarded_router
from spotter.server.database import Connections
from spotter.server.failures import Failure
from spotter.server.tokens import BadToken, Tokens
from testbed.processes import wait_for_blocked
from tests.support.dumps import all_rows
from tests.support.serving import SECRET, TOKENS, serving

# Any other route must refuse a request that has no good token.
PUBLIC = r"/health|/openapi\.json|/|/console/(|sign-in|sign-out|assets/\{name\}|\{rest\})"
# A studio's token must reach nothing else outside its studio, and none of these inside it.
FOR_EVERY_STUDIO = r"/v1/catalogue|/console"
FOR_THE_PLATFORM = r"/events/|/forget$|/(release|retry)$"
PARAMETERS = {"studioId": "s2", "clientId": "c1", "type": "INACTIVE", "action": "cancel"}
LATER = time.time() + 3600


def walk(site, token, item):
    """Each route's template, and its answer to a request about the studio s2."""
    client = site.client(token)
    client.headers["Sec-Fetch-Site"] = "same-origin"
    if token:
        client.cookies["spotter_console"] = token
    for method, template in access_rules(site.app.routes):
        if not re.fullmatch(PUBLIC, template):
            values = PARAMETERS | {"itemId": item, "taskId": 1}
            yield template, client.request(method, template.format(**values))


def signed_by_a_back_end(claims):
    """With the secret's own bytes as the key, and no JWT library."""

    def encoded(raw):
        return urlsafe_b64encode(raw).rstrip(b"=")

    body = b".".join(encoded(json.dumps(part).encode()) for part in ({"alg": "HS256"}, claims))
    return (body + b"." + encoded(hmac.digest(SECRET.encode(), body, "sha256"))).decode()


def test_every_route_and_page_refuses_every_wrong_token(site, gyms):
    before, item = all_rows(gyms.conn), gyms.items()[-1]["id"]
    for token in (
        None,
        TOKENS.issue(ttl=timedelta(seconds=-5)),
        Tokens("another secret of a good length!").issue(),
        jwt.encode({"scope": "platform", "exp": LATER}, None, "none"),
    ):
        for template, answer in walk(site, token, item):
            assert answer.status_code == 401, template

    for template, answer in walk(site, TOKENS.issue("s1"), item):
        if "{studioId}" in template:
            assert answer.status_code == 404, template
        elif not re.fullmatch(FOR_EVERY_STUDIO, template):
            assert answer.status_code == 403, template
        assert "Hidden" not in answer.text, template
    assert all_rows(gyms.conn) == before


def test_a_good_token_reaches_what_its_scope_allows(site, gyms):
    item = gyms.items()[-1]["id"]
    for template, answer in walk(site, TOKENS.issue("s2"), item):
        if "{studioId}" in template:
            refused = re.search(FOR_THE_PLATFORM, template)
            assert (answer.status_code == 403) == bool(refused), template
            assert answer.status_code not in (401, 404, 500), template
    for template, answer in walk(site, TOKENS.issue(), item):
        assert answer.status_code not in (401, 403, 500), template


def test_the_api_ignores_the_consoles_cookie(site):
    browser = site.client()
    browser.cookies["spotter_console"] = TOKENS.issue()
    assert browser.get("/v1/catalogue").status_code == 401


@pytest.mark.parametrize(
    ("router", "path"),
    [
        (APIRouter(), "/v1/later"),
        (guarded_router(Access.STUDIO), "/v1/studios/{studio}/later"),
        (guarded_router(Access.ANYONE), "/v1/studios/{studioId}/later"),
    ],
)
def test_a_route_without_a_fitting_rule_stops_the_server_from_starting(monkeypatch, router, path):
    router.get(path)(lambda: None)
    monkeypatch.setattr(app, "ROUTERS", [*app.ROUTERS, router])
    with pytest.raises(TypeError, match=r"later has .* rule"):
        app.build_app("", TOKENS)


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"scope": "platform"}, "exp"),
        ({"scope": "platform", "exp": LATER * 1000}, "milliseconds"),
        ({"scope": "platform", "exp": LATER, "nbf": LATER}, "not yet valid"),
        ({"scope": "platform", "exp": LATER, "studio": None}, "only if"),
        ({"scope": "platform", "exp": LATER, "studio": "s1"}, "only if"),
        ({"scope": "studio", "exp": LATER}, "only if"),
        ({"scope": "studio", "exp": LATER, "studio": ""}, "studio"),
        ({"scope": "studio", "exp": LATER, "studio": ["s1"]}, "studio"),
        ({"scope": "admin", "exp": LATER}, "scope"),
        ({"scope": "platform", "exp": LATER, "sub": "\0"}, "sub"),
    ],
)
def test_wrong_claims_are_named(claims, cause):
    with pytest.raises(BadToken, match=cause):
        TOKENS.read(signed_by_a_back_end(claims))


def test_a_back_end_may_have_numeric_ids_and_a_clock_that_is_ahead():
    claims = {"scope": "studio", "studio": 7, "sub": 8, "exp": LATER, "iat": time.time() + 60}
    caller = TOKENS.read(signed_by_a_back_end(claims))
    assert (caller.studio_id, caller.actor) == ("7", "8")


def test_another_studios_ids_and_cursors_give_nothing_of_it(studio, operator, gyms):
    before, theirs = all_rows(gyms.conn), gyms.items()[-1]["id"]
    for method, action in [("GET", ""), ("GET", "/history"), ("POST", "/close")]:
        known, unknown = (studio.request(method, f"/items/{id}{action}") for id in (theirs, 987))
        assert known.text.replace(f"item {theirs}", "item 987") == unknown.text
    other, missing = (
        studio.get(f"{studio.base_url.join(f'../{id}/items')}") for id in ("s2", "s9")
    )
    assert other.text.replace("s2", "s9") == missing.text == operator.get("/studios/s9/items").text
    for method, action in [("PUT", ""), ("PATCH", ""), ("POST", "/preview")]:
        answer = studio.request(method, f"/automations/INACTIVE{action}", json={"studioId": "s2"})
        assert answer.json()["errors"] == [
            {"path": ["studioId"], "message": "differs from the address"}
        ]
    for listing in ("items", "messages"):
        cursor = operator.get(f"/studios/s2/{listing}?limit=1").json()["nextCursor"]
        assert "s2" not in studio.get(f"/{listing}", params={"cursor": cursor}).text
    assert all_rows(gyms.conn) == before

    gyms.add("coaches", "theirs", studio_id="s2")
    warnings = [
        studio.put("/automations/INACTIVE", json={"assigneeCoachIds": [id]}).json()["warnings"]
        for id in ("theirs", "nobody")
    ]
    assert str(warnings[0]).replace("theirs", "nobody") == str(warnings[1]) != "[]"


def test_a_databases_error_is_shown_to_no_studio(studio, operator, gyms, tmp_path):
    gyms.conn.execute("UPDATE spotter_private.runs SET note = 'invalid input: Hidden'")
    gyms.conn.execute(
        "UPDATE spotter_private.outbox SET note = 'Hidden', send_after = '2999-01-01'"
    )
    for path in ("/flow-runs", "/messages", "/clients/c1/why"):
        assert "Hidden" in operator.get(f"/studios/s1{path}").text
        assert "Hidden" not in studio.get(path).text
    gyms.conn.execute("CREATE TABLE secrets (word text)")
    quoting = "SELECT * FROM spotter_source.{} WHERE (SELECT count(word::int) FROM secrets) = 0"
    gyms.add("programs")
    gyms.override(
        tmp_path,
        sources__programs=quoting.format("programs"),
        sources__coaches=quoting.format("coaches"),
    )
    gyms.conn.execute("INSERT INTO secrets VALUES ('Hidden')")
    assert "Hidden" in operator.get("/studios/s1/clients/c1/why").text
    for answer in (
        studio.get("/clients/c1/why"),
        studio.post("/items", json={"clientId": "c1", "title": "Call"}),
        studio.post("/automations/INACTIVE/preview", json={}),
        studio.put("/automations/INACTIVE", json={}),
    ):
        assert "Hidden" not in answer.text


def test_a_studio_that_is_stuck_takes_only_its_share_of_the_connections(gyms, dsn):
    item = gyms.items()[0]["id"]
    with serving(dsn, connections=4, patience=0.3) as site, ThreadPoolExecutor(60) as pool:
        stuck, other = (site.client(TOKENS.issue(id), f"/v1/studios/{id}") for id in ("s1", "s2"))
        with connect(dsn) as host, host.transaction():
            gyms.spotter.close_item(host, "s1", item)
            first = pool.submit(stuck.post, f"/items/{item}/close")
            wait_for_blocked(gyms.conn)
            rest = [pool.submit(stuck.post, f"/items/{item}/close") for _ in range(50)]
            rest.append(pool.submit(stuck.post, "/items", content="Not parsed out of turn"))
            assert len(other.get("/items").json()["items"]) == 3
            assert {each.result().status_code for each in rest} == {429}
        assert first.result().status_code == stuck.get("/items").status_code == 200


def test_some_connections_are_kept_for_studios_that_hold_none(dsn):
    async def fill():
        with closing(Connections(dsn, size=8, patience=0.05)) as connections:
            async with AsyncExitStack() as held:
                for studio in "aabbccd":
                    await held.enter_async_context(connections.lend(studio))
                with pytest.raises(Failure, match="503"):
                    await held.enter_async_context(connections.lend("d"))
                await held.enter_async_context(connections.lend("e"))
            async with connections.lend("d"), connections.lend("d") as conn:
                return conn.execute("SELECT 1").fetchone()

    assert anyio.run(fill) == (1,)
