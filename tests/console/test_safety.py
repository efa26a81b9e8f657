"""Who gets in, what they can see, and what a page does with hostile or mistaken input."""

from datetime import timedelta
from urllib.parse import quote

from spotter.server.tokens import Tokens
from tests.console.visitor import S1, Visitor
from tests.support.serving import SECRET, TOKENS, serving

MARKUP = """</textarea></title>"'><img src=x onerror=alert(1)> {{7*7}} שלום"""
EXPIRED = TOKENS.issue("s1", ttl=timedelta(seconds=-5))


def crawl(visitor, most=150):
    """Each page that links lead to."""
    pages, to_visit = {}, ["/console"]
    while to_visit:
        assert len(pages) < most
        page = pages[address] = visitor.get(address := to_visit.pop())
        assert page.status == 200, (address, page.text)
        for link in page.html.select("a[href^='/']"):
            # A form is the same wherever it leads back to.
            target = link["href"].partition("back=")[0].rstrip("?&")
            if target not in pages and target not in to_visit:
                to_visit.append(target)
    return pages


def test_a_link_that_does_not_work_says_why(site, gym):
    visitor = Visitor(site)
    page = visitor.get(f"{S1}/trainees")
    assert page.status == 401
    assert "has expired" in page.press("Sign in", token=EXPIRED).text
    refused = page.press("Sign in", token=Tokens("x" * 32).issue())
    assert "not signed with this server's secret" in refused.marked()["token"]
    assert not visitor.client.cookies

    arrived = page.press("Sign in", token=f"https://example.com/console#token={TOKENS.issue()}")
    assert arrived.texts("h1") == ["Trainees"]
    assert "signed out" in arrived.press("Sign out").text
    assert visitor.get(f"{S1}/inbox").status == 401

    visitor.client.cookies.set("spotter_console", EXPIRED)
    assert "has expired" in visitor.get(f"{S1}/inbox").text


def test_the_token_command_prints_a_link_that_signs_in(site, gym, cli):
    secret = {"SPOTTER_API_SECRET": SECRET}
    link = cli("token", "--studio", "s1", "--link", f"{site.url}/", env=secret).stdout.strip()
    assert "Maya" in Visitor(site).get(link).press("Sign in", token=link).text


def test_the_cookie_is_hidden_from_scripts_and_useless_to_the_api(site, gym):
    client = site.client()
    sent = {"data": {"token": TOKENS.issue()}, "headers": {"Sec-Fetch-Site": "same-origin"}}
    cookie = client.post("/console/sign-in", **sent).headers["Set-Cookie"]
    assert {"HttpOnly", "SameSite=lax", "Path=/console"} <= set(cookie.split("; "))
    assert client.get("/v1/catalogue", headers={"Cookie": cookie}).status_code == 401
    sent["headers"]["Origin"] = "https://spotter.example"
    assert "Secure" in client.post("/console/sign-in", **sent).headers["Set-Cookie"]


def test_no_form_is_taken_from_another_site(site, owner, gym):
    close = f"{S1}/items/{gym.item('INACTIVE:c1')['id']}/close"
    for headers in (
        {},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Origin": site.url},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Origin": "http://["},
    ):
        for address in (close, "/console/sign-in", "/console/sign-out"):
            assert owner.post(address, {"token": TOKENS.issue()}, headers).status == 403
    assert gym.item("INACTIVE:c1")["status"] == "OPEN"

    done = owner.post(f"{close}?back=//example.com/console/", headers={"Origin": site.url})
    assert str(done.response.url) == f"{site.url}{S1}/inbox"
    assert gym.item("INACTIVE:c1")["status"] == "DONE"
    assert "frame-ancestors 'none'" in done.response.headers["Content-Security-Policy"]


def test_a_studios_token_never_shows_another_studio(site, owner, gym):
    owner.client.cookies.set("spotter_studio", "s2")
    for page in crawl(owner).values():
        assert not {"Rival", "Hidden", "Operations"} & set(page.text.split())
    theirs = gym.item("INACTIVE:c9")["id"]
    assert owner.get("/console?page=inbox").texts("article h2") == ["Maya", "Sam"]
    assert owner.get(f"{S1}/trainees?search=Hidden").texts("main li") == []
    for address in ("/console/studios/s2/inbox", f"{S1}/trainees/c9", f"{S1}/items/{theirs}/close"):
        assert owner.get(address).status == 404
    assert owner.post(f"{S1}/items/{theirs}/close").status == 404
    refused = owner.get("/console/studios")
    assert refused.status == 403 and "reload" not in refused.text
    lost = Visitor(site)
    lost.client.cookies.set("spotter_console", TOKENS.issue("s9"))
    assert lost.get("/console").texts("main .button") == ["Sign in with another link"]
    assert gym.item("INACTIVE:c9")["status"] == "OPEN"


