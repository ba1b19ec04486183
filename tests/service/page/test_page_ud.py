"""The switch to Universal Dependencies."""

import pytest
from playwright.sync_api import expect

from tests.service.page.on_screen import (
    AMBIGUOUS,
    KEY,
    LONG,
    arcs_of,
    assert_draws,
    overflow,
    parse_of,
    search_for,
    settle,
    submit,
)

pytestmark = pytest.mark.slow

SHARED = "Ada bought and cooked the beans that Tom wanted to sell."


def tree_of(api, text, **options):
    return parse_of(api, text, fields=["ud"], **options)["ud"]


def show_ud(page):
    page.select_option("#view", "ud")
    expect(page.locator(".legend").get_by_text("enhanced")).to_be_visible()


def assert_draws_ud(page, tree):
    """Returns the arcs that are drawn as enhanced."""
    settle(page)
    expect(page.locator("#dependencies td:nth-child(4)")).to_have_text([word["relation"] for word in tree])
    captions = [word["upos"] + ", root" * (word["head"] is None) for word in tree]
    expect(page.locator("#arcs .caption")).to_have_text(captions)
    arcs = arcs_of(page)
    solid, dashed = ({tuple(arc[:3]) for arc in arcs if arc[3] == is_dashed} for is_dashed in (False, True))
    assert solid == {
        (word["head"], word["relation"], i) for i, word in enumerate(tree) if word["head"] is not None
    }
    enhanced = {(arc["head"], arc["relation"], i) for i, word in enumerate(tree) for arc in word["enhanced"]}
    to_other_heads = {arc for arc in enhanced if arc[0] not in (None, tree[arc[2]]["head"])}
    assert to_other_heads <= dashed <= enhanced - solid
    return dashed


def test_it_is_asked_for_only_after_the_switch_and_stays_in_the_address(page, api):
    asked = []
    page.on("request", lambda request: request.method == "POST" and asked.append(request.post_data))
    submit(page, SHARED)
    settle(page)
    assert asked and not any('"ud"' in body for body in asked)
    show_ud(page)
    assert (3, "nsubj", 0) in assert_draws_ud(page, tree_of(api, SHARED))
    page.reload()
    page.fill("#key", KEY)
    page.keyboard.press("Enter")
    assert_draws_ud(page, tree_of(api, SHARED))
    expect(page.locator("#view")).to_have_value("ud")
    page.go_back()
    expect(page.locator("#arcs .caption")).to_have_count(0)
    expect(page.locator("#view")).to_have_value("ccg")
    assert_draws(page, parse_of(api, SHARED))


def test_it_follows_the_chosen_parse_and_corrections(page, api):
    submit(page, AMBIGUOUS)
    show_ud(page)
    best = tree_of(api, AMBIGUOUS)
    others = {rank: tree_of(api, AMBIGUOUS, nbest=5, rank=rank) for rank in range(2, 6)}
    heads = [word["head"] for word in best]
    rank = next(rank for rank, tree in others.items() if [word["head"] for word in tree] != heads)
    page.get_by_role("radio").nth(rank - 1).check()
    expect(page.locator("#changed-legend")).to_be_visible()
    assert_draws_ud(page, others[rank])
    text, verb = "Fruit flies like a banana.", r"(S[dcl]\NP)/NP"
    submit(page, text)
    search_for(page, "like", verb)
    assert_draws_ud(page, tree_of(api, text, constraints=[{"categories": {"2": verb}}]))


def test_labels_fit_their_arcs_on_a_narrow_screen(page, api):
    page.set_viewport_size({"width": 320, "height": 640})
    submit(page, LONG)
    show_ud(page)
    assert_draws_ud(page, tree_of(api, LONG))
    spare = page.eval_on_selector_all(
        ".arc",
        "arcs => arcs.map((arc) => arc.querySelector('.line').getBBox().width"
        " - arc.querySelector('text').getBBox().width)",
    )
    assert min(spare) > 0 and overflow(page, "html") == 0


def test_a_model_without_it_offers_no_switch(page, api):
    model = api.get("/v1/model").json()
    model["fields"].remove("ud")
    page.route("**/v1/model", lambda route: route.fulfill(json=model))
    page.goto(f"{page.url.partition('#')[0]}#text=Owls+hunt.&view=ud")
    page.reload()
    page.fill("#key", KEY)
    page.keyboard.press("Enter")
    assert_draws(page, parse_of(api, "Owls hunt."))
    expect(page.locator("#view")).to_be_hidden()
