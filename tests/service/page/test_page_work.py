"""Exporting, linking to and correcting a parse, in a real browser."""

import re

import pytest
from playwright.sync_api import expect

from ccgparse.grammar.derivation import leaves
from ccgparse.treebank.auto import read_auto
from ccgparse.treebank.tagged import tagged_from_derivation
from tests.service.page.on_screen import AMBIGUOUS, KEY, LONG, assert_draws, parse_of, search_for, submit

pytestmark = pytest.mark.slow

LINK = r"\w+\s\d?→\s\w+"
TEXT = f"Owls 🦉 hunt. Mice run. {AMBIGUOUS}"


def second_parse(api):
    best = parse_of(api, AMBIGUOUS, nbest=5)
    return best | best["alternatives"][0]


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_what_is_shown_is_what_is_exported(page, api, parser):
    submit(page, TEXT)
    page.select_option("#sentence", index=2)
    assert_draws(page, parse_of(api, AMBIGUOUS))
    page.get_by_role("radio").nth(1).check()
    assert_draws(page, second_parse(api))
    wanted = "ID=1\n" + parser.render(AMBIGUOUS, format="auto", nbest=5).splitlines()[3] + "\n"
    expect(page.locator("#output")).to_have_value(wanted)
    assert downloaded(page, "#download").read_text() == wanted
    page.check("#all-sentences")
    expect(page.locator("#output")).to_have_value(parser.render(TEXT, format="auto"))


def test_a_link_a_reload_and_back_restore_the_box_and_the_figures(page, api):
    submit(page, TEXT)
    page.select_option("#sentence", index=2)
    assert_draws(page, parse_of(api, AMBIGUOUS))
    page.get_by_role("radio").nth(1).check()
    submit(page, "Birds sing.")
    page.go_back()
    for _ in range(2):
        expect(page.locator("#text")).to_have_value(TEXT)
        assert_draws(page, second_parse(api))
        page.reload()
        page.fill("#key", KEY)
        page.keyboard.press("Enter")


def test_a_category_is_forced_saved_and_undone(page, api):
    free = parse_of(api, AMBIGUOUS)
    other = next(tag["category"] for tag in free["multitags"][4] if tag["category"] != free["categories"][4])
    submit(page, AMBIGUOUS)
    page.locator("#tags > li").nth(4).locator("ul li:not([aria-current]) button").first.click()
    assert_draws(page, parse_of(api, AMBIGUOUS, constraints=[{"categories": {"4": other}}]))
    (saved,) = read_auto(downloaded(page, "#save"))
    assert leaves(saved)[4].category.text == other
    page.click("#undo")
    assert_draws(page, free)


def test_saved_words_keep_no_pos_tag_of_a_category_that_they_lost(page, api):
    text = "Owls (birds) hunt mice."
    free = parse_of(api, text, fields=["words", "pos", "multitags"])
    submit(page, text)
    search_for(page, "hunt", "N/N")
    (saved,) = map(tagged_from_derivation, read_auto(downloaded(page, "#save")))
    likeliest = [tags[0]["category"] for tags in free["multitags"]]
    kept = zip(free["pos"], likeliest, saved.categories, strict=True)
    assert list(saved.pos) == [tag if before == now else None for tag, before, now in kept]
    assert list(saved.words) == free["words"] and saved.pos[-3:] == (None, "NNS", ".")


def test_the_sentence_stays_when_the_decoder_changes(page):
    submit(page, TEXT)
    page.select_option("#sentence", index=1)
    page.select_option("#decoder", "combined")
    expect(page.locator("#parses input")).to_have_count(1)
    expect(page.locator("#derivation th")).to_have_text(["Mice", "run", "."])


def test_alternatives_have_labels_of_their_own_that_show_lost_links(page):
    for text in AMBIGUOUS, LONG:
        submit(page, text)
        labels = page.locator("#parses label > span:not(.score)").all_inner_texts()
        assert len(set(labels)) == len(labels) > 2 and any("without" in label for label in labels)
        for label in labels:
            added, _, dropped = (set(re.findall(LINK, part)) for part in label.partition("without "))
            assert not added & dropped


def test_typing_replaces_the_example_and_the_meaning_is_drawn(page, parser):
    page.keyboard.type("No owl sings.\n")
    expect(page.locator("#text")).to_have_value("No owl sings.")
    expect(page.locator("#drs")).to_have_text(parser.render("No owl sings.", format="drs"))


def test_line_breaks_and_abbreviations(page):
    submit(page, "Owls hunt\nmice use a trap. Door hinges creak.")
    page.check("#line-breaks")
    expect(page.locator("#sentence option")).to_have_count(3)
    page.fill("#abbreviations", "trap")
    page.keyboard.press("Enter")
    expect(page.locator("#sentence option")).to_have_count(2)
