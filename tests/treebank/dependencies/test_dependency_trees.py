import contextlib
import random

import pytest

from ccgparse.grammar.derivation import is_valid, leaves
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.dependencies.phrases import tree_from_dependencies

# Each word is text/POS/head/relation.
CASES = {
    "Owls/NNS/1/nsubj hunt/VBP/1/ROOT and/CC/1/cc eat/VBP/1/conj small/JJ/5/amod mice/NNS/3/dobj": (
        r"N (S[dcl]\NP)/NP conj (S[dcl]\NP)/NP N/N N"
    ),
    "What/WP/4/pobj did/VBD/3/aux she/PRP/3/nsubj ask/VB/3/ROOT for/IN/3/prep ?/./3/punct": (
        r"S[wq]/(S[q]/NP) (S[q]/(S[b]\NP))/NP NP (S[b]\NP)/PP PP/NP ."
    ),
    "1400/CD/0/ROOT –/SYM/0/dep 1464/CD/0/nummod": "N : N",
    "Where/WRB/1/advmod is/VBZ/1/ROOT Leeds/NNP/1/nsubj": "S[wq]/(S[q]/NP) (S[q]/NP)/NP N",
    "How/WRB/1/advmod many/JJ/2/amod geese/NNS/3/nsubj flew/VBD/3/ROOT": (
        r"((S[wq]/(S[dcl]\NP))/N)/(NP/N) NP/N N S[dcl]\NP"
    ),
    "In/IN/5/prep what/WDT/2/det year/NN/0/pcomp did/VBD/5/aux it/PRP/5/nsubj sink/VB/5/ROOT": (
        r"(S[wq]/S[q])/(S[wq]/(S[q]/NP)) (S[wq]/(S[q]/NP))/N N (S[q]/(S[b]\NP))/NP NP S[b]\NP"
    ),
    "Do/VB/2/aux not/RB/2/neg feed/VB/2/ROOT Ada/NNP/5/poss 's/POS/3/case geese/NNS/2/dobj": (
        r"(S[b]\NP)/(S[b]\NP) (S\NP)\(S\NP) (S[b]\NP)/NP N (NP[nb]/N)\NP N"
    ),
    "It/PRP/1/nsubj sank/VBD/4/ccomp ,/,/4/punct he/PRP/4/nsubj said/VBD/4/ROOT": (
        r"NP S[dcl]\NP , NP (S[dcl]\S[dcl])\NP"
    ),
    "nets/NNS/0/ROOT [/XX/0/punct made/VBN/0/acl here/RB/2/advmod ]/XX/0/punct": (
        r"N (NP\NP)/(S[pss]\NP) S[pss]\NP (S\NP)\(S\NP) RRB"
    ),
}


def columns(case):
    words, tags, heads, relations = map(list, zip(*(word.split("/") for word in case.split()), strict=True))
    return words, tags, list(map(int, heads)), relations


@pytest.mark.parametrize("case", CASES)
def test_dependencies_give_the_expected_categories(case):
    derivation = convert(tree_from_dependencies(*columns(case)))
    assert " ".join(leaf.category.text for leaf in leaves(derivation)) == CASES[case]


def test_random_trees_keep_their_words_or_are_refused():
    chance, converted = random.Random(5), 0
    rows = [row for case in CASES for row in zip(*columns(case), strict=True)]
    for _ in range(2000):
        words, tags, _, relations = zip(*chance.choices(rows, k=chance.randint(1, 8)), strict=True)
        order = chance.sample(range(len(words)), len(words))
        heads = {word: chance.choice(order[: max(place, 1)]) for place, word in enumerate(order)}
        with contextlib.suppress(ConversionError):
            derivation = convert(
                tree_from_dependencies(words, tags, [heads[i] for i in sorted(heads)], relations)
            )
            assert is_valid(derivation)
            assert tuple(leaf.word for leaf in leaves(derivation)) == words
            converted += 1
    assert converted > 500
