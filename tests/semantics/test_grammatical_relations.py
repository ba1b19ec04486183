import random
import re

import pytest

from ccgparse.base.errors import InputError
from ccgparse.semantics.relations.notation import TYPES, Relation, format_relation, parse_relation
from tests.formats.given_parses import Given


def relations(sentence):
    parse = Given(sentence).parse()
    assert parse.is_full
    return {format_relation(relation, parse.words)[1:-1] for relation in parse.relations}


WHILE_NOUN = r"owls when|(NP\NP)/(S[pss]\NP) fed|S[pss]\NP sleep|IV"
WHILE_VERB = r"owls hunt|IV while|((S\NP)\(S\NP))/S[dcl] we sleep|IV"
GAVE = r"we gave|((S[dcl]\NP)/NP)/NP owls mice"
# The rows of Clark's two tables, in order.
MAPPING = [
    ("owls hunt|TV mice", "ncsubj hunt owls _"),
    ("owls hunt|TV mice", "dobj hunt mice"),
    (r"owls often|(S\NP)/(S\NP) hunt|IV", "ncmod _ hunt often"),
    ("owls of|OF Kent", "ncmod _ owls of"),
    ("owls of|OF Kent", "dobj of Kent"),
    ("the|DET owl|N", "det owl the"),
    (WHILE_NOUN, "xmod _ owls when"),
    (WHILE_NOUN, "xcomp _ when fed"),
    (WHILE_VERB, "cmod _ hunt while"),
    (WHILE_VERB, "ccomp _ while sleep"),
    (GAVE, "obj2 gave mice"),
    (r"owls will|WILL hunt|S[b]\NP", "aux hunt will"),
    ("owls are|TV birds", "xcomp _ are birds"),
    ("owls ate|TV birds", "dobj ate birds"),
    (r"owls rely|(S[dcl]\NP)/PP on|PP/NP mice", "iobj rely on"),
    (r"owls rely|(S[dcl]\NP)/PP on|PP/(S[ng]\NP) hunting|S[ng]\NP", "xcomp _ rely on"),
]


@pytest.mark.parametrize(("sentence", "relation"), MAPPING)
def test_a_row_of_the_mapping(sentence, relation):
    found = relations(sentence)
    assert relation in found
    ends = {word for word in relation.split()[1:] if word != "_"}
    assert [other for other in found if ends <= set(other.split())] == [relation]


CONSTRUCTIONS = {
    GAVE: "ncsubj gave we _, dobj gave owls, obj2 gave mice",
    "But|S/S owls hunt|IV": "conj hunt But, ncsubj hunt owls _",
    r"mice will|WILL be|(S[b]\NP)/(S[pss]\NP) eaten|S[pss]\NP": (
        "ncsubj eaten mice obj, aux eaten will, aux eaten be"
    ),
    r"owls help|WILL hunt|S[b]\NP": "ncsubj help owls _, xcomp _ help hunt, ncsubj hunt owls _",
    r"owls want|(S[dcl]\NP)/(S[to]\NP) to|TO hunt|S[b]\NP": (
        "ncsubj want owls _, xcomp to want hunt, ncsubj hunt owls _"
    ),
    r"we know|(S[dcl]\NP)/S[em] that|S[em]/S[dcl] owls can|WILL fly|S[b]\NP": (
        "ncsubj know we _, ccomp that know fly, ncsubj fly owls _, aux fly can"
    ),
    r"mice that|(NP\NP)/(S[dcl]/NP) owls hunt|TV": "cmod that mice hunt, ncsubj hunt owls _, dobj hunt mice",
    r"mice caught|S[pss]\NP squeak|IV": "xmod _ mice caught, ncsubj caught mice obj, ncsubj squeak mice _",
    "owls , bats and cats hunt|IV": "conj and owls, conj and bats, conj and cats, ncsubj hunt and _",
    "owls hunt|TV mice and sleep|IV": "conj and hunt, conj and sleep, ncsubj and owls _, dobj hunt mice",
    "Ada , chair , left|IV": "ta bal Ada chair, ncsubj left Ada _",
    r"owls (|(NP\NP)/NP birds )|RRB": "ta brack owls birds",
    r"Ada 's|(NP[nb]/N)\NP owl|N ate|TV its|DET|PRP$ mouse|N": (
        "ncmod poss owl Ada, ncsubj ate owl _, dobj ate mouse, ncmod poss mouse its"
    ),
    "owls gave|IV up|ADV|RP": "ncsubj gave owls _, ncmod prt gave up",
    r"owls flew|IV out|((S\NP)\(S\NP))/PP of|PP/NP Kent": (
        "ncsubj flew owls _, pmod flew out, pcomp out of, dobj of Kent"
    ),
    r"owls came|(S[dcl]\NP)/PP from|PP/PP|IN under|PP/NP roofs": (
        "ncsubj came owls _, iobj came from, pcomp from under, dobj under roofs"
    ),
    r"To|TO hunt|S[b]\NP pays|S[dcl]\(S[to]\NP)": "xsubj pays hunt _",
    r"That|S[em]/S[dcl] owls hunt|IV matters|S[dcl]\S[em]": "csubj matters hunt _, ncsubj hunt owls _",
    r"owls hunt|IV , said|(S[dcl]\S[dcl])/NP Ada": "ncsubj hunt owls _, ccomp _ said hunt, ncsubj said Ada _",
    r"What|S[wq]/(S[q]/NP) do|(S[q]/(S[b]\NP))/NP owls eat|(S[b]\NP)/NP": (
        "aux eat do, ncsubj eat owls _, dobj eat What"
    ),
}


