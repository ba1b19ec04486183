"""Things stay where they are, and fit."""

import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import AMBIGUOUS, LONG, RELATIVE_CLAUSE, overflow, settle, submit

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("text", "height"), [(AMBIGUOUS, 720), (RELATIVE_CLAUSE, 1600), (LONG, 720)])
def test_a_second_click_in_the_same_place_frees_the_category(page, text, height):
    page.set_viewport_size({"width": 1280, "height": height})
    submit(page, text)
    settle(page)
    offered = page.locator("#tags ul li:not([aria-current]) button")
    tags = offered.evaluate_all("buttons => buttons.map((button) => [button.name, button.value])")
    assert len(tags) >= 2
    for at, category in tags[:: 1 + len(tags) // 4]:
        button = page.locator("#tags > li").nth(int(at)).get_by_text(category, exact=True).locator("..")
        button.evaluate("button => button.scrollIntoView({block: 'center'})")
        box = button.bounding_box()
        for pressed in "true", "false":
            page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            expect(button).to_have_attribute("aria-pressed", pressed)
            settle(page)
            assert button.bounding_box() == pytest.approx(box, abs=1.5)


def test_the_servers_load_moves_nothing(page):
    for width in range(320, 1400, 40):
        page.set_viewport_size({"width": width, "height": 720})
        tops = page.evaluate("""() => ["–", "idle", "888K sentences/s"].map((rate) => {
            document.getElementById("rate").textContent = rate;
            return document.querySelector("main").offsetTop;
        })""")
        assert len(set(tops)) == 1, width


@pytest.mark.parametrize("width", [1280, 600])
def test_fifty_words_fit_the_width(page, width):
    page.set_viewport_size({"width": width, "height": 720})
    submit(page, LONG)
    assert overflow(page, "#derivation") > width
    page.check("#fit")
    assert overflow(page, "#derivation") == overflow(page, "#arcs") == 0
    assert page.locator(".derivation").bounding_box()["width"] > 0.7 * width
    page.fill("#zoom", "100")
    assert overflow(page, "#derivation") > width
    expect(page.locator("#fit")).not_to_be_checked()
