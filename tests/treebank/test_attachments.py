from pathlib import Path

import pytest

from ccgparse.grammar.derivation import walk
from ccgparse.treebank.attachments import head_first_arcs
from ccgparse.treebank.auto import parse_auto


def leaf(category):
    return f"(<L {category} X X x {category}>)"


def node(category, *children):
    return f"(<T {category} 0 {len(children)}> {' '.join(children)} )"


NP, VP, COMMA, STOP = map(leaf, ("NP", r"S\NP", ",", "."))
TRANSITIVE, ADVERB = leaf(r"(S\NP)/NP"), leaf(r"S\S")


@pytest.mark.parametrize(
    ("derivation", "arcs"),
    [
        (NP, (0,)),
        (node("S", node("NP", leaf("N")), node(r"S\NP", TRANSITIVE, NP)), (0, 1, 1)),
        (node("S", NP, node(r"S\NP", TRANSITIVE, node("NP", NP, STOP))), (0, 1, 1, 3)),
        (node("S", NP, node(r"S\NP", COMMA, VP)), (0, 1, 2)),
        (node("S", COMMA, node("S", NP, VP)), (0, 1, 1)),
        (node("S", NP, node(r"S\NP", leaf("LRB"), node(r"S\NP", VP, leaf("RRB")))), (0, 1, 1, 1)),
        (node("NP", NP, node("NP[conj]", COMMA, NP)), (0, 1, 1)),
        (node("S", NP, node(r"S\NP", node(r"S\NP", VP, ADVERB), ADVERB)), (0, 1, 2, 3)),
    ],
    ids=["word", "plain", "low stop", "right comma", "first mark", "brackets", "joining comma", "composed"],
)
def test_arcs(derivation, arcs):
    assert head_first_arcs(parse_auto(derivation)) == arcs


def arcs_as_they_stand(derivation):
    heads = {tree.children[1].start: tree.start for tree in walk(derivation) if len(tree.children) == 2}
    return tuple(word - heads.get(word, 0) for word in range(derivation.end))


def test_the_searchs_own_marks_are_not_moved(parser):
    sentences = (Path(__file__).parents[1] / "recorded" / "sentences.txt").read_text("utf-8").splitlines()
    parsed = [
        s
        for s, result in zip(sentences, parser.parse(sentences=sentences), strict=True)
        if result.status == "parsed"
    ]
    lines = [
        line for line in parser.render(sentences=parsed, format="auto").splitlines() if line.startswith("(<T")
    ]
    same = [
        head_first_arcs(derivation) == arcs_as_they_stand(derivation) for derivation in map(parse_auto, lines)
    ]
    assert len(same) > 100
    assert sum(same) >= 0.98 * len(same)  # the search may also leave a mark inside a raised phrase
