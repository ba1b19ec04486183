import gc
import itertools
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import ccgparse
from ccgparse import Dependency, InputError, Parser


@pytest.fixture(scope="module")
def pooled(shipped_model, parser):
    with Parser.load(shipped_model.path, device="cpu", workers=2) as loaded:
        yield loaded


def test_results_are_typed(parser):
    first, second = parser.parse("The dog chased a cat. It ran.")
    assert (first.status, first.reason, first.root) == ("parsed", None, "S[dcl]")
    assert Dependency(2, "(S[dcl]\\NP)/NP", 1, 1, False) in first.dependencies
    assert first.score < 0 and len(first.categories) == 6
    assert (second.words, second.offsets) == (["It", "ran", "."], [(22, 24), (25, 28), (28, 29)])
    assert repr(second) == "Sentence(status='parsed', words=['It', 'ran', '.'])"


def test_fields_choose_what_a_result_has(parser):
    (result,) = parser.parse(tokens=[("The", "dog", "ran")], fields=["pos", "offsets"])
    assert result.to_dict() == {"offsets": None, "pos": ["DT", "NN", "VBD"]}
    with pytest.raises(AttributeError, match="lemmas was not asked for"):
        _ = result.lemmas


def test_workers_give_the_same_results_to_several_threads(parser, pooled, varied_sentences):
    inputs = [{"sentences": varied_sentences * 2}, {"text": " ".join(varied_sentences)}, {"text": ""}]
    inputs += [{"tokens": [sentence.split() for sentence in varied_sentences]}, {"text": " " * 1000}]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(lambda given: pooled.parse(**given), inputs)) == [
            parser.parse(**i) for i in inputs
        ]


def test_render_numbers_sentences_through_all_blocks(pooled):
    ids = [
        line
        for line in pooled.render(sentences=["It ran."] * 600, format="auto").split("\n")
        if "ID=" in line
    ]
    assert ids == [f"ID={number}" for number in range(1, 601)]


def test_an_endless_input_can_be_streamed(pooled):
    results = pooled.stream(sentences=(f"Owl {i} ran." for i in itertools.count()))
    assert [result.words[1] for result in itertools.islice(results, 3)] == ["0", "1", "2"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "exactly one"),
        ({"text": "a", "tokens": []}, "exactly one"),
        ({"text": ["a"]}, "use sentences="),
        ({"sentences": "Owls hunt."}, "not one string"),
        ({"sentences": [None]}, "only strings"),
        ({"tokens": ["Owls", "hunt"]}, "list of words"),
        ({"tokens": [["Owls", ""]]}, "empty word"),
        ({"text": "a", "fields": ["colour"]}, "unknown field 'colour'"),
        ({"text": "a \ud800"}, "lone surrogate"),
    ],
)
def test_bad_arguments_are_named(parser, pooled, given, message):
    for one in (parser, pooled):
        with pytest.raises(InputError, match=message):
            one.parse(**given)


@pytest.mark.slow
def test_a_closed_or_collected_parser_leaves_no_process(shipped_model, parser):
    before = psutil.Process().children()
    closed, dropped = (Parser.load(shipped_model.path, device="cpu", workers=1) for _ in range(2))
    closed.close()
    del dropped
    gc.collect()
    assert psutil.Process().children() == before
    with pytest.raises(ccgparse.CcgError, match="closed"):
        closed.parse("Owls hunt.")


@pytest.mark.slow
@pytest.mark.parametrize("workers", [0, 1])
def test_a_plain_script_needs_no_guard_and_never_loads_torch(shipped_model, parser, tmp_path, workers):
    (tmp_path / "torch.py").write_text("raise SystemExit('torch was imported')")
    (tmp_path / "script.py").write_text(
        "import ccgparse\n"
        f"parser = ccgparse.Parser.load({str(shipped_model.path)!r}, device='cpu', workers={workers})\n"
        "print(parser.parse('Owls hunt.')[0].words)\n"
    )
    done = subprocess.run(
        [sys.executable, "-W", "error", tmp_path / "script.py"], capture_output=True, text=True
    )
    # An empty stderr also shows that a warm cache leaves nothing to compile.
    assert (done.returncode, done.stdout, done.stderr) == (0, "['Owls', 'hunt', '.']\n", "")