@pytest.mark.parametrize("sentence", CONSTRUCTIONS)
def test_all_the_relations_of_a_construction(sentence):
    assert relations(sentence) == set(CONSTRUCTIONS[sentence].split(", "))


THAT, SAID = r"that|(NP\NP)/(S[dcl]/NP)", r"said|((S[dcl]\NP)/NP)/(S[dcl]\NP)"
HARDER_CONSTRUCTIONS = {
    "owls and bats and moths fly|IV": ("conj and owls, conj and bats, conj and moths, ncsubj fly and _"),
    "owls and bats or|conj moths fly|IV": (
        "conj and owls, conj and or, conj or bats, conj or moths, ncsubj fly and _"
    ),
    "Tom and Ada ,|OF Skipper , row|IV": (
        "ta comma Ada Skipper, conj and Ada, conj and Tom, ncsubj row and _"
    ),
    f"owls {THAT} Ada {SAID} flew|IV": (
        "cmod that owls said, ncsubj said Ada _, ncsubj flew owls _, ccomp _ said flew"
    ),
    r"Should|((S/S)/(S[b]\NP))/NP it rain|S[b]\NP owls hide|IV": (
        "ncsubj rain it _, ncsubj hide owls _, aux rain Should, cmod _ hide rain"
    ),
    r"Were|((S/S)/NP)/NP it night owls hunt|IV": (
        "ncsubj hunt owls _, cmod _ hunt Were, ncsubj Were it _, xcomp _ Were night"
    ),
    rf"mice {THAT} owls eat|TV after|BY catching|(S[ng]\NP)/NP": (
        "cmod that mice eat, ncsubj eat owls _, dobj eat mice, xmod _ eat after, xcomp _ after catching,"
        " ncsubj catching owls _, dobj catching mice"
    ),
}


@pytest.mark.parametrize("sentence", HARDER_CONSTRUCTIONS)
def test_lists_conditions_and_extracted_subjects(sentence):
    assert relations(sentence) == set(HARDER_CONSTRUCTIONS[sentence].split(", "))


def test_the_constructions_and_rows_use_every_type():
    written = ", ".join([*CONSTRUCTIONS.values(), *(relation for _, relation in MAPPING)])
    assert {relation.split()[0] for relation in written.split(", ")} == set(TYPES)


def test_the_format():
    assert Given("Owls hunt|IV", "", "the|DET the|DET").document("grs").split("\n")[3:] == [
        *("(ncsubj hunt_2 Owls_1 _)", r"<c> Owls|NNS|NP hunt|NNS|S[dcl]\NP", ""),
        "",
        *("<c> the|NNS|NP[nb]/N the|NNS|NP[nb]/N", "", ""),
    ]


def test_word_salad_gets_relations_that_can_be_read_back(parser):
    rng = random.Random(0)
    words = [
        "the",
        "owl",
        "and",
        ",",
        "to",
        "have",
        "been",
        "eaten",
        "that",
        "which",
        "of",
        "(",
        ")",
        "--",
        "is",
        "will",
        "'s",
        "not",
        "from",
        "said",
        ":",
        "he",
        "a_1",
    ]
    sentences = [rng.choices(words, k=rng.randint(1, 12)) for _ in range(300)]
    lines = re.findall(r"^\(.*", parser.render(tokens=sentences, format="grs"), re.MULTILINE)
    assert len(lines) > 300
    assert all(relation.head != relation.dependent for relation in map(parse_relation, lines))


def test_notation():
    assert parse_relation("(xcomp to_3 a_b_2 )_4)") == Relation("xcomp", 1, 3, 2)
    assert parse_relation("(ncsubj a_2 b_1 obj)") == Relation("ncsubj", 1, 0, "obj")
    assert parse_relation("(ncsubj a_2 b_1)") == Relation("ncsubj", 1, 0)
    for line in (
        "(nsubj a_2 b_1)",
        "(dobj a_2 b)",
        "(dobj a_0 b_1)",
        "(dobj a_1 b_2",
        "(det _ a_1 b_2)",
        "()",
    ):
        with pytest.raises(InputError):
            parse_relation(line)
