"""The format and the field `ud`. No test hangs on which tree the shipped model chooses."""

import json
import random
import subprocess
import sys
from pathlib import Path

import conllu
import pytest

from ccgparse import Constraints, ModelError, Parser, UdArc
from ccgparse.commands.main import main
from ccgparse.model.folder import UD_FILE
from tests.formats.given_parses import Given
from tests.formats.samples import AWKWARD_WORDS, awkward, with_failures

TESTS = Path(__file__).parents[1]
LINES = (TESTS / "recorded/sentences.txt").read_text("utf-8").splitlines()
TEXT = "I can't re-read Ada's well-known notes. They’re 5km away!!"
ODD_WORDS = [
    *AWKWARD_WORDS,
    "_",
    "#",
    " a",
    "a ",
    "a  b",
    " ",
    "\xa0",
    "cafe\u0301",
    "\u0301",
    "\u212b",
    "a\ufffd",
    "1-2",
]
ODD_LINES = [
    "",
    " \t",
    "a " * 251,
    "x" * 5000 + " isn't",
    "of the , and " * 12,
    "_",
    "# text = no",
    "=\u0338",
]
GOLD = """\
# newdoc id = notes
# sent_id = notes-7
# text = New York won't\xa0close.
1	New York	_	_	_	_	_	_	_	_
2-3	won't	_	_	_	_	_	_	_	_
2	will	_	_	_	_	_	_	_	_
3	not	_	_	_	_	_	_	_	_
3.1	be	_	_	_	_	_	_	_	_
4	close	_	_	_	_	_	_	_	_
5	.	_	_	_	_	_	_	_	_

1-2	Ada's	_	_	_	_	_	_	_	SpaceAfter=No
1	Ada	_	_	_	_	_	_	_	_
2	's	_	_	_	_	_	_	_	_
3-9	junk	_	_	_	_	_	_	_	_
3	!	_	_	_	_	_	_	_	Other=1
"""


def rows_of(document):
    return [line.split("\t") for line in document.splitlines() if line[:1].isdigit()]


def surface_of(document):
    """The IDs and forms, with a ^ where no space follows."""
    return " ".join(f"{row[0]}:{row[1]}{'^' * (row[9] == 'SpaceAfter=No')}" for row in rows_of(document))


def assert_valid(document, path):
    path.write_text(document, "utf-8")
    command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--level", "2", path]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0 and "PASSED" in done.stderr + done.stdout, done.stderr + done.stdout


@pytest.fixture
def run(shipped_model, parser, tmp_path):
    def run(command, name, text, *options):
        (tmp_path / name).write_text(text, "utf-8")
        out = tmp_path / f"{command}.out"
        usual = ["--format", "ud", "--model", shipped_model.path, "--device", "cpu", "--output", out]
        assert main([command, *map(str, [tmp_path / name, *usual, *options])]) == 0
        return (out if command == "parse" else next(out.glob("shards/*.conllu"))).read_text("utf-8")

    return run


def test_a_record():
    assert Given("Owls|N hunt|IV .").document("ud").split("\n") == [
        *("# sent_id = 1", "# status = parsed", "# score = -0.1", "# text = Owls hunt ."),
        "1\tOwls\towl\tNOUN\tNNS\tNumber=Plur\t2\tdep\t2:dep\t_",
        "2\thunt\thunt\tX\tNNS\t_\t0\troot\t0:root\t_",
        "3\t.\t.\tNOUN\tNNS\tNumber=Plur\t2\tdep\t2:dep\t_",
        *("", ""),
    ]


def test_a_sentence_with_no_parse_hangs_from_its_first_word():
    too_long = conllu.parse(with_failures().document("ud"))[2]
    assert too_long.metadata == {"sent_id": "4", "status": "too_long", "text": " ".join("a" * 251)}
    assert [(word["upos"], word["head"]) for word in too_long] == [("X", 0)] + [("X", 1)] * 250


def test_a_given_word_changes_only_where_conllu_cannot_hold_it():
    for word, row in zip(AWKWARD_WORDS, rows_of(awkward().document("ud"))[::2], strict=True):
        assert row[1] == word if word.isprintable() else len(row[1]) == len(word)


def test_raw_text_is_cut_as_ud_cuts_it_and_only_for_this_format(parser):
    written = parser.render(TEXT, format="ud")
    assert surface_of(written) == (
        "1:I 2-3:can't 2:ca 3:n't 4:re-read 5-6:Ada's 5:Ada 6:'s 7:well^ 8:-^ 9:known 10:notes^ 11:. "
        "1-2:They’re 1:They 2:’re 3:5^ 4:km 5:away^ 6:!!"
    )
    texts = [sentence.metadata["text"] for sentence in conllu.parse(written)]
    assert " ".join(texts) == TEXT
    assert parser.render(sentences=texts, format="ud") == written
    assert parser.render(documents=["", TEXT], format="ud") == ["", written]
    first, _ = parser.parse(TEXT, fields=["words", "ud"])
    assert "well-known" in first.words and len(first.ud) == len(first.words)
    assert (
        surface_of(parser.render(tokens=[["well-known", "ca", "n't"]], format="ud"))
        == "1:well-known 2:ca 3:n't"
    )


