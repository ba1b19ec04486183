import shutil

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import Server
from tests.service.page.on_screen import KEY

OFFLINE = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


# Not for the session: while Playwright runs, its event loop keeps other tests from starting one.
@pytest.fixture(scope="module")
def browser_context():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=OFFLINE.split())
        context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        context.set_default_timeout(120_000)
        yield context
        browser.close()


@pytest.fixture(scope="module")
def server(shipped_model, parser):
    options = ["--model", str(shipped_model.path), "--device", "cpu", "--workers", "1"]
    with Server(*options, env={"CCGSERVE_API_KEY": KEY}) as running:
        yield running


@pytest.fixture(scope="module")
def api(server):
    headers = {"Authorization": f"Bearer {KEY}".encode()}
    with httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=300) as client:
        yield client


@pytest.fixture
def locked_page(browser_context, server):
    """Fails its test on a script error, a breach of the policy, or a request to anywhere else."""
    faults = []
    page = browser_context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    page.goto(server.url)
    expect(page.locator("#key")).to_be_focused()
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(locked_page):
    locked_page.keyboard.insert_text(KEY)
    locked_page.keyboard.press("Enter")
    expect(locked_page.locator("#derivation table")).to_be_visible()
    return locked_page
