import json
import random

import numpy as np
import pytest
import safetensors.numpy

from ccgparse import Parser
from ccgparse.base.errors import ModelError
from ccgparse.commands.main import main
from ccgparse.decoders.forests.model import load_parse_model, parse_model_path
from ccgparse.decoders.options import Constraints

pytestmark = pytest.mark.slow

NOUNS = ("owners", "farmers", "barns", "mills", "roads", "fields")
CATEGORIES = dict(enumerate(["NP[nb]/N", "N", *[r"(NP\NP)/NP", "NP[nb]/N", "N"] * 2]))


def phrases(seed, count):
    chance = random.Random(seed)
    return ["the {} of the {} near the {}".format(*chance.sample(NOUNS, 3)).split() for _ in range(count)]


@pytest.fixture(scope="module")
def treebank(parser, tmp_path_factory):
    """Its last phrase always attaches high, which no supertag can say."""
    tokens, high = phrases(0, 80), Constraints(categories=CATEGORIES, spans=[(0, 5)])
    path = tmp_path_factory.mktemp("treebank") / "high.auto"
    path.write_text(parser.render(tokens=tokens, constraints=[high] * len(tokens), format="auto"))
    return str(path)


def hosts(model, decoder):
    with Parser.load(model, device="cpu") as loaded:
        parses = loaded.parse(tokens=phrases(1, 10), decoder=decoder)
    return {
        link.argument for parse in parses for link in parse.dependencies if (link.head, link.slot) == (5, 1)
    }


@pytest.mark.parametrize("trainer", ["log-linear", "perceptron"])
@pytest.mark.parametrize("decoder", ["combined", "cky"])
def test_a_parse_model_learns_an_attachment(treebank, bare_model, decoder, trainer):
    options = ["--decoder", decoder, "--trainer", trainer, "--dev", treebank]
    assert main(["train-parser", treebank, "--model", str(bare_model), *options]) == 0
    # The arcs alone attach some of these high and some low.
    assert (hosts(bare_model, "astar"), hosts(bare_model, decoder)) == ({1, 4}, {1})
    assert load_parse_model(bare_model, decoder).training["trainer"] == trainer


def test_the_shipped_model_is_copied_and_never_changed(treebank, tmp_path, capsys):
    assert main(["train-parser", treebank]) == 1
    assert "--output for a copy" in capsys.readouterr().err
    assert main(["train-parser", treebank, "--output", str(tmp_path / "copy")]) == 0
    assert hosts(tmp_path / "copy", "combined") == {1}
    assert load_parse_model(tmp_path / "copy", "combined").tagger_weight == 1.8


def test_training_repeats_and_replaces_only_on_request(treebank, bare_model, capsys):
    arguments, path = (
        ["train-parser", treebank, "--model", str(bare_model)],
        parse_model_path(bare_model, "combined"),
    )
    assert main(arguments) == 0
    first = load_parse_model(bare_model, "combined")
    assert main(arguments) == 1
    assert f"{path} exists: give --overwrite" in capsys.readouterr().err
    assert main([*arguments, "--overwrite"]) == 0
    assert np.array_equal(first.weights, load_parse_model(bare_model, "combined").weights)


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", [], "needs derivations"),
        ("owls|NNS|N\n", [], "needs derivations"),
        (None, ["--epochs", "0"], "epochs must be at least 1"),
        (None, ["--min-count", "1000"], "no feature"),
        (None, ["--dev", "missing.auto"], "missing.auto"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(
    treebank, bare_model, tmp_path, capsys, text, options, cause
):
    if text is not None:
        (tmp_path / "data").write_text(text)
    data = treebank if text is None else str(tmp_path / "data")
    assert main(["train-parser", data, "--model", str(bare_model), *options]) == 1
    assert cause in capsys.readouterr().err
    assert not (bare_model / "parse-models").exists()


@pytest.mark.parametrize(
    ("keys", "weights", "header", "cause"),
    [
        ([1, 2], [0, 0], {"format_version": 2}, "format version 2"),
        ([2, 2], [0, 0], {}, "out of order"),
        ([0, 2], [0, 0], {}, "out of order"),
        ([1, 2], [0], {}, "one 32-bit key for each weight"),
        ([1, 2], [0, np.nan], {}, "out of range"),
        ([1, 2], [0, 0], {"tagger_weight": -1}, "out of range"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, keys, weights, header, cause):
    path = parse_model_path(tmp_path, "cky")
    path.parent.mkdir()
    header = json.dumps({"format_version": 1, "tagger_weight": 1, "training": {}} | header)
    arrays = {"keys": np.array(keys, np.uint32), "weights": np.array(weights, np.float16)}
    safetensors.numpy.save_file(arrays, path, {"header": header})
    with pytest.raises(ModelError, match=cause):
        load_parse_model(tmp_path, "cky")
