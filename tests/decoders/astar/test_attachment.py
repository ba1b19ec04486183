"""Attachments that the supertags leave open."""

import pytest

from tests.decoders.toy_grammar import Parsed

SAID = r"said|(S[dcl]\NP)/S[dcl]"


def brackets(tree):
    if not tree.children:
        return tree.word
    parts = [brackets(child) for child in tree.children]
    return parts[0] if len(parts) == 1 else f"[{' '.join(parts)}]"


@pytest.mark.parametrize(
    ("text", "head", "links"),
    [
        ("houses|NP in|OF suburbs|NP of|OF Paris|NP", "of", "1:suburbs 2:Paris"),
        ("maps|NP of|OF towns|NP which|WHO grew|IV", "grew", "1:towns*"),
        ("maps|NP of|OF towns|NP and|conj ports|NP", "of", "1:maps 2:towns 2:ports"),
        (f"Ada|NP {SAID} Tom|NP left|IV today|ADV", "today", "2:left"),
        ("maps|NP of|OF Spain|NP 's|POSS old|N/N east|N/N coast|N", "'s", "1:coast 2:Spain"),
        ("maps|NP of|OF Spain|NP ’s|POSS old|N/N east|N/N coast|N", "’s", "1:coast 2:Spain"),
        ("the|DET king|N , Harald|N , left|IV", "the", "1:king"),
        (r"In|(S/S)/NP May|NP , Ada|NP , Tom|NP and|conj Eve|NP left|IV", "left", "1:Ada 1:Tom 1:Eve"),
        (r"it|NP is|(S[dcl]\NP)/(S[adj]\NP) wet|S[adj]\NP today|ADV", "today", "2:is"),
        (r"Ada|NP left|TV Rome|NP , smiling|S[ng]\NP", "smiling", "1:Ada*"),
        (r"Ada|NP saw|TV men|NP smiling|S[ng]\NP", "smiling", "1:men"),
        ("maps|NP (|OF prints|NP )|RRB of|OF Paris|NP", "of", "1:maps 2:Paris"),
        ("maps|NP -LRB-|OF prints|NP -RRB-|RRB of|OF Paris|NP", "of", "1:maps 2:Paris"),
        ("“|LQU maps|NP of|OF Mars|NP ”|RQU which|WHO sold|IV", "sold", "1:maps*"),
    ],
)
def test_attachment(text, head, links):
    assert Parsed(text).links(head) == links


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("Owls|NP hunt|TV mice|NP .", "[[Owls [hunt mice]] .]"),
        ("Now|S/S , owls|NP hunt|IV", "[[Now ,] [owls hunt]]"),
        ("“|LQU Owls|NP hunt|TV mice|NP . ”|RQU", "[“ [[[Owls [hunt mice]] .] ”]]"),
        ("Owls|NP hunt|TV mice|NP . ”|RQU", "[[[Owls [hunt mice]] .] ”]"),
        ("“|LQU Owls|NP hunt|TV mice|NP", "[“ [Owls [hunt mice]]]"),
        ("--|: Owls|NP hunt|IV", "[-- [Owls hunt]]"),
        (r"Owls|NP can|(S[dcl]\NP)/(S[b]\NP) hunt|(S[b]\NP)/NP mice|NP", "[Owls [can [hunt mice]]]"),
    ],
)
def test_shape_of_the_tree(text, tree):
    assert brackets(Parsed(text).trees[0]) == tree


def test_a_clitic_pays_ten_times_the_distance():
    def cost(word):
        return -Parsed(rf"Ada|NP {word}|NP\NP", epsilon=0.01).parses.score[0]

    assert [cost(word) for word in ("alone", "'s", "n’t")] == pytest.approx([0.01, 0.1, 0.1])
