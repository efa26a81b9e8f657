"""Each page's main job, in Chromium. Every state that is reached is checked with axe."""

import shutil
from datetime import timedelta

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from spotter.server.console.addresses import sign_in_link
from tests.console.visitor import S1
from tests.support.serving import TOKENS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, site, gym):
    """It fails the test if a script throws, or the page breaks its own security policy."""
    with browser.new_context(base_url=site.url, viewport=DESKTOP) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
        yield page
        assert faults == []


def enter(page, address, studio_id="s1"):
    page.goto(sign_in_link("", TOKENS.issue(studio_id, actor="owner"), address))
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    page.wait_for_load_state()
    assert "token" not in page.url


def check(page):
    """It has no serious fault of accessibility, and fits a phone."""
    # With `preload`, axe would fetch the styles in a way that the page's policy forbids.
    found = Axe().run(page, options={"preload": False, "resultTypes": ["violations"]}).response
    serious = [each for each in found["violations"] if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    for cell in page.locator("#tasks td.wide, #task td.wide").all():
        assert cell.evaluate("cell => cell.getBoundingClientRect().right") <= PHONE["width"]
    page.set_viewport_size(DESKTOP)


def test_an_expired_link_says_so_and_a_fresh_one_signs_in(page):
    page.goto(sign_in_link("", TOKENS.issue(ttl=timedelta(seconds=-5))))
    expect(page.get_by_role("heading")).to_have_text("Your sign-in link has expired")
    check(page)
    page.goto(sign_in_link("", TOKENS.issue()))
    page.get_by_role("searchbox").fill("riv")
    expect(page.locator("main li")).to_have_count(1)
    check(page)
    page.get_by_role("link", name="Rival gym").click()
    expect(page.get_by_role("article")).to_contain_text("Hidden")


def test_the_inbox_closes_snoozes_and_reassigns_by_keyboard(page, gym):
    enter(page, f"{S1}/inbox")
    cards, dialog = page.get_by_role("article"), page.get_by_role("dialog")
    close = page.get_by_role("button", name="Close")
    close.first.focus()
    page.keyboard.down("Enter")
    expect(cards).to_have_count(1)
    expect(close).to_be_focused()
    page.keyboard.down("Enter")  # The key is still held, and so repeats.
    page.keyboard.up("Enter")
    check(page)
    page.get_by_role("button", name="Reopen").press("Enter")
    expect(cards).to_have_count(2)
    expect(close.first).to_be_focused()

    page.get_by_role("link", name="Reassign").first.press("Enter")
    dialog.get_by_label("The other").press("Space")
    dialog.get_by_label("The other").press("Enter")
    expect(cards.first).to_contain_text("The other")
    assert set(gym.item("INACTIVE:c1")["owner_ids"]) == {"coach", "other"}

    page.get_by_role("link", name="Snooze", exact=True).first.press("Enter")
    dialog.get_by_label("Note").fill("Abroad")
    dialog.get_by_label("Choose a date").press("Space")
    dialog.get_by_role("button", name="Snooze").press("Enter")
    expect(dialog.get_by_label("Date", exact=True)).to_be_focused()
    check(page)
    dialog.get_by_label("In a week").press("Space")
    dialog.get_by_role("button", name="Snooze").press("Enter")
    expect(page.get_by_role("link", name="Snoozed 1")).to_be_visible()
    expect(page.locator("[role=alert]")).to_have_count(0)
    last = gym.spotter.timeline(gym.conn, "s1", "c1")[0]
    assert (last["change"], last["actor"], last["note"]) == ("snoozed", "owner", "Abroad")


def test_the_inbox_keeps_itself_current_and_says_when_it_cannot(page, gym):
    gym.change("studios", "s1", locale="he")
    page.clock.install()
    enter(page, f"{S1}/inbox")
    gym.spotter.add_item(gym.conn, "s1", "c3", "להתקשר (דחוף)!")
    page.clock.run_for(10_000)
    expect(page.get_by_text("להתקשר")).to_have_css("direction", "rtl")
    check(page)

    page.context.set_offline(True)
    page.clock.run_for(10_000)
    expect(page.get_by_role("status")).to_contain_text("This page is not up to date")
    page.context.set_offline(False)
    page.clock.run_for(10_000)
    expect(page.get_by_role("status")).to_be_empty()


def test_a_trainee_is_found_explained_and_muted(page, gym):
    gym.act("close", "INACTIVE:c1", actor="other", note="Phoned her")
    page.emulate_media(color_scheme="dark")
    enter(page, f"{S1}/trainees")
    page.keyboard.type("may")
    expect(page.locator("main li")).to_have_count(1)
    page.get_by_role("link", name="Maya").click()
    expect(page.locator("#timeline")).to_contain_text("Closed by The other")
    expect(page.locator("#rules")).to_contain_text("Closed by a coach on")

    page.wait_for_load_state()
    page.get_by_role("link", name="Mute").click()
    page.get_by_role("dialog").get_by_label("Reason").fill("Injured")
    page.get_by_role("button", name="Mute").click()
    expect(page.locator("#mutes")).to_contain_text("Injured")
    expect(page.locator("#rules")).to_contain_text("uted")
    check(page)


def test_an_automation_is_previewed_and_saved(page, gym):
    enter(page, f"{S1}/automations")
    expect(page.locator(".automation").first).to_contain_text("Still open 2")
    check(page)
    page.get_by_role("link", name="Inactive trainee").click()
    page.wait_for_load_state()
    threshold, save = page.get_by_label("Threshold"), page.get_by_role("button", name="Save")
    threshold.fill("0")
    threshold.press("Enter")
    expect(threshold).to_have_accessible_description(
        "Must be above 0, since 0 would match every trainee."
    )

    threshold.fill("3")
    page.get_by_label("Send the trainee a message").check()
    page.get_by_label("Message", exact=True).fill("All well, {first name}?")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".figures dd").first).to_have_text("1")
    expect(page.locator(".fates")).to_contain_text("1 ")
    check(page)
    page.get_by_label("Title").fill("Call them")
    expect(save).to_be_hidden()
    page.get_by_role("button", name="Preview").click()
    save.click()
    expect(page.get_by_role("status")).to_contain_text("Inactive trainee is saved")
    assert gym.item("INACTIVE:c1")["title"] == "Call them"


def test_operations_shows_findings_charts_and_logs_and_retries_in_bulk(page, gym):
    gym.conn.execute("SELECT spotter.form_filled('s1', id) FROM unnest('{x,y}'::text[]) AS id")
    gym.drain(gym.now)
    enter(page, "/console/operations", studio_id=None)
    expect(page.locator(".findings")).to_contain_text("Indexes")
    expect(page.locator("#tiles")).to_contain_text("2 failed")
    check(page)
    page.get_by_role("link", name="Sweeps", exact=True).click()
    expect(page.get_by_role("figure").filter(has_text="Inactive trainee")).to_be_visible()
    check(page)
    page.goto("/console/operations/messages")
    check(page)

    page.goto("/console/operations/tasks")
    page.get_by_label("Status").select_option("failed")
    expect(page.get_by_role("button", name="Retry all")).to_be_visible()
    check(page)
    page.get_by_role("link", name="core:form_filled").first.click()
    expect(page.get_by_label("The task's log")).to_contain_text("'y'")
    check(page)
    page.go_back(wait_until="load")
    page.get_by_role("button", name="Retry all").click()
    expect(page.get_by_role("status")).to_contain_text("2 tasks queued again")
    assert gym.task_statuses("form_filled") == ["queued", "queued"]