def test_a_sentence_with_constraints_keeps_the_words_that_they_count(parser):
    constraints = [Constraints(categories={1: r"S[dcl]\NP"}), None]
    written = parser.render(sentences=["Barn-owls hunt"] * 2, constraints=constraints, format="ud")
    assert surface_of(written) == "1:Barn-owls 2:hunt 1:Barn^ 2:-^ 3:owls 4:hunt"


@pytest.mark.parametrize("search", [{}, {"nbest": 3}, {"decoder": "cky"}, {"decoder": "combined"}])
def test_the_format_and_the_field_agree(parser, search):
    tokens = [line.split() for line in LINES[:30]]
    results = parser.parse(tokens=tokens, fields=["words", "pos", "ud"], **search)

    def number(head):
        return 0 if head is None else head + 1

    def row(word, pos, ud):
        arcs = "|".join(f"{number(arc.head)}:{arc.relation}" for arc in ud.enhanced)
        return [word, ud.upos, pos, ud.features or "_", str(number(ud.head)), ud.relation, arcs]

    parses = [parse for result in results for parse in (result, *result.alternatives)]
    assert [
        [found[1], *found[3:9]] for found in rows_of(parser.render(tokens=tokens, format="ud", **search))
    ] == [row(*columns) for parse in parses for columns in zip(parse.words, parse.pos, parse.ud, strict=True)]


def test_the_field_counts_from_0_and_is_empty_with_no_parse(parser):
    owls, empty, too_long = parser.parse(sentences=["Owls hunt mice.", "", "a " * 251], fields=["ud"])
    assert [word.head for word in owls.ud] == [1, None, 1, 1]
    assert (owls.ud[1].relation, owls.ud[1].enhanced) == ("root", [UdArc(None, "root")])
    assert empty.ud == too_long.ud == []


@pytest.mark.parametrize("command", ["parse", "corpus"])
def test_conllu_keeps_its_ids_text_ranges_and_spacing(run, command):
    written = run(command, "in.conllu", GOLD)
    assert surface_of(written) == "1:New York 2-3:won't 2:will 3:not 4:close^ 5:. 1-2:Ada's^ 1:Ada 2:'s 3:!"
    assert [(one.metadata["sent_id"], one.metadata["text"]) for one in conllu.parse(written)] == [
        ("notes-7", "New York won't\xa0close."),
        ("2", "Ada's!"),
    ]


@pytest.mark.parametrize("command", ["parse", "corpus"])
def test_a_document_is_named_in_its_sentences(run, parser, command):
    written = run(command, "in.jsonl", json.dumps({"id": "a\n# b", "text": TEXT}))
    assert rows_of(written) == rows_of(parser.render(TEXT, format="ud"))
    assert [(one.metadata["source_line"], one.metadata["source_id"]) for one in conllu.parse(written)] == [
        ("1", "a␊# b")
    ] * 2


def test_a_model_without_ud_refuses_in_one_line(bare_model):
    (bare_model / UD_FILE).unlink()
    with Parser.load(bare_model, device="cpu") as parser:
        for options in {"format": "ud"}, {"format": "json", "fields": ["ud"]}:
            with pytest.raises(ModelError, match=r"^the \w+ '?ud'? needs Universal Dependencies, .*them\Z"):
                parser.render("Owls hunt.", **options)


@pytest.mark.slow
def test_the_validator_passes_ordinary_and_awkward_text(parser, tmp_path):
    cases = (TESTS / "model/awkward.jsonl").read_text("utf-8").splitlines()
    draw, parts = random.Random(0), [*ODD_WORDS, *"-/ '", "n't", "'s", "5", "km"]
    jumbles = ["".join(draw.choices(parts, k=8)) for _ in range(300)]
    sentences = [*LINES, *(json.loads(case)["sentence"] for case in cases), *ODD_LINES, *jumbles, TEXT]
    assert_valid(parser.render(sentences=sentences, format="ud", nbest=2), tmp_path / "lines")
    tokens = [[], *([word] for word in ODD_WORDS), ODD_WORDS, ODD_WORDS * 9]
    assert_valid(parser.render(tokens=tokens, format="ud"), tmp_path / "tokens")


@pytest.mark.slow
def test_the_validator_passes_what_was_read_from_conllu(run, tmp_path):
    assert_valid(run("parse", "in.conllu", GOLD, "--nbest", 2), tmp_path / "out")
