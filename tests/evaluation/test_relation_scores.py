import pytest

from ccgparse.base.errors import InputError
from ccgparse.evaluation.relations import GoldRelations, read_relations, score_relations
from ccgparse.evaluation.universal import GoldWord, gold_arcs, predicted_arcs, score_arcs
from ccgparse.semantics.relations.notation import Relation
from tests.formats.given_parses import Given


def test_reading_relations(tmp_path):
    text = (
        "\ufeff# a preface\n\n(ncsubj hunt_2 a|b_1 _)\n<c> a|b|NN|NP hunt|VB|S\\NP\n\n\n"
        "( Owls fed -RRB-\n(passive fed_3)\n (ncsubj fed_3 Owls_2 obj) "
    )
    (tmp_path / "gold").write_bytes(text.replace("\n", "\r\n").encode())
    assert list(read_relations(tmp_path / "gold")) == [
        (["a|b", "hunt"], {Relation("ncsubj", 1, 0)}),
        (["(", "Owls", "fed", ")"], {Relation("ncsubj", 2, 1, "obj")}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(det a_2 b_1)\n", "line 2: .* no line with its sentence's tokens"),
        ("b a\n(det a_3 b_1)\n", "past its sentence's 2"),
        ("b a\n(nsubj a_2 b_1)\n", "line 2: .* not a relation"),
        ("b a\nc d\n", "blank line"),
    ],
)
def test_bad_relations(tmp_path, text, message):
    (tmp_path / "gold").write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_relations(tmp_path / "gold"))


def test_relation_scores_count_a_failed_sentence():
    gold = GoldRelations([], {Relation("ncsubj", 1, 0, "obj"), Relation("dobj", 1, 2), Relation("det", 4, 3)})
    found = [Relation("ncsubj", 1, 0), Relation("obj2", 1, 2), Relation("det", 4, 3), Relation("aux", 0, 4)]
    report = score_relations([gold, gold], [found, []])
    scores = [(row["precision"], row["recall"]) for row in report["grammatical_relations"]]
    assert scores == [(50, 33.33), (25, 16.67), (75, 50)]
    by_type = {row["type"]: row["f1"] for row in report["relation_types"]}
    assert by_type == {"aux": 0, "det": 66.67, "dobj": 0, "ncsubj": 66.67, "obj2": 0}


def tree_of(sentence, arcs):
    rows = zip(sentence.split(), (arc.split("/") for arc in arcs.split()), strict=True)
    return [GoldWord(token.partition("|")[0], int(head) - 1, label) for token, (head, label) in rows]


@pytest.mark.parametrize(
    ("sentence", "arcs"),
    [
        ("big|N/N owls|N hunt|TV mice in|IN Kent", "2/amod 3/nsubj 0/root 3/obj 6/case 3/obl"),
        (r"owls are|(S[dcl]\NP)/(S[adj]\NP) wise|S[adj]\NP now|ADV", "3/nsubj 3/cop 0/root 3/advmod"),
        (r"owls are|(S[dcl]\NP)/PP in|PP/NP Kent", "4/nsubj 4/cop 4/case 0/root"),
        (r"mice were|WAS eaten|S[pss]\NP", "3/nsubjpass 3/auxpass 0/root"),
        (
            r"owls want|(S[dcl]\NP)/(S[to]\NP) to|TO eat|(S[b]\NP)/NP mice",
            "2/nsubj 0/root 4/mark 2/xcomp 4/obj",
        ),
        ("owls and bats hunt|TV and eat|TV mice", "4/nsubj 3/cc 1/conj 0/root 6/cc 4/conj 4/obj"),
        (r"mice that|(NP\NP)/(S[dcl]/NP) owls hunt|TV", "0/root 4/obj 4/nsubj 1/acl:relcl"),
        (r"owls rely|(S[dcl]\NP)/PP on|PP/(S[ng]\NP) hunting|S[ng]\NP", "2/nsubj 0/root 4/mark 2/advcl"),
        (r"owls hunt|IV if|((S\NP)\(S\NP))/S[dcl] we sleep|IV", "2/nsubj 0/root 5/mark 5/nsubj 2/advcl"),
    ],
)
def test_a_right_parse_has_the_treebanks_arcs(sentence, arcs):
    assert set(predicted_arcs(Given(sentence).parse())) == set(gold_arcs(tree_of(sentence, arcs)))


def test_arc_scores_allow_any_head_of_a_name_and_count_a_wrong_attachment():
    sentence = "Ada|N/N Lee|N saw|TV owls in|OF Kent"
    tree = tree_of(sentence, "3/nsubj 1/flat 0/root 3/obj 6/case 3/obl")
    rows = score_arcs([tree], [Given(sentence).parse()])["arcs"]
    scores = {row["class"]: row["f1"] for row in rows}
    assert scores == {"subjects": 100, "objects": 100, "modifiers": 0, "all": 66.67}
