"""One test of the dependencies of each construction. A star marks a long-range dependency."""

import pytest

from ccgparse.derivations.extraction import dependencies_of
from ccgparse.derivations.results import Status
from tests.decoders.toy_grammar import Parsed

TO = r"to|(S[to]\NP)/(S[b]\NP)"
MEND = r"mend|(S[b]\NP)/NP"
DID = r"did|(S[q]/(S[b]\NP))/NP"
OBJECT_CONTROL = r"((S[dcl]\NP)/(S[to]\NP))/NP"
THAT = r"that|(NP\NP)/(S[dcl]/NP)"
GAVE = r"gave|((S[dcl]\NP)/NP)/NP"
ADVERB = r"(S\NP)\(S\NP)"
BEFORE_SELLING = rf"before|({ADVERB})/(S[ng]\NP) selling|(S[ng]\NP)/NP"

CONSTRUCTIONS = {
    "transitive": ("Owls|N hunt|TV mice|N .", {"hunt": "1:Owls 2:mice"}),
    "ditransitive": (f"Ada|NP {GAVE} Tom|NP figs|N", {"gave": "1:Ada 2:figs 3:Tom"}),
    "determiner and adjectives": (
        "the|DET very|(N/N)/(N/N) old|N/N net|N tore|IV",
        {"the": "1:net", "very": "2:old", "old": "1:net", "tore": "1:net"},
    ),
    "prepositional complement": (
        r"Ada|NP relies|(S[dcl]\NP)/PP on|PP/NP Tom|NP",
        {"relies": "1:Ada 2:on", "on": "1:Tom"},
    ),
    "adjunct": (
        r"Ada|NP slept|IV in|((S\NP)\(S\NP))/NP Rome|NP",
        {"slept": "1:Ada", "in": "2:slept 3:Rome"},
    ),
    "auxiliaries": (
        r"nets|N may|(S[dcl]\NP)/(S[b]\NP) have|(S[b]\NP)/(S[pt]\NP) torn|S[pt]\NP",
        {"may": "1:nets 2:have", "have": "1:nets* 2:torn", "torn": "1:nets*"},
    ),
    "negation": (
        rf"Ada|NP does|(S[dcl]\NP)/(S[b]\NP) not|ADV {MEND} nets|N",
        {"not": "2:does", "does": "1:Ada 2:mend", "mend": "1:Ada* 2:nets"},
    ),
    "predicative adjective": (r"figs|N are|(S[dcl]\NP)/(S[adj]\NP) ripe|S[adj]\NP", {"ripe": "1:figs*"}),
    "raising": (
        rf"Ada|NP seems|(S[dcl]\NP)/(S[to]\NP) {TO} {MEND} nets|N",
        {"seems": "1:Ada 2:to", "to": "2:mend", "mend": "1:Ada* 2:nets"},
    ),
    "object control": (
        f"Ada|NP persuaded|{OBJECT_CONTROL} Tom|NP {TO} {MEND} it|NP",
        {"mend": "1:Tom* 2:it"},
    ),
    "subject control": (
        f"Ada|NP Promised|{OBJECT_CONTROL} Tom|NP {TO} {MEND} it|NP",
        {"mend": "1:Ada* 2:it"},
    ),
    "verb shaped like a modifier": (
        rf"Ada|NP will|(S[dcl]\NP)/(S[b]\NP) help|(S[b]\NP)/(S[b]\NP) {MEND} it|NP",
        {"will": "1:Ada 2:help", "help": "1:Ada* 2:mend", "mend": "1:Ada* 2:it"},
    ),
    "control into an adjunct": (
        r"Ada|NP won|IV by|((S\NP)\(S\NP))/(S[ng]\NP) rowing|S[ng]\NP",
        {"rowing": "1:Ada*", "by": "2:won 3:rowing"},
    ),
    "purpose clause": (f"Ada|NP came|IV {TO} {MEND} it|NP", {"came": "1:Ada", "mend": "1:Ada* 2:it"}),
    "subject relative": ("the|DET net|N which|WHO tore|IV", {"which": "1:net 2:tore", "tore": "1:net*"}),
    "object relative": (f"a|DET song|N {THAT} choirs|N sing|TV", {"sing": "1:choirs 2:song*"}),
    "object relative out of a complement": (
        rf"a|DET song|N {THAT} Ada|NP says|(S[dcl]\NP)/S[dcl] choirs|N sing|TV",
        {"that": "1:song 2:says", "says": "1:Ada 2:sing", "sing": "1:choirs 2:song*"},
    ),
    "bare relative": ("the|DET figures|N we|NP trust|TV", {"trust": "1:we 2:figures*"}),
    "reduced relative": (r"the|DET ferry|N sold|S[pss]\NP sank|IV", {"sold": "1:ferry", "sank": "1:ferry"}),
    "infinitival relative": (f"the|DET net|N {TO} {MEND}", {"mend": "2:net*"}),
    "whose": (
        r"a|DET man|N whose|((NP\NP)/(S[dcl]\NP))/N boat|N sank|IV",
        {"whose": "1:man 2:sank 3:boat", "sank": "1:boat*"},
    ),
    "free relative": (
        "what|NP/(S[dcl]/NP) Ada|NP made|TV sank|IV",
        {"made": "1:Ada 2:what*", "sank": "1:what"},
    ),
    "pied piping": (
        r"the|DET box|N in|OF which|((NP\NP)/S[dcl])\((NP\NP)/NP) cats|N sleep|IV",
        {"in": "2:box*", "which": "1:box 2:sleep 3:in"},
    ),
    "pied piping of a subject": (
        r"the|DET boats|N some|NP/PP of|PP/NP which|((NP\NP)/(S[dcl]\NP))\(NP/NP) sank|IV",
        {"of": "1:boats*", "sank": "1:some*"},
    ),
    "tough adjective": (
        rf"nets|N are|(S[dcl]\NP)/(S[adj]\NP) hard|(S[adj]\NP)/((S[to]\NP)/NP) {TO} {MEND}",
        {"hard": "1:nets* 2:to", "mend": "2:nets*"},
    ),
    "yes-no question": (f"{DID} Ada|NP {MEND} it|NP ?|.", {"did": "1:mend 2:Ada", "mend": "1:Ada* 2:it"}),
    "subject question": (r"Who|S[wq]/(S[dcl]\NP) left|IV", {"Who": "1:left", "left": "1:Who*"}),
    "object question": (f"What|S[wq]/(S[q]/NP) {DID} she|NP {MEND}", {"mend": "1:she* 2:What*"}),
    "wh-determiner": (f"Which|(S[wq]/(S[q]/NP))/N net|N {DID} she|NP {MEND}", {"mend": "1:she* 2:net*"}),
    "stranded preposition": (
        rf"Who|S[wq]/(S[q]/NP) {DID} she|NP rely|(S[b]\NP)/PP on|PP/NP",
        {"rely": "1:she* 2:on", "on": "1:Who*"},
    ),
    "how with an adjective": (
        r"How|(S[wq]/(S[q]/(S[adj]\NP)))/(S[adj]\NP) old|S[adj]\NP is|(S[q]/(S[adj]\NP))/NP Tom|NP",
        {"is": "1:old* 2:Tom", "old": "1:Tom*"},
    ),
    "coordinated arguments": (
        "Ada|NP and|conj Tom|NP sell|TV figs|NP , nuts|NP , and|conj tea|NP",
        {"sell": "1:Ada 1:Tom 2:figs 2:nuts 2:tea"},
    ),
    "coordinated verbs": (
        "Ada|NP bought|TV and|conj cooked|TV fish|N",
        {"bought": "1:Ada 2:fish", "cooked": "1:Ada 2:fish"},
    ),
    "coordinated heads": (
        r"Ada|NP will|(S[dcl]\NP)/(S[b]\NP) row|S[b]\NP or|conj swim|S[b]\NP",
        {"will": "1:Ada 2:row 2:swim", "row": "1:Ada*", "swim": "1:Ada*"},
    ),
    "coordinated modifiers": (
        "fried|N/N and|conj salty|N/N snacks|N",
        {"fried": "1:snacks", "salty": "1:snacks"},
    ),
    "unlike conjuncts": (
        r"it|NP is|(S[dcl]\NP)/(S[adj]\NP) old|S[adj]\NP and|conj torn|S[pss]\NP",
        {"is": "1:it 2:old 2:torn", "torn": "1:it*"},
    ),
    "right node raising": (
        "Ada|NP bought|TV and|conj Tom|NP cooked|TV the|DET fish|N",
        {"bought": "1:Ada 2:fish*", "cooked": "1:Tom 2:fish*"},
    ),
    "argument clusters": (
        f"Ada|NP {GAVE} Tom|NP figs|NP and|conj Eve|NP nuts|NP",
        {"gave": "1:Ada 2:figs 2:nuts 3:Tom 3:Eve"},
    ),
    "parasitic gap": (
        f"What|S[wq]/(S[q]/NP) {DID} she|NP {MEND} {BEFORE_SELLING}",
        {"mend": "1:she* 2:What*", "before": "2:mend 3:selling", "selling": "1:she* 2:What*"},
    ),
    "possessive": ("Ada|NP 's|POSS net|N tore|IV", {"'s": "1:net 2:Ada", "tore": "1:net"}),
    "existential": (r"There|NP[thr] are|(S[dcl]\NP[thr])/NP owls|N", {"are": "1:There 2:owls"}),
    "expletive": (
        rf"It|NP[expl] is|((S[dcl]\NP[expl])/(S[to]\NP))/(S[adj]\NP) wise|S[adj]\NP {TO} {MEND} nets|N",
        {"is": "1:It 2:to 3:wise", "wise": "", "mend": "2:nets"},
    ),
    "inverted quotation": (
        r"“|LQU Prices|N rose|IV , ”|RQU Ada|NP said|(S[dcl]\S[dcl])\NP .",
        {"said": "1:rose 2:Ada", "rose": "1:Prices"},
    ),
    "inverted quotation and subject": (
        r"“|LQU Prices|N rose|IV , ”|RQU said|(S[dcl]\S[dcl])/NP Ada|NP .",
        {"said": "1:rose 2:Ada"},
    ),
    "parenthetical report": (
        r"Prices|N , Ada|NP said|(S[dcl]\NP)/S[dcl] , rose|IV",
        {"said": "1:Ada 2:rose*", "rose": "1:Prices"},
    ),
}
SUBSTITUTION = {(rf"({ADVERB})/(S\NP)", r"(S\NP)/NP"): 1, (r"(S\NP)/NP", f"({ADVERB})/NP"): 1}
SEEN = {"pied piping of a subject": {("NP/PP", "PP/NP"): 1}, "parasitic gap": SUBSTITUTION}


@pytest.mark.parametrize("name", CONSTRUCTIONS)
def test_construction(name):
    text, expected = CONSTRUCTIONS[name]
    parsed = Parsed(text, SEEN.get(name))
    assert parsed.status == Status.PARSED
    assert {head: parsed.links(head) for head in expected} == expected
    assert dependencies_of(parsed.trees[0]) == parsed.dependencies


@pytest.mark.parametrize(
    ("text", "seen"),
    [
        (CONSTRUCTIONS["parasitic gap"][0], None),  # it needs its seen pair
        (f"Ada|NP mended|TV {BEFORE_SELLING} nets|NP", SUBSTITUTION),  # only extraction fills the gap
        (f"nets|NP {THAT} Ada|NP mended|TV with|({ADVERB})/NP", SUBSTITUTION),  # which is inside a clause
    ],
)
def test_substitution_is_only_for_parasitic_gaps(text, seen):
    assert Parsed(text, seen).status == Status.FRAGMENTS


def test_coordination_can_give_more_dependencies_than_there_are_nodes():
    nouns, verbs = (" and|conj ".join([word] * 30) for word in ("owls|NP", "hunt|IV"))
    assert len(Parsed(f"{nouns} {verbs}").dependencies) == 900
