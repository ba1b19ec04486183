"""Our output, read by the tools that it is for. Each test is skipped only if its tool is absent."""

import json
import shutil
import subprocess
from importlib import import_module
from importlib.util import find_spec

import pytest

from ccgparse.formats import FORMATS
from tests.formats.given_parses import Given
from tests.formats.samples import AWKWARD_WORDS, EVERY_RULE, awkward, deepest, every_rule, two_parses
from tests.formats.samples import with_failures as failures

# The readers' own warnings, such as depccg's for files that it leaves open, are not ours to mend.
pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore")]

WORDS = [[token.partition("|")[0] for token in sentence.split()] for sentence in EVERY_RULE]


def reader(module):
    package = module.partition(".")[0]
    if find_spec(package) is None:
        pytest.skip(f"needs {package}, of the readers extra")
    return import_module(module)


def run(program, *arguments, cwd):
    if shutil.which(program) is None:
        pytest.skip(f"needs {program}")
    return subprocess.run([program, *arguments], cwd=cwd, stdin=subprocess.DEVNULL, capture_output=True)


def test_lambeq_makes_diagrams_from_its_json():
    read = reader("lambeq").CCGTree.from_json
    for words, record in zip(WORDS, every_rule().records("lambeq"), strict=True):
        tree = read(json.loads(record))
        assert tree.text.split() == words
        assert str(tree.to_diagram().cod) in ("s", "n")
    assert [read(json.loads(record)).left.text for record in awkward().records("lambeq")] == AWKWARD_WORDS
    assert [read(json.loads(r)) is None for r in failures().records("lambeq")] == [0, 1, 1, 1, 0]
    assert (
        read(FORMATS["lambeq"].merge(two_parses().records("lambeq")).decode()).text == "we saw owls in Kent"
    )


def test_lambeq_draws_a_composed_parenthetical():
    given = Given(r"owls hunt|IV we say|(S[dcl]\NP)/S[dcl] ,")
    assert str(reader("lambeq").CCGTree.from_json(given.document("lambeq")).to_diagram().cod) == "s"


def test_lambeq_reads_auto():
    read = reader("lambeq").CCGBankParser(".").sentence2tree
    for words, line in zip(WORDS, every_rule().document("auto").splitlines()[1::2], strict=True):
        assert read(line).text.split() == words
        if "catching" not in words:  # lambeq has no substitution, so only its own format draws that
            assert str(read(line).to_diagram().cod) in ("s", "n")
    assert all(read(line).right.text == "hunt" for line in awkward().document("auto").splitlines()[1::2])


@pytest.mark.parametrize("name", ["auto", "xml", "jigg"])
def test_depccg_reads(name, tmp_path):
    module = reader("depccg.tools.reader")
    read = {"auto": module.read_auto, "xml": module.read_xml, "jigg": module.read_jigg_xml}[name]

    def words(records):
        (tmp_path / "out").write_bytes(FORMATS[name].document(records))
        return [[leaf.word for leaf in result.tree.leaves] for result in read(str(tmp_path / "out"))]

    assert words(every_rule().records(name)) == WORDS
    assert words(failures().records(name)) == [["Owls", "hunt"], ["Bats", "fly"]]
    assert [sentence[1:] for sentence in words(awkward().records(name))] == [["hunt"]] * len(AWKWARD_WORDS)
    assert (
        words([FORMATS[name].merge(two_parses().records(name))]) == [["we", "saw", "owls", "in", "Kent"]] * 2
    )


# Succeeds only on the shapes that Boxer has clauses for.
PROLOG_WALK = r"""
words(t(_, Word, _, _, _, _), [Codes]) :- !, atom_codes(Word, Codes).
words(lx(_, Old, Child), Words) :- !, arg(1, Child, Old), words(Child, Words).
words(tr(_, Child), Words) :- !, words(Child, Words).
words(conj(X\X, X, L, R), Words) :- !, arg(1, R, X), both(L, R, Words).
words(T, Words) :- T =.. [F, _, 2, L, R], !, memberchk(F, [gfc, gbxc]), both(L, R, Words).
words(T, Words) :- T =.. [F, _, L, R], shape(F, L, R), both(L, R, Words).
shape(F, L, _) :- memberchk(F, [lp, ltc]), functor(L, t, 6).
shape(F, _, R) :- memberchk(F, [rp, rtc]), functor(R, t, 6).
shape(F, _, _) :- memberchk(F, [fa, ba, fc, bc, bxc, bxs]).
both(L, R, Words) :- words(L, A), words(R, B), append(A, B, Words).
main :- forall(ccg(N, T), (words(T, Words), write([N, Words]), nl)).
"""


def test_prolog(tmp_path):
    def facts(given):
        (tmp_path / "out.pl").write_text(given.document("prolog") + PROLOG_WALK, "ascii")
        done = run("swipl", "-g", "main", "-t", "halt", "out.pl", cwd=tmp_path)
        assert (done.returncode, done.stderr) == (0, b"")
        rows = map(json.loads, done.stdout.splitlines())
        return {number: ["".join(map(chr, codes)) for codes in words] for number, words in rows}

    assert list(facts(every_rule()).values()) == WORDS
    assert [words[0] for words in facts(awkward()).values()] == AWKWARD_WORDS
    assert facts(failures()) == {1: ["Owls", "hunt"], 5: ["Bats", "fly"]}


def test_latex(tmp_path):
    records = [
        r for given in (every_rule(), awkward(), failures(), deepest()) for r in given.records("latex")
    ]
    (tmp_path / "out.tex").write_bytes(FORMATS["latex"].document(records))
    done = run("pdflatex", "-halt-on-error", "-no-shell-escape", "out.tex", cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-800:]
    assert b"Overfull" not in done.stdout
    assert b"Missing character" not in (tmp_path / "out.log").read_bytes()


def test_conllu_and_spacy_read_conll(parser):
    sentences = ["Ada's owl doesn't hunt.", "", "the the of ,", "a " * 251]
    written = parser.render(sentences=sentences, format="conll")
    read = reader("conllu").parse(written)
    assert [(one.metadata["sent_id"], one.metadata["text"]) for one in read] == [
        (str(number), text.strip()) for number, text in enumerate(sentences, 1) if text
    ]
    assert [word["upos"] for word in read[0]] == ["PROPN", "PART", "NOUN", "AUX", "PART", "VERB", "PUNCT"]
    docs = reader("spacy.training.converters").conllu_to_docs(written, n_sents=1, no_print=True)
    assert [doc.text.strip() for doc in docs] == [text.strip() for text in sentences if text]
