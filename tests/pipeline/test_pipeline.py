import json
import logging
import sys

import numpy as np
import pytest

from ccgparse.base import logs
from ccgparse.engine import gpu_usage
from ccgparse.engine.messages import Setup
from ccgparse.model.scores import DEFAULT_BEAM, WIDE_BEAM
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.taggers.lstm.cpu import CpuTagger


def test_only_failed_sentences_are_tagged_again_and_the_parses_are_those_of_a_wide_beam(
    shipped_model, parser, varied_sentences, monkeypatch
):
    pipeline, calls, tag = Pipeline(Setup(shipped_model.path)), [], CpuTagger.tag
    scrambled = [" ".join(sentence.split()[::-2]) for sentence in varied_sentences[:20]]
    source = Source("sentences", [*varied_sentences[:20], *scrambled, "of the the of", ", ,", "."])
    batch = tokenise(source)
    wide = pipeline.parse(batch, CpuTagger(shipped_model).tag(batch, WIDE_BEAM), Output())

    def noting(tagger, batch, beam, with_pos):
        calls.append((beam, batch.n_sentences))
        return tag(tagger, batch, beam, with_pos)

    monkeypatch.setattr(CpuTagger, "tag", noting)
    assert pipeline.run(source, Output()) == wide
    first, (beam, retagged) = calls
    assert (first, beam) == ((DEFAULT_BEAM, batch.n_sentences), WIDE_BEAM)
    assert retagged < batch.n_sentences and min(pipeline.take_tally().seconds.values()) > 0


def test_padding_is_what_the_blocks_hold_beyond_the_words():
    assert gpu_usage.padding(np.full(16, 10, np.int32)) == 0
    assert gpu_usage.padding(np.array([15, 0, 3], np.int32)) == 16 * 20 - 18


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
