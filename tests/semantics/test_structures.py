"""Discourse representation structures, from the shipped model's parses."""

import inspect
import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ccgparse.commands.main import main
from ccgparse.semantics.drs import drawing
from ccgparse.semantics.drs.clause_form import Boxes, Clause
from ccgparse.treebank.meaning_bank import read_structures
from tests.formats.samples import AWKWARD_WORDS

SENTENCES = (Path(__file__).parents[1] / "recorded" / "sentences.txt").read_text().splitlines()


def structure(parser, text):
    return parser.parse(sentences=[text], fields=["drs"])[0].drs


def facts(drs):
    """Each condition with its referents called by their concepts, after the operators around it."""
    names = {c.arguments[1]: c.operator for c in reversed(drs.clauses) if c.is_concept}
    names |= {c.arguments[0]: c.arguments[1].strip('"') for c in drs.clauses if c.operator == "Name"}
    holders = {
        box: (c.box, c.operator + str(i + 1) * (len(c.boxes) > 1))
        for c in drs.clauses
        for i, box in enumerate(c.boxes)
    }

    def path(box):
        return f"{path(holders[box][0])}{holders[box][1]} " if box in holders else ""

    return {
        path(c.box)
        + (c.operator if c.is_concept else f"{c.operator}({','.join(names.get(a, a) for a in c.arguments)})")
        for c in drs.clauses
    }


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Tom did not sing.", ["NOT Agent(sing,tom)", 'TPR(time,"now")']),
        ("Ada will sing.", ['TPR("now",time)']),
        ("Every owl sings.", ["IMP1 owl", "IMP2 Agent(sing,owl)"]),
        ("Tom might sing.", ["POS sing"]),
        ("Tom must sing.", ["NEC sing"]),
        (
            "If a farmer owns a donkey, he feeds it.",
            ["IMP1 donkey", "IMP2 Agent(feed,person)", "IMP1 Role(person,farmer)"],
        ),
        ("Ada sings or dances.", ["DIS1 Agent(sing,ada)", "DIS2 dance"]),
        ("Tom did not see the owl.", ["owl", "NOT see"]),
        ("Ada bought three apples.", ['Quantity(apple,"3")']),
        ("Tom died in 1956.", ['YearOfCentury(time,"1956")']),
        ("Half a million people came.", ['Quantity(person,"500000")']),
        ("Ada owes two thousand million dollars.", ['Quantity(measure,"2000000000")']),
        ("Not everyone slept.", ["NOT IMP1 person", "NOT IMP2 sleep"]),
        ("She eats neither meat nor fish.", ["NOT meat", "NOT fish", "NOT eat"]),
        ("Tom sings only if Ada plays.", ["IMP1 sing", "IMP2 play"]),
        ("Tom does not always sing.", ["NOT IMP2 sing"]),
        ("Tom allegedly stole a car.", ["allegedly", "PRP steal"]),
        ("Ada is also very tall.", ["also", "very"]),
        ("Tom will not sing if Ada plays.", ["IMP1 play", "IMP2 NOT sing"]),
        ("An owl eating a mouse hooted.", ["Agent(eat,owl)"]),
        ("Tom tried to sing.", ["Agent(sing,tom)"]),
        (
            "From 1953 to 1955, many cigarettes were sold, the company said.",
            ["Agent(say,company)", "Topic(say,p1)", "PRP Theme(sell,cigarette)"],
        ),
    ],
)
def test_constructions(parser, text, wanted):
    found = facts(structure(parser, text))
    assert all(
        any(fact == one or (fact.endswith(f" {one}") and " " not in one) for fact in found) for one in wanted
    ), found


def test_any_words_get_one_well_formed_structure(parser):
    rng, words = random.Random(0), " ".join(SENTENCES).split()
    tokens = [sentence.split() for sentence in SENTENCES]
    tokens += [rng.choices(words + AWKWARD_WORDS * 20, k=rng.randint(1, 25)) for _ in range(300)]
    tokens += [[], ["owls"] * 251, ["no", "owl", "or"] * 83, ["said", "that", "he"] * 83]
    for sentence in parser.parse(tokens=tokens, fields=["status", "words", "drs", "predicates", "relations"]):
        assert Boxes(sentence.drs.clauses).fault() is None, sentence.words
        assert sentence.drs.partial or sentence.status == "parsed"


def test_a_structure_past_the_bound_says_so(parser):
    drs = structure(parser, "Ada or Tom said that " * 16 + "owls sing.")
    assert "parts" in drs.reason and str(drs).startswith("Partial") and Boxes(drs.clauses).fault() is None


@pytest.mark.parametrize("name", ["drs", "clauses", "tptp"])
def test_a_deep_structure_is_whole_from_any_depth_of_stack(parser, name):
    def render(depth):
        if depth:
            return render(depth - 1)
        return parser.render(sentences=["Tom thinks that " * 80 + "owls hunt."], format=name)

    limit = sys.getrecursionlimit()
    assert render(0) == render(limit - len(inspect.stack(0)) - 120)
    assert (
        "would have more" not in render(0)
        and "hunt" in render(0).split("\n", 1)[1]
        and sys.getrecursionlimit() == limit
    )


def test_drawing_measures_no_more_text_than_the_clauses_have(parser, monkeypatch):
    drs, measured = structure(parser, "if Tom sleeps then " * 30 + "owls hunt."), []
    monkeypatch.setattr(drawing, "width_of", lambda text: measured.append(text) or len(text))
    assert str(drs).count("⇒") == 30
    assert sum(map(len, measured)) < 20 * len(drs.clauses)


def test_words_stay_text(parser, tmp_path):
    tokens = [["The", word, "sings"] for word in AWKWARD_WORDS]
    (tmp_path / "out.clf").write_text(parser.render(tokens=tokens, format="clauses"))
    read = [[clause[:3] for clause in one.clauses] for one in read_structures(tmp_path / "out.clf")]
    parsed = parser.parse(tokens=tokens, fields=["drs"])
    assert read == [[clause[:3] for clause in one.drs.clauses] for one in parsed]
    assert not any("<script" in one.drs._repr_html_() for one in parsed)
    assert "\x1b" not in parser.render(tokens=tokens, format="drs")
    if shutil.which("eprover"):
        problem = parser.render(tokens=tokens, format="tptp")
        run = subprocess.run(["eprover", "--auto", "--silent"], input=problem, capture_output=True, text=True)
        assert "SZS status Satisfiable" in run.stdout, run.stderr


def test_a_free_referent_and_a_loop_are_faults():
    assert "x1" in Boxes([Clause("b1", "owl", ('"n.01"', "x1"))]).fault()
    assert Boxes([Clause("b1", "NOT", ("b2",)), Clause("b2", "NOT", ("b1",))]).fault()


def test_the_scorer_matches_clauses_whatever_the_names(tmp_path, capsys, parser):
    gold = '%%% Owls sing .\nb1 REF x1\nb1 owl "n.01" x1\nb1 REF e1\nb1 sing "v.01" e1\nb1 Agent e1 x1\n\n'
    (tmp_path / "gold.clf").write_text(gold)
    (tmp_path / "ours.clf").write_text(gold.replace("x1", "x7").replace("b1", "b4").replace("Agent", "Theme"))
    assert (
        main(
            ["evaluate", str(tmp_path / "gold.clf"), "--clauses", str(tmp_path / "ours.clf"), "--format=json"]
        )
        == 0
    )
    (row,) = json.loads(capsys.readouterr().out)["clauses"]
    assert (row["gold"], row["predicted"], row["f1"]) == (3, 3, 66.67)
