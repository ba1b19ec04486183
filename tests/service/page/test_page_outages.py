"""The page with a server that is busy, gone or hung."""

import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import settle, submit

pytestmark = pytest.mark.slow


def test_it_waits_out_a_busy_server_and_reports_a_lost_one(page):
    busy = {"error": {"code": "overloaded", "message": "the queue is full", "field": None}}
    page.route(
        "**/v1/parse", lambda route: route.fulfill(status=429, json=busy, headers={"Retry-After": "1"})
    )
    submit(page, "Birds sing.")
    expect(page.get_by_role("alert")).to_have_text("The queue is full. Trying again…")
    page.unroute("**/v1/parse")
    expect(page.locator("#derivation th")).to_have_text(["Birds", "sing", "."])
    page.route("**/v1/parse", lambda route: route.abort())
    submit(page, "Owls hunt.")
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    page.unroute("**/v1/parse")
    expect(page.locator("#derivation th")).to_have_text(["Owls", "hunt", "."])
    expect(page.locator("#error")).to_be_hidden()
    page.set_viewport_size({"width": 800, "height": 300})
    page.route("**/v1/parse", lambda route: route.abort())
    page.locator("#output").scroll_into_view_if_needed()
    page.select_option("#format", "xml")
    expect(page.get_by_role("alert")).to_be_in_viewport()


@pytest.mark.parametrize("status", [502, 504])
def test_it_waits_out_a_proxy_that_has_no_server(page, status):
    page.route("**/v1/parse", lambda route: route.fulfill(status=status, body="<h1>Gateway</h1>"))
    submit(page, "Birds sing.")
    expect(page.get_by_role("alert")).to_have_text(f"The server answered {status}. Trying again…")
    page.unroute("**/v1/parse")
    expect(page.locator("#derivation th")).to_have_text(["Birds", "sing", "."])


def test_saving_tries_again_with_the_parse_that_was_shown(page, api):
    submit(page, "Birds sing.")
    settle(page)
    page.route("**/v1/parse", lambda route: route.abort())
    page.click("#save")
    expect(page.get_by_role("alert")).to_contain_text("Trying again…")
    submit(page, "Owls hunt.")
    with page.expect_download() as download:
        page.unroute("**/v1/parse")
    wanted = api.post("/v1/parse", json={"text": "Birds sing.", "format": "auto"}).text
    assert download.value.path().read_text() == wanted
    expect(page.locator("#error")).to_be_hidden()


def test_a_hung_server_shows_no_old_parse_and_is_asked_again(page):
    settle(page)
    page.evaluate("""() => {
        const [realFetch, patience] = [fetch, new AbortController()];
        const realTimeout = AbortSignal.timeout;
        AbortSignal.timeout = () => patience.signal;
        window.fetch = (_, { signal }) => new Promise((_, reject) => (signal.onabort = reject));
        window.runOutOfTime = () => {
            [window.fetch, AbortSignal.timeout] = [realFetch, realTimeout];
            patience.abort();
        };
        const error = document.getElementById("error");
        const note = () => (error.dataset.first ??= error.textContent);
        new MutationObserver(note).observe(error, { childList: true });
    }""")
    page.fill("#text", "Birds sing.")
    page.keyboard.press("Enter")
    expect(page.locator("#derivation")).to_be_hidden()
    expect(page.locator("#status")).to_have_text("Parsing…")
    page.evaluate("runOutOfTime()")
    message = "The server has not answered in 60 seconds. Trying again…"
    expect(page.locator("#error")).to_have_attribute("data-first", message)
    expect(page.locator("#derivation th")).to_have_text(["Birds", "sing", "."])
    expect(page.locator("#derivation")).to_be_visible()
