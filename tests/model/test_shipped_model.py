import json
from pathlib import Path

import pytest

from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.forest import GOAL
from ccgparse.decoders.forests.model import load_parse_model
from ccgparse.grammar.tables import load_tables
from ccgparse.model.scores import WIDE_BEAM
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.tokeniser import tokenise_sentences

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "awkward.jsonl").read_text("utf-8").splitlines()
]
MISREAD = {"title-case headline": pytest.mark.xfail(strict=True, reason="the card lists it as failing")}


@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case["kind"], marks=MISREAD.get(case["kind"], ())) for case in CASES]
)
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
