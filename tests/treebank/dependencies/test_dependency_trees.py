import contextlib
import random
from collections import Counter

import pytest

from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import Status
from ccgparse.grammar.derivation import is_valid, leaves, rule_instances
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.dependencies.phrases import tree_from_dependencies
from tests.decoders.toy_grammar import Parsed

# Each word is text/POS/head/relation.
CASES = {
    "Owls/NNS/1/nsubj catch/VBP/1/ROOT and/CC/1/cc eat/VBP/1/conj small/JJ/5/amod mice/NNS/3/dobj": (
        r"N (S[dcl]\NP)/NP conj (S[dcl]\NP)/NP N/N N"
    ),
    "What/WP/4/pobj did/VBD/3/aux she/PRP/3/nsubj ask/VB/3/ROOT for/IN/3/prep ?/./3/punct": (
        r"S[wq]/(S[q]/NP) (S[q]/(S[b]\NP))/NP NP (S[b]\NP)/PP PP/NP ."
    ),
    "1400/CD/0/ROOT –/SYM/0/dep 1464/CD/0/nummod": "N : N",
    "Of/RB/1/advmod course/RB/3/advmod geese/NNS/3/nsubj fly/VBP/3/ROOT": r"(S/S)/NP N N S[dcl]\NP",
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

# The dependencies that some words must have, as `slot:argument`.
LINKS = {
    "a verb that needs no object shares none": (
        "Ada/NNP/1/nsubj knelt/VBD/1/ROOT and/CC/1/cc tied/VBD/1/conj knots/NNS/3/dobj",
        {"knelt": "1:Ada", "tied": "1:Ada 2:knots"},
    ),
    "three verbs with one object": (
        "We/PRP/2/nsubj will/MD/2/aux wash/VB/2/ROOT ,/,/2/punct peel/VB/2/conj ,/,/4/punct and/CC/4/cc "
        "finely/RB/8/advmod chop/VB/4/conj leeks/NNS/8/dobj",
        {"wash": "1:We 2:leeks", "peel": "1:We 2:leeks", "chop": "1:We 2:leeks"},
    ),
    "neither and nor": (
        "We/PRP/2/nsubj neither/CC/2/preconj bought/VBD/2/ROOT nor/CC/2/cc sold/VBD/2/conj nets/NNS/2/dobj",
        {"bought": "1:We 2:nets", "sold": "1:We 2:nets"},
    ),
    "a gap in each verb phrase": (
        "nets/NNS/0/ROOT that/WDT/4/pobj we/PRP/3/nsubj paid/VBD/0/relcl for/IN/3/prep but/CC/3/cc "
        "lost/VBD/3/conj",
        {"for": "1:nets", "lost": "1:we 2:nets"},
    ),
    "joined modals": (
        "Ada/NNP/1/nsubj can/MD/1/ROOT and/CC/1/cc must/MD/4/aux row/VB/1/conj",
        {"can": "1:Ada 2:row", "must": "1:Ada 2:row"},
    ),
    "a floating quantifier": (
        "Nets/NNS/3/nsubjpass were/VBD/3/auxpass each/DT/3/dep mended/VBN/3/ROOT",
        {"were": "1:Nets 2:mended", "mended": "1:Nets"},
    ),
    "a subject hung on the auxiliary": (
        "Was/VBD/2/auxpass Ada/NNP/0/nsubj paid/VBN/2/ROOT ?/./2/punct",
        {"paid": "1:Ada"},
    ),
    "the speaker after a command": (
        "“/``/4/punct Row/VB/4/advcl !/./4/punct ”/''/4/punct barked/VBD/4/ROOT Ada/NNP/4/dobj ././4/punct",
        {"barked": "1:Row 2:Ada", "Row": ""},
    ),
    "the speaker after a noun phrase": (
        "“/``/4/punct Geese/NNS/4/dobj ,/,/4/punct ”/''/4/punct said/VBD/4/ROOT Ada/NNP/4/nsubj ././4/punct",
        {"said": "1:, 2:Ada"},
    ),
    "a relative clause in brackets": (
        "nets/NNS/0/ROOT (/-LRB-/4/punct which/WDT/4/dobj we/PRP/4/nsubj lost/VBD/0/relcl )/-RRB-/4/punct",
        {"lost": "1:we 2:nets"},
    ),
    "a conjunct in brackets": (
        "Owls/NNS/5/nsubj (/-LRB-/0/punct and/CC/0/cc bats/NNS/0/conj )/-RRB-/0/punct fly/VBP/5/ROOT",
        {"fly": "1:Owls 1:bats"},
    ),
    "a clause between dashes": (
        "Ada/NNP/6/nsubj —/:/6/punct we/PRP/3/nsubj like/VBP/6/parataxis her/PRP/3/dobj —/:/6/punct "
        "left/VBD/6/ROOT",
        {"left": "1:Ada", "like": "1:we 2:her"},
    ),
    "a participle after the subject": (
        "Ada/NNP/5/nsubj ,/,/5/punct carrying/VBG/5/advcl oars/NNS/2/dobj ,/,/5/punct left/VBD/5/ROOT",
        {"carrying": "1:Ada 2:oars", "left": "1:Ada"},
    ),
    "an absolute": (
        "Ada/NNP/1/nsubj left/VBD/1/ROOT ,/,/1/punct her/PRP$/4/poss eyes/NNS/5/nsubj shining/VBG/1/advcl",
        {"shining": "1:eyes"},
    ),
    "two titles before a name": (
        "Cook/NN/4/nsubj and/CC/0/cc skipper/NN/0/conj Ada/NNP/0/appos left/VBD/4/ROOT",
        {"left": "1:Ada"},
    ),
    "a gerund after a noun's preposition": (
        "hope/NN/0/ROOT of/IN/0/prep finding/VBG/1/pcomp nets/NNS/2/dobj",
        {"finding": "2:nets"},
    ),
    "a relative clause of a whole clause": (
        "Ada/NNP/1/nsubj left/VBD/1/ROOT ,/,/1/punct which/WDT/4/nsubj helped/VBD/1/advcl",
        {"helped": "1:which"},
    ),
    "tough adjective, hung on the verb": (
        "Nets/NNS/1/nsubj are/VBP/1/ROOT tedious/JJ/1/acomp for/IN/6/mark Ada/NNP/6/nsubj to/TO/6/aux "
        "fold/VB/1/advcl",
        {"fold": "1:Ada 2:Nets"},
    ),
    "expletive before a tough adjective": (
        "It/PRP/1/nsubj is/VBZ/1/ROOT nice/JJ/1/acomp to/TO/4/aux swim/VB/1/xcomp",
        {"is": "1:It 2:to 3:nice", "swim": ""},
    ),
    "infinitival relative": ("nets/NNS/0/ROOT to/TO/2/aux fold/VB/0/relcl", {"fold": "2:nets"}),
    "embedded subject, hung on the upper verb": (
        "Which/WDT/1/det goose/NN/4/dep did/VBD/4/aux he/PRP/4/nsubj say/VB/4/ROOT flew/VBD/4/ccomp",
        {"flew": "1:goose"},
    ),
    "embedded subject, with the upper verb as an aside": (
        "Who/WP/4/nsubj do/VBP/3/aux they/PRP/3/nsubj reckon/VB/4/parataxis left/VBD/4/ROOT",
        {"left": "1:Who", "reckon": "1:they 2:Who 3:left"},
    ),
    "whose before an object": (
        "owls/NNS/0/ROOT whose/WP$/2/poss nests/NNS/4/dobj we/PRP/4/nsubj found/VBD/0/relcl",
        {"found": "1:we 2:nests"},
    ),
    "parasitic gap": (
        "What/WP/3/dobj did/VBD/3/aux he/PRP/3/nsubj sell/VB/3/ROOT before/IN/3/prep mending/VBG/4/pcomp",
        {"sell": "1:he 2:What", "mending": "1:he 2:What"},
    ),
    "clusters with a complement": (
        "She/PRP/1/nsubj lent/VBD/1/ROOT oars/NNS/1/dobj to/IN/1/dative Al/NNP/3/pobj and/CC/2/cc "
        "nets/NNS/2/conj to/IN/6/prep Jo/NNP/7/pobj",
        {"lent": "1:She 2:to 2:to 3:oars 3:nets"},
    ),
    "clusters with an adjunct": (
        "She/PRP/1/nsubj caught/VBD/1/ROOT cod/NN/1/dobj in/IN/1/prep May/NNP/3/pobj and/CC/1/cc "
        "eels/NNS/1/conj in/IN/6/prep June/NNP/7/pobj",
        {"caught": "1:She 2:cod 2:eels", "in": "2:caught 3:May 2:caught 3:June"},
    ),
    "condition by inversion": (
        "Had/VBD/2/aux it/PRP/2/nsubj rained/VBN/5/advcl ,/,/5/punct we/PRP/5/nsubj stayed/VBD/5/ROOT",
        {"Had": "1:stayed 2:rained 3:it", "rained": "1:it"},
    ),
    "appositive inside a coordination": (
        "Ada/NNP/8/nsubj ,/,/0/punct the/DT/3/det skipper/NN/0/appos ,/,/0/punct and/CC/0/cc her/PRP$/7/poss "
        "mate/NN/0/conj rowed/VBD/8/ROOT",
        {"rowed": "1:Ada 1:mate", ",": "1:Ada 2:skipper"},
    ),
    "list": (
        "Ada/NNP/5/nsubj ,/,/0/punct Tom/NNP/0/conj and/CC/2/cc Eve/NNP/2/conj rowed/VBD/5/ROOT",
        {"rowed": "1:Ada 1:Tom 1:Eve"},
    ),
    "list under one determiner": (
        "her/PRP$/2/poss old/JJ/2/amod oars/NNS/2/ROOT ,/,/2/punct nets/NNS/2/conj and/CC/4/cc "
        "eel/NN/7/compound traps/NNS/4/conj",
        {"her": "1:oars 1:nets 1:traps", "eel": "1:traps"},
    ),
    "verb phrases and then a clause": (
        "We/PRP/1/nsubj came/VBD/1/ROOT and/CC/1/cc sat/VBD/1/conj but/CC/3/cc Al/NNP/6/nsubj "
        "left/VBD/3/conj",
        {"sat": "1:We", "left": "1:Al", "and": "", "but": ""},
    ),
    "clauses joined by so": (
        "It/PRP/1/nsubj rained/VBD/5/ccomp ,/,/5/punct so/IN/5/mark we/PRP/5/nsubj left/VBD/5/ROOT",
        {"rained": "1:It", "so": "1:left"},
    ),
    "small clause": (
        "Rain/NN/1/nsubj made/VBD/1/ROOT us/PRP/3/nsubj wet/JJ/1/ccomp",
        {"made": "1:Rain 2:wet 3:us", "wet": "1:us"},
    ),
    "adverb as a predicate": ("Ada/NNP/1/nsubj 's/VBZ/1/ROOT here/RB/1/advmod", {"'s": "1:Ada 2:here"}),
    "a hearer before a colon": (
        "Al/NNP/1/nsubj told/VBD/1/ROOT us/PRP/1/dobj :/:/1/punct it/PRP/5/nsubj sank/VBD/1/ccomp",
        {"told": "1:Al 2:sank 3:us"},
    ),
    "a question after an adjunct": (
        "Counting/VBG/5/advcl ,/,/5/punct what/WP/5/dobj did/VBD/5/aux he/PRP/5/nsubj find/VB/5/ROOT",
        {"find": "1:he 2:what"},
    ),
}
ROOTS = {
    "Youre/VBP/1/aux mending/VBG/1/ROOT nets/NNS/1/dobj": "S[dcl]",
    "Salt/NN/0/ROOT the/DT/2/det cod/NN/0/dobj": r"S[b]\NP",
    "Thank/VBP/0/ROOT you/PRP/0/dobj": r"S[b]\NP",
    "Owls/NNS/1/nsubj hunt/VB/1/ROOT": "S[dcl]",
}


def columns(case):
    words, tags, heads, relations = map(list, zip(*(word.split("/") for word in case.split()), strict=True))
    return words, tags, list(map(int, heads)), relations


@pytest.mark.parametrize("case", CASES)
def test_dependencies_give_the_expected_categories(case):
    derivation = convert(tree_from_dependencies(*columns(case)))
    assert " ".join(leaf.category.text for leaf in leaves(derivation)) == CASES[case]


@pytest.mark.parametrize("name", LINKS)
def test_dependencies_give_the_expected_links(name):
    case, expected = LINKS[name]
    words = columns(case)[0]
    links = dependencies_of(convert(tree_from_dependencies(*columns(case))))
    assert {
        head: " ".join(f"{link.slot}:{words[link.argument]}" for link in links if words[link.head] == head)
        for head in expected
    } == expected


@pytest.mark.parametrize("case", ROOTS)
def test_everyday_sentences_get_their_roots(case):
    assert convert(tree_from_dependencies(*columns(case))).category.text == ROOTS[case]


def test_the_search_can_build_what_the_converter_makes():
    for case in (*CASES, *ROOTS, *(case for case, _ in LINKS.values())):
        derivation = convert(tree_from_dependencies(*columns(case)))
        tagged = " ".join(f"{leaf.word}|{leaf.category}" for leaf in leaves(derivation))
        assert Parsed(tagged, Counter(rule_instances(derivation))).status == Status.PARSED, case


def test_random_trees_keep_their_words_or_are_refused():
    chance, converted = random.Random(5), 0
    rows = [
        row
        for case in (*CASES, *(case for case, _ in LINKS.values()))
        for row in zip(*columns(case), strict=True)
    ]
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
