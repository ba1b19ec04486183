"""The page in headless Chromium, against a real server that has a key."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import (
    AMBIGUOUS,
    KEY,
    LONG,
    RELATIVE_CLAUSE,
    assert_draws,
    overflow,
    parse_of,
    submit,
)

pytestmark = pytest.mark.slow


def test_the_files_are_open_and_under_a_strict_policy(server):
    with httpx.Client(base_url=server.url, trust_env=False) as anyone:
        policy = anyone.get("/").headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert not re.search(r"unsafe|\*|:", policy)
        assert anyone.get("/page/main.js").headers["content-type"].startswith("text/javascript")
        assert anyone.get("/page/__init__.py").json()["error"]["code"] == "not_found"


def test_it_asks_for_the_key_until_one_fits(locked_page):
    page = locked_page
    expect(page.locator("#result")).to_be_hidden()
    page.keyboard.type("wrong\n")
    expect(page.get_by_role("alert")).to_contain_text("did not accept")
    page.keyboard.insert_text(KEY)
    page.keyboard.press("Enter")
    expect(page.locator("#result")).to_be_visible()
    expect(page.locator("#key")).to_be_hidden()


def test_it_draws_the_parse_with_long_range_arcs_dashed(page, api):
    parse = parse_of(api, RELATIVE_CLAUSE)
    assert {dependency["long_range"] for dependency in parse["dependencies"]} == {True, False}
    submit(page, RELATIVE_CLAUSE)
    assert_draws(page, parse)
    likeliest = [tags[0]["category"] for tags in parse["multitags"]]
    expect(page.locator("#tags ul li:first-child .category")).to_have_text(likeliest)


def test_the_keyboard_reaches_the_other_parses_and_copies(page, api):
    def tab_to(selector):
        for _ in range(80):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                return
        pytest.fail(f"Tab never reached {selector}")

    others = parse_of(api, AMBIGUOUS, nbest=5)["alternatives"]
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type(AMBIGUOUS + "\n")
    expect(page.locator("#derivation")).to_contain_text("telescope")
    expect(page.get_by_role("radio")).to_have_count(1 + len(others))
    tab_to("#parses input")
    page.keyboard.press("ArrowDown")
    assert_draws(page, {**parse_of(api, AMBIGUOUS), **others[0]})
    tab_to("#all-parses")
    page.keyboard.press("Space")
    wanted = api.post("/v1/parse", json={"text": AMBIGUOUS, "format": "auto", "nbest": 5}).text
    expect(page.locator("#output")).to_have_value(wanted)
    tab_to("#copy")
    page.keyboard.press("Enter")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == wanted


def test_every_format_is_offered_and_copies_without_https(page, api):
    submit(page, AMBIGUOUS)
    formats = api.get("/v1/model").json()["formats"]
    expect(page.locator("#format option")).to_have_text(formats)
    for name in formats:
        page.select_option("#format", name)
        wanted = api.post("/v1/parse", json={"text": AMBIGUOUS, "format": name}).text
        expect(page.locator("#output")).to_have_value(wanted)
    page.evaluate("() => { navigator.clipboard.writeText = undefined; }")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == wanted


def test_another_decoder_gives_its_one_parse(page, api, parser, ambiguous_sentences):
    text = next(s for s in ambiguous_sentences if parser.parse(s) != parser.parse(s, decoder="combined"))
    expect(page.locator("#decoder option")).to_have_text(["astar", "cky", "combined"])
    submit(page, text)
    page.check("#all-parses")
    page.select_option("#decoder", "combined")
    expect(page.locator("#parses input")).to_have_count(1)
    assert_draws(page, parse_of(api, text, decoder="combined"))
    expect(page.locator("#output")).to_have_value(parser.render(text, format="auto", decoder="combined"))


def test_markup_stays_text(page, api):
    text = "She wrote <img src=x onerror=alert(1)> and </svg><script>x</script> &amp; שלום"
    submit(page, text)
    assert_draws(page, parse_of(api, text))
    page.select_option("#format", "svg")
    expect(page.locator("#output")).to_have_value(re.compile("^<svg"))
    expect(page.locator("main img, main script")).to_have_count(0)


def test_fifty_words_on_a_narrow_screen(page, api):
    page.set_viewport_size({"width": 320, "height": 640})
    parse = parse_of(api, LONG, nbest=5)
    assert len(parse["words"]) >= 50
    submit(page, LONG)
    assert_draws(page, parse)
    links = {(d["head"], d["slot"], d["argument"]) for d in parse["dependencies"]}
    adds_a_link = [
        any((d["head"], d["slot"], d["argument"]) not in links for d in other["dependencies"])
        for other in parse["alternatives"]
    ]
    page.get_by_role("radio").nth(1 + adds_a_link.index(True)).check()
    page.locator("#arcs").scroll_into_view_if_needed()
    expect(page.locator(".arc.changed rect").first).to_be_in_viewport()
    page.click("summary")
    assert overflow(page, "html") == 0
    page.focus("#derivation")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#derivation")).not_to_have_js_property("scrollLeft", 0)


def test_input_that_gives_no_single_parse_is_explained(page):
    submit(page, " \n ")
    expect(page.locator("#status")).to_have_text("Type a sentence to parse.")
    submit(page, "owls " * 2001)
    expect(page.get_by_role("alert")).to_contain_text("10,000 characters")
    expect(page.locator("#result")).to_be_hidden()
    submit(page, "owls " * 251 + "\n\nBirds sing.")
    expect(page.locator("#reason")).to_contain_text("250")
    expect(page.locator("#analysis")).to_be_hidden()
    expect(page.locator("#sentence option").first).to_contain_text("too long")
    page.select_option("#sentence", index=1)
    expect(page.locator("#derivation th")).to_have_text(["Birds", "sing", "."])
    expect(page.locator("#reason")).to_be_hidden()


def test_the_rate_follows_other_clients(page, api):
    expect(page.locator("#rate")).to_have_text("idle")
    page.evaluate("""() => {
        const rate = document.getElementById("rate");
        const note = () => /[1-9]/.test(rate.textContent) && (rate.dataset.rose = "yes");
        new MutationObserver(note).observe(rate, { childList: true });
    }""")
    api.post("/v1/parse", json={"sentences": ["Birds sing."] * 200}).raise_for_status()
    expect(page.locator("#rate")).to_have_attribute("data-rose", "yes")
