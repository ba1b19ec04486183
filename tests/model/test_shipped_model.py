import json
from pathlib import Path

import numpy as np
import pytest
import torch

from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.forests.model import load_parse_model
from ccgparse.grammar.tables import load_tables
from ccgparse.model.scores import ARCS, WIDE_BEAM
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.taggers.lstm.cuda import CudaTagger
from ccgparse.text.tokeniser import tokenise_sentences

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "awkward.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=[case["kind"] for case in CASES])
def test_awkward_input(parser, case):
    (result,) = parser.parse(sentences=[case["sentence"] * case.get("repeat", 1)])
    assert result.status in ([case["status"]] if case["status"] else ["parsed", "fragments"])
    links = {(result.words[link.head], result.words[link.argument]) for link in result.dependencies}
    assert links >= set(map(tuple, case["links"]))


@pytest.mark.parametrize("decoder", ["astar", "cky", "combined"])
def test_arcs_decide_attachments_that_supertags_leave_open(parser, decoder):
    def host(text, word):
        (result,) = parser.parse(text, decoder=decoder)
        return [result.words[d.argument] for d in result.dependencies if (d.head, d.slot) == (word, 1)]

    assert host("the effect of rain on crops", 4) == ["effect"]
    assert host("a bag of rice and a bottle of oil", 2) == ["bag"]


def test_astar_and_viterbi_agree_under_the_parse_model(shipped_model, ambiguous_sentences):
    batch = tokenise_sentences([*ambiguous_sentences, *(case["sentence"] for case in CASES)])
    scores = CpuTagger(shipped_model).tag(batch, WIDE_BEAM, labels=["pos"])
    tables, model = load_tables(shipped_model.path), load_parse_model(shipped_model.path, "combined")

    def best_scores(**options):
        searcher = ChartDecoder(tables, model, shipped_model.pos_tags, **options)
        return {number: searcher.chart.items[GOAL]["score"] for number, _ in searcher.problems(batch, scores)}

    assert len(found := best_scores()) > len(ambiguous_sentences)
    assert found == pytest.approx(best_scores(exhaustive=True), abs=1e-4)


def test_half_precision_keeps_the_best_arcs_scores(shipped_model, ambiguous_sentences):
    """Weights that have grown large can pass in float32, and fail on a GPU."""
    batch = tokenise_sentences(ambiguous_sentences[:4])
    taggers = (CudaTagger(shipped_model, "cpu", dtype=dtype) for dtype in (torch.float16, torch.float32))
    half, full = (tagger.tag(batch).lists[ARCS] for tagger in taggers)
    assert np.abs(half.scores[half.bounds[:-1]] - full.scores[full.bounds[:-1]]).max() < 0.05