def test_a_database_error_is_shown_only_to_the_platform(owner, operator, gym, tmp_path):
    matcher = """SELECT candidates.*, client_id AS entity, NULL::timestamptz AS anchor,
        (SELECT max(name)::int::text FROM {{ source('studios') }} AS s WHERE s.id = 's2')
        AS failed_gate, '{}'::jsonb AS evidence, '{}'::jsonb AS metadata FROM candidates"""
    gym.configure("INACTIVE", notify=True, notifyBody="Hi")
    gym.add("clients", "c7", last_seen_at=gym.now - timedelta(7.2))
    gym.sweep(gym.now)
    gym.conn.execute("""UPDATE spotter_private.outbox
        SET status = 'dropped', finished_at = now(), note = '48 hours overdue: Rival'""")
    gym.override(tmp_path, matchers__inactive=matcher)
    assert "Rival" in operator.get(f"{S1}/trainees/c1").text
    assert "overdue: Rival" in operator.get(f"{S1}/trainees/c7").text
    shown = owner.get(f"{S1}/trainees/c7").text
    assert "48 hours overdue" in shown and "Rival" not in shown


def test_users_text_stays_text_on_every_page(site, platform):
    """Ids too, which must also survive in addresses."""
    spotter, conn, odd = platform.spotter, platform.conn, f"a/b?c#d%2F {MARKUP}"
    platform.add("studios", odd, name=MARKUP, locale=MARKUP, timezone=MARKUP)
    platform.add("coaches", odd, studio_id=odd, name=MARKUP)
    own = {"studio_id": odd}
    platform.add("clients", odd, **own, first_name=MARKUP, coach_id=odd, status=MARKUP)
    platform.add("subscriptions", **own, client_id=odd, plan_id=MARKUP)
    platform.add("form_templates", odd, **own, name=MARKUP)
    platform.add("form_responses", "r1", **own, client_id=odd, form_template_id=odd)
    body = MARKUP.replace("{{7*7}}", "")
    platform.configure("FORM_FILLED", odd, name=MARKUP, notify=True, notifyBody=body)
    spotter.form_filled(conn, odd, "r1")
    item = spotter.add_item(conn, odd, odd, MARKUP, detail=MARKUP, actor=MARKUP, note=MARKUP)
    spotter.reassign_item(conn, odd, item["id"], [odd], actor=MARKUP, note=MARKUP)
    conn.execute("SELECT spotter.form_sent(%s, %s)", [odd, MARKUP])
    platform.drain(sender=lambda message: int(MARKUP))
    spotter.mute_client(conn, odd, odd, reason=MARKUP)
    platform.remove("studios", "s1")

    visitor = Visitor(site, TOKENS.issue())
    pages = crawl(visitor)
    home = f"/console/studios/{quote(odd, safe='')}"
    typed = [
        visitor.get(f"{home}/trainees?search={quote(MARKUP)}"),
        visitor.get(f"{home}/inbox?coach={quote(MARKUP)}"),
        visitor.get(f"{home}/trainees/{quote(MARKUP, safe='')}"),
        visitor.get(f"{home}/automations/INACTIVE").press("Preview", flow=MARKUP, repeat=MARKUP),
    ]
    assert sum(MARKUP in " ".join(page.texts("main")) for page in pages.values()) > 20
    for page in (*pages.values(), *typed):
        assert not page.html.select("[onerror], script:not([src])")
    assert typed[-1].values()["flow"] == [MARKUP]


def test_a_deleted_studio_and_absent_sources_leave_every_page_whole(owner, gym, tmp_path):
    absent = dict.fromkeys(("sources__form_templates", "sources__subscriptions"), "-- None.")
    gym.override(tmp_path, **absent, catalogue='[GOAL]\ntitle.he = "יעד"\nswept = false')
    assert (
        "does not give Spotter its form templates" in owner.get(f"{S1}/automations/FORM_SENT").text
    )
    assert "is saved" in owner.get(f"{S1}/automations/GOAL").press("Preview").press("Save").text
    gym.change("studios", "s1", deleted_at=gym.now)
    for page in ("inbox", "trainees/c1", "automations", "automations/INACTIVE"):
        assert "This studio is deleted" in owner.get(f"{S1}/{page}").text


def test_a_wrong_address_gets_a_page_that_says_so(operator):
    for address, status in {
        "/console/nowhere": 404,
        "/console/assets/nothing.js": 404,
        "/console/studios/none/inbox": 404,
        f"{S1}/automations/NOPE": 404,
        f"{S1}/items/999/snooze": 404,
        "/console/operations/tasks/999": 404,
        f"{S1}/items/{2**63}/snooze": 422,
        f"{S1}/inbox?cursor=x": 422,
        f"{S1}/inbox?type=x": 422,
        f"{S1}/inbox?status=x": 422,
        f"{S1}/trainees?search=%00": 422,
        f"{S1}/trainees?search={'x' * 300}": 422,
        f"{S1}/trainees/c1?cursor=WzFd": 422,
        "/console/operations/tasks?status=x": 422,
        "/console/operations/sweeps?cursor=x": 422,
        "/console/operations/messages?type=x": 422,
    }.items():
        page = operator.get(address)
        assert (page.status, bool(page.texts("[data-failure]"))) == (status, True), address


def test_a_database_that_is_away_gets_a_page_that_says_so(server):
    with serving(server.conninfo("no_such_database"), patience=1) as site:
        visitor = Visitor(site)
        visitor.client.cookies.set("spotter_console", TOKENS.issue())
        answer = visitor.get(f"{S1}/inbox")
    assert (answer.status, answer.texts("h1")) == (503, ["Spotter cannot answer just now"])
