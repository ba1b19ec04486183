"""Choosing a decoder in the Python API and the command."""

import subprocess
import sys

import pytest

from ccgparse import Constraints, InputError, ModelError, Parser
from ccgparse.commands.main import main
from ccgparse.decoders import load_decoder
from ccgparse.decoders.options import SearchOptions
from ccgparse.evaluation.prediction import predict
from ccgparse.grammar.tables import load_tables
from ccgparse.taggers import load_tagger

OTHERS = ["cky", "combined"]
KERNELS = """
import sys
from numba.core.registry import CPUDispatcher
from ccgparse.pipeline.options import Output
from ccgparse.model.folder import ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.pipeline.options import Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.decoders.options import SearchOptions

def loaded():
    modules = [module for name, module in sys.modules.items() if "ccgparse.decoders.forests." in name]
    kernels = [k for module in modules for k in vars(module).values() if isinstance(k, CPUDispatcher)]
    return {(kernel.py_func, signature) for kernel in kernels for signature in kernel.signatures}

model, decoder, *sentences = sys.argv[1:]
folder = ModelFolder.open(model)
pipeline = Pipeline(folder, load_tagger(folder), decoder=decoder)
warm = loaded()
source = Source("sentences", sentences, constraints=[{"spans": [[0, 1]]}] * len(sentences))
pipeline.run(source, Output(search=SearchOptions(decoder=decoder)))
assert warm and loaded() == warm, loaded() - warm
"""
LOADED = """
import sys, ccgparse
ccgparse.Parser.load(sys.argv[1], device="cpu").parse("Owls hunt mice.", beam=0.1)
print(*(name for name in sys.modules if name.startswith("ccgparse.decoders.forests.")))
"""


@pytest.mark.parametrize("decoder", OTHERS)
def test_the_api_gives_what_the_decoders_searcher_finds(decoder, parser, shipped_model, ambiguous_sentences):
    found = parser.parse(sentences=ambiguous_sentences, decoder=decoder)
    tables = load_tables(shipped_model.path)
    searcher = load_decoder(decoder, shipped_model, tables)
    direct = predict([s.words for s in found], load_tagger(shipped_model), tables, searcher)
    assert [{(d.head, d.slot, d.argument) for d in s.dependencies} for s in found] == [
        {(link.head, link.slot, link.argument) for link in prediction.links} for prediction in direct
    ]
    if decoder == "combined":
        assert found != parser.parse(sentences=ambiguous_sentences)


@pytest.mark.parametrize("decoder", OTHERS)
def test_roots_and_constraints_hold(decoder, parser):
    sentences = ["Ada saw the man with the telescope"] * 2
    constraints = [Constraints(spans=[(2, 7)]), Constraints(spans=[(1, 4)], categories={0: "NP"})]
    low, high = parser.parse(sentences=sentences, constraints=constraints, decoder=decoder, beam=1e-5)
    assert (2, 7) in [(tree.start, tree.end) for tree in low.tree.walk()]
    assert (1, 4) in [(tree.start, tree.end) for tree in high.tree.walk()]
    assert high.categories[0] == "NP"
    assert parser.parse("Owls hunt", roots=["NP"], decoder=decoder)[0].root == "NP"


@pytest.mark.parametrize("decoder", OTHERS)
def test_sentences_with_no_parse_keep_their_statuses(decoder, parser):
    tokens = [[], ["word"] * 300, ["Owls", "x" * 5000], ["Owls", "hunt", "mice"]]
    found = parser.parse(tokens=tokens, decoder=decoder)
    assert [s.status for s in found] == ["empty", "too_long", "too_long", "parsed"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"decoder": "CKY"}, "one of astar, cky, combined"),
        ({"decoder": ["cky"]}, "one of astar, cky, combined"),
        ({"decoder": "combined", "nbest": 2}, "needs the decoder astar"),
    ],
)
def test_a_bad_choice_is_refused_before_any_input_is_read(parser, options, message):
    with pytest.raises(InputError, match=message):
        parser.stream("Owls hunt.", **options)


def test_effort():
    assert [SearchOptions(decoder=name).effort for name in ("astar", "cky", "combined")] == [1, 3, 4]


def test_a_missing_parse_model_is_refused(bare_model, parser):
    with Parser.load(bare_model, device="cpu") as bare:
        with pytest.raises(InputError, match="needs a parse model"):
            bare.stream("Owls hunt.", decoder="combined")
        assert bare.parse("Owls hunt.", decoder="cky")[0].status == "parsed"


def test_a_damaged_parse_model_spoils_nothing_else(damaged_model, parser, tmp_path, capsys):
    with Parser.load(damaged_model, device="cpu") as damaged:
        with pytest.raises(ModelError, match="is damaged"):
            damaged.parse("Owls hunt.", decoder="combined")
        assert damaged.parse("Owls hunt.") == parser.parse("Owls hunt.")
    (output := tmp_path / "results").write_text("earlier results")
    assert main(["parse", "--model", str(damaged_model), "--decoder=combined", "--output", str(output)]) == 1
    assert "is damaged" in capsys.readouterr().err
    assert output.read_text() == "earlier results"


@pytest.mark.slow
@pytest.mark.parametrize("decoder", OTHERS)
def test_warming_a_decoder_loads_every_kernel_that_it_needs(decoder, shipped_model, ambiguous_sentences):
    sentences = [*ambiguous_sentences, "Of the , and the the of"]
    subprocess.run([sys.executable, "-c", KERNELS, shipped_model.path, decoder, *sentences], check=True)


@pytest.mark.slow
def test_the_default_loads_no_other_decoder(shipped_model, parser):
    command = [sys.executable, "-c", LOADED, str(shipped_model.path)]
    assert subprocess.check_output(command, text=True).split() == ["ccgparse.decoders.forests.model"]
