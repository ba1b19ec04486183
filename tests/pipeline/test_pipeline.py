import json
import logging
import sys
from dataclasses import replace

import pytest

from ccgparse.base import logs
from ccgparse.decoders.options import SearchOptions
from ccgparse.model.scores import DEFAULT_BEAM, WIDE_BEAM
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.taggers.lstm.cpu import CpuTagger

SEARCHES = [None, *(SearchOptions(**o) for o in ({"nbest": 3}, {"decoder": "cky"}, {"decoder": "combined"}))]


class NotingTagger(CpuTagger):
    calls = ()

    def tag(self, batch, beam=DEFAULT_BEAM, labels=()):
        self.calls += ((beam, batch.n_sentences),)
        return super().tag(batch, beam, labels)


@pytest.fixture(scope="module")
def pipeline(shipped_model, parser):
    return Pipeline(shipped_model, NotingTagger(shipped_model))


@pytest.mark.parametrize("search", SEARCHES)
def test_only_failed_sentences_are_tagged_again_and_the_parses_are_those_of_a_wide_beam(
    pipeline, varied_sentences, search
):
    scrambled = [" ".join(sentence.split()[::-2]) for sentence in varied_sentences[:20]]
    source = Source("sentences", [*scrambled, "of the the of", *varied_sentences[:20], ", ,", "", "."])
    output = Output(search=search)
    wide = pipeline.parse(replace(pipeline.plan(tokenise(source), output), is_wide=True), output)
    pipeline.tagger.calls = ()
    pipeline.take_tally()
    assert pipeline.run(source, output) == wide
    first, (beam, retagged) = pipeline.tagger.calls
    assert (first, beam) == ((DEFAULT_BEAM, len(wide)), WIDE_BEAM) and retagged < len(wide) / 2
    tally = pipeline.take_tally()
    assert min(tally.seconds.values()) > 0 and sum(tally.sentences.values()) == len(wide)


@pytest.mark.parametrize("search", SEARCHES)
def test_sentences_past_the_limits_leave_their_neighbours_as_they_were(pipeline, search):
    sentences = ["owl " * 251, "Ada saw the man with the telescope.", "Owls " + "o" * 5000, "Owls hunt."]
    output = Output(search=search)
    together = pipeline.run(Source("sentences", sentences), output)
    assert together == [pipeline.run(Source("sentences", [one]), output)[0] for one in sentences]
    assert [json.loads(record)["status"] for record in together] == ["too_long", "parsed"] * 2


@pytest.mark.parametrize("as_json", [False, True])
def test_a_logged_error_keeps_its_place_and_loses_its_message(as_json):
    word = "Quokkas"
    try:
        raise KeyError(word)
    except KeyError:
        record = logging.makeLogRecord({"msg": "failed", "levelname": "ERROR", "exc_info": sys.exc_info()})
    line = (logs._JsonFormatter() if as_json else logs._TextFormatter("test")).format(record)
    trace = json.loads(line)["traceback"] if as_json else line
    assert "test_pipeline.py" in trace and trace.endswith("KeyError") and word not in line


@pytest.mark.slow
@pytest.mark.parametrize("format", ["json", "auto"])
@pytest.mark.parametrize("search", SEARCHES)
def test_a_batch_that_runs_out_of_time_ends_early_with_the_same_records(
    pipeline, varied_sentences, search, format
):
    odd = ["that " * 40, "of the the of", "m" * 5000, "", "a " * 300, "that " * 30, ", ,"]
    source = Source("sentences", [*odd, *varied_sentences[:30], *odd])
    output, batch = Output(format, search=search), tokenise(source)
    records, turns = [], 0
    while len(records) < batch.n_sentences:
        rest = batch.slice(len(records), batch.n_sentences)
        found = pipeline.parse(pipeline.plan(rest, output, seconds=0.0), output)
        assert found
        records, turns = records + found, turns + 1
    assert turns > 2 and records == pipeline.run(source, output)
