"""Who did what, and the key to the boxes."""

import re

import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import AMBIGUOUS, search_for, settle, submit

pytestmark = pytest.mark.slow


def cells_of(page, verb):
    return page.locator("#predicates tr", has=page.get_by_role("rowheader", name=verb)).locator("td")


def test_the_table_says_what_is_denied_and_who_claims_it(page):
    submit(page, "Tom did not kiss Mary.")
    expect(cells_of(page, "kiss")).to_have_text(["yes", "stated as fact", "subject Tomobject Mary", ""])
    assert page.locator("#predicates").bounding_box()["y"] < page.locator("#drs").bounding_box()["y"]
    submit(page, "Owls 🦉 hunt. The mayor of 𠮷田 said that shares fell on Tuesday.")
    page.select_option("#sentence", index=1)
    claim = "only claimed, by The mayor of 𠮷田"
    expect(cells_of(page, "fall")).to_have_text(["no", claim, "subject shares", "time on Tuesday"])
    submit(page, "She may leave.")
    expect(cells_of(page, "leave").nth(1)).to_have_text("only possible (may)")
    submit(page, "A red barn.")
    expect(page.locator("#predicates")).to_have_text("No verb was found.")


def test_the_table_follows_the_chosen_parse_and_corrections(page, api):
    submit(page, AMBIGUOUS)
    objects = set()
    for rank in 1, 2, 3:
        page.get_by_role("radio").nth(rank - 1).check()
        request = {"text": AMBIGUOUS, "nbest": 5, "rank": rank, "fields": ["predicates"]}
        predicates = api.post("/v1/parse", json=request).json()["sentences"][0]["predicates"]
        phrases = [phrase for one in predicates for phrase in one["arguments"] + one["modifiers"]]
        texts = [AMBIGUOUS[slice(*phrase["offsets"])] for phrase in phrases]
        expect(page.locator("#predicates li")).to_have_text([re.compile(f" {text}$") for text in texts])
        objects.add(tuple(texts))
    assert len(objects) > 1
    submit(page, "Fruit flies like a banana.")
    search_for(page, "Fruit", "N/N")
    search_for(page, "like", r"(S[dcl]\NP)/NP")
    expect(cells_of(page, "like").nth(2).locator("bdi")).to_have_text(["Fruit flies", "a banana"])


def test_the_key_explains_the_signs_in_the_boxes(page):
    page.click("#boxes-help summary")
    explained = set(page.locator("#boxes-help code").all_inner_texts())
    used = set()
    for text in "Tom did not sleep.", "Every owl may hunt.", "Ada thinks that Tom was tall yesterday.":
        submit(page, text)
        settle(page)
        used |= set(re.findall(r"[¬⇒◇□∨]|\b[A-Z]{3}(?=\()|\b[ac-z](?=\d)", page.inner_text("#drs")))
    assert {"x", "e", "t", "TPR", "EQU", "¬", "⇒"} <= used <= explained
    expect(page.locator("#boxes-help").get_by_text("Presupposed")).to_be_visible()
