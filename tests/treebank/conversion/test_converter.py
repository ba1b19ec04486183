import contextlib
import random
import subprocess
import sys
from pathlib import Path

import pytest

from ccgparse.base.errors import InputError
from ccgparse.grammar.derivation import is_valid, leaves, spell
from ccgparse.treebank.auto import format_auto, parse_auto, read_auto
from ccgparse.treebank.conversion.converter import convert
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.penn import parse_tree

BLOCKS = (Path(__file__).parent / "constructions.txt").read_text("utf-8").strip().split("\n\n")[1:]
CASES = {name: (tree, categories) for name, tree, categories in map(str.splitlines, BLOCKS)}
GAPPING = "(VP (VP (VBD ate) (NP (NN cod))) (CC and) (VP (NP (NNP Jo)) (NP (NN eel))))"


@pytest.mark.parametrize("name", CASES)
def test_construction(name):
    tree, categories = CASES[name]
    derivation = convert(parse_tree(tree))
    assert " ".join(leaf.category.text for leaf in leaves(derivation)) == categories
    assert is_valid(derivation)
    assert parse_auto(format_auto(derivation)) == derivation


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "(S (PP (IN In) (NP (NN May))) (, ,) (NP-SBJ (PRP we)) (VP (VBD won)) (. .))",
            "[[[[In May] ,] [we won]] .]",
        ),
        ("(NP (NP (NN tea)) (, ,) (CC and) (NP (NN milk)))", "[[tea ,] [and milk]]"),
        ("(S (: --) (NP-SBJ (PRP We)) (VP (VBD won)))", "[-- [We won]]"),
        (
            "(S (NP (PRP We)) (VP (VBD read) (NP (`` “) (JJ Old) (NN Tales) (, ,) ('' ”)) (RB too)))",
            "[We [[read [[[“ [Old Tales]] ,] ”]] too]]",
        ),
        (
            "(NP (NP (NNS owls)) (PRN (-LRB- -LRB-) (NP (DT the) (NNS young)) (-RRB- -RRB-)))",
            "[owls [[( [the young]] )]]",
        ),
    ],
)
def test_punctuation_stands_where_the_search_puts_it(tree, expected):
    def brackets_of(part):
        return ("[", "]") if len(part.children) == 2 else (part.word, "")

    assert spell(convert(parse_tree(tree)), brackets_of, " ") == expected


def test_hyphenated_words_are_joined():
    tree = parse_tree(CASES["hyphenated word, markup and a disfluency"][0])
    assert [leaf.word for leaf in leaves(convert(tree))] == ["long-eared", "owls", "nest"]


def test_scrambled_trees_give_a_valid_derivation_or_a_reason():
    chance, converted = random.Random(3), 0
    texts = [text for text, _ in CASES.values()]
    labels = sorted({part.label for text in texts for part in parse_tree(text).subtrees() if part.children})
    for _ in range(2000):
        tree = parse_tree(chance.choice(texts))
        for _ in range(chance.randint(1, 3)):
            part = chance.choice([part for part in tree.subtrees() if part.children])
            match chance.randrange(4):
                case 0:
                    chance.shuffle(part.children)
                case 1:
                    part.label = chance.choice(labels)
                case 2:
                    part.children.append(chance.choice(list(parse_tree(chance.choice(texts)).subtrees())))
                case 3 if len(part.children) > 1:
                    part.children.pop(chance.randrange(len(part.children)))
        with contextlib.suppress(ConversionError):
            assert is_valid(convert(tree))
            converted += 1
    assert converted > 1000


@pytest.mark.parametrize("text", ["(S (NP", "(S))", "word", "(S (NP (NN a)) b)", "()", "(S " * 500])
def test_malformed_trees_are_refused(text):
    with pytest.raises(InputError):
        parse_tree(text)


def run_convert(*arguments):
    command = [sys.executable, "-m", "ccgparse", "convert", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, encoding="utf-8", check=False)


def test_the_command_reports_coverage_and_each_dropped_tree(tmp_path):
    spread = CASES["possessive"][0].replace(" (NN", "\r\n    (NN")
    trees = ["# notes", spread, "", GAPPING, "(S (NP (NN open)", f"( {CASES['existential there'][0]} )"]
    (tmp_path / "in.ptb").write_bytes("\r\n".join(trees).encode("utf-8-sig"))
    done = run_convert(tmp_path / "in.ptb", "--output", tmp_path / "out.auto", "--dropped", tmp_path / "lost")
    assert "converted 2 of 4 trees (50.0%)" in done.stderr
    assert [len(leaves(derivation)) for derivation in read_auto(tmp_path / "out.auto")] == [3, 3]
    assert (tmp_path / "lost").read_text().splitlines() == [
        "notes.2\ta verb phrase has no verb (gapping)",
        "notes.3\tthe brackets do not make exactly one tree",
    ]
