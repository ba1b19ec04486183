"""A linguist's corrections are kept, undone, searched for and explained."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import (
    AMBIGUOUS,
    assert_draws,
    categories_of,
    parse_of,
    search_for,
    settle,
    submit,
)

pytestmark = pytest.mark.slow

FLIES = "Fruit flies like a banana."
VERB = r"(S[dcl]\NP)/NP"


def follow_link(page, *entries):
    page.goto(f"{page.url.partition('#')[0]}#{urlencode(entries)}")


def forced(page):
    return page.locator("#tags [aria-pressed=true] .category")


def test_any_category_can_be_searched_for(page, api):
    submit(page, FLIES)
    page.get_by_label("Other category for like").click()
    found = page.locator("#found .category")
    expect(found.first).to_be_visible()
    assert found.all_text_contents() == api.get("/v1/model").json()["categories"]
    for query, first in ("np", "NP"), (r"(s\np) / np", VERB), ("noun", "N"):
        page.fill("#query", query)
        expect(found.first).to_have_text(first)
    page.fill("#query", "<b>")
    page.keyboard.press("Enter")
    expect(page.locator("#found-count")).to_have_text("0 results")
    page.fill("#query", "verb")
    page.keyboard.press("Enter")
    expect(forced(page)).to_have_text([VERB])
    expect(page.locator("#search")).to_be_hidden()
    expect(page.get_by_label("Other category for like")).to_be_focused()
    assert_draws(page, parse_of(api, FLIES, constraints=[{"categories": {"2": VERB}}]))


def test_corrections_follow_their_sentence_through_edits(page):
    submit(page, f"Owls hunt. {FLIES} Mice run.")
    page.select_option("#sentence", index=1)
    search_for(page, "like", VERB)
    for text, number in [
        (f"Owls hunt. {FLIES} Mice run.", 2),
        (f"Owls hunt. {FLIES} Mice hide.", 2),
        (f"Birds sing. Owls hunt.\n\n{FLIES} {FLIES}", 3),
    ]:
        submit(page, text)
        expect(page.locator("#sentence")).to_have_js_property("selectedIndex", number - 1)
        expect(forced(page)).to_have_text([VERB])
        expect(page.locator("#dropped")).to_be_hidden()
    page.select_option("#sentence", index=3)
    expect(forced(page)).to_have_count(0)
    submit(page, "Owls hunt. Time flies like an arrow.")
    expect(page.locator("#dropped")).to_be_visible()
    assert "force" not in page.url
    page.go_back()
    page.select_option("#sentence", index=2)
    expect(forced(page)).to_have_text([VERB])


def test_an_edit_while_the_server_is_away_keeps_them(page):
    submit(page, FLIES)
    search_for(page, "like", VERB)
    page.route("**/v1/parse", lambda route: route.abort())
    submit(page, f"Owls hunt. {FLIES}")
    page.unroute("**/v1/parse")
    expect(page.locator("#sentence")).to_have_js_property("selectedIndex", 1)
    expect(forced(page)).to_have_text([VERB])


def test_each_sentence_keeps_its_chosen_parse(page):
    text = f"{AMBIGUOUS} {FLIES}"
    follow_link(page, ("text", text), ("parse", 3))
    expect(page.get_by_role("radio").nth(2)).to_be_checked()
    page.select_option("#sentence", index=1)
    expect(page.get_by_role("radio").first).to_be_checked()
    page.get_by_role("radio").nth(1).check()
    submit(page, f"{text} Owls hunt.")
    expect(page.get_by_role("radio").nth(1)).to_be_checked()
    page.select_option("#sentence", index=0)
    expect(page.get_by_role("radio").nth(2)).to_be_checked()


def test_undo_takes_back_one_correction_at_a_time(page):
    submit(page, FLIES)
    search_for(page, "like", VERB)
    search_for(page, "like", "PP/NP")
    forced(page).click()
    expect(forced(page)).to_have_count(0)
    for left in ["PP/NP"], [VERB], []:
        page.click("#undo")
        expect(forced(page)).to_have_text(left)
    expect(page.locator("#undo")).to_be_disabled()


def test_back_undoes_a_change_of_parse_or_decoder(page):
    submit(page, AMBIGUOUS)
    page.get_by_role("radio").nth(1).check()
    page.select_option("#decoder", "combined")
    expect(page.get_by_role("radio")).to_have_count(1)
    for rank in 1, 0:
        page.go_back()
        expect(page.get_by_role("radio").nth(rank)).to_be_checked()
        expect(page.locator("#decoder")).to_have_value("astar")
        expect(page.locator("#text")).to_have_value(AMBIGUOUS)


@pytest.mark.parametrize(
    ("corrections", "message"),
    [
        (["1:9:N"], "word 9 as N is left out: the sentence has no such word"),
        (["1:0:N"], "word 0 as N is left out"),
        (["1:1:<b>"], "“Owls” as <b> is left out: the model has no such category"),
        (["1:1:PP/NP", "1:2:PP/NP", "1:3:PP/NP"], "no parse fits your corrections (“Owls” as PP/NP, “hunt”"),
    ],
)
def test_corrections_at_fault_are_named_and_can_be_cleared(page, api, corrections, message):
    follow_link(page, ("text", "Owls hunt mice."), *(("force", one) for one in corrections))
    expect(page.locator("#reason")).to_contain_text(message)
    settle(page)
    page.click("#clear")
    expect(page.locator("#trouble")).to_be_hidden()
    expect(categories_of(page)).to_have_text(parse_of(api, "Owls hunt mice.")["categories"])
    assert "force" not in page.url
