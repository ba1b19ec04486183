"""A job keeps to the arithmetic that it began with. Every processor can stand in for one that has 16 bits."""

import os
import pickle

import pytest

from ccgparse.base.errors import CcgError
from ccgparse.corpus import arithmetic
from ccgparse.corpus.job import CorpusJob
from ccgparse.corpus.manifest import model_digest
from ccgparse.corpus.ray_stages import COLUMN, ModelReference, TaggingParser, row
from ccgparse.pipeline.options import Output
from ccgparse.reading.options import Reading
from ccgparse.taggers.lstm.products import LEVELS

SMALL = ("--shard-size", "4000")


@pytest.mark.parametrize("workers", ["0", pytest.param("1", marks=pytest.mark.slow)])
def test_a_job_begun_in_16_bits_ends_in_them(corpus, documents, monkeypatch, workers):
    monkeypatch.setenv("CCGPARSE_BITS", "16")
    done = corpus(documents(30), *SMALL)
    whole = done.files
    max(done.directory.glob("shards/*")).unlink()
    monkeypatch.delenv("CCGPARSE_BITS")
    assert corpus("docs.jsonl", *SMALL, "--workers", workers).files == whole
    assert done.manifest["arithmetic"] == "int16" and "CCGPARSE_BITS" not in os.environ


def test_a_job_begun_in_8_bits_is_refused_in_16_while_it_has_work_to_mix(corpus, documents, monkeypatch):
    with monkeypatch.context() as patched:
        patched.setattr(arithmetic, "fastest_levels", lambda: LEVELS["uint8"])
        done = corpus(documents(30), *SMALL)
    monkeypatch.setenv("CCGPARSE_BITS", "16")
    assert corpus("docs.jsonl", *SMALL).code == 0 and done.manifest["arithmetic"] == "uint8"
    first, *others = done.directory.glob("shards/*")
    first.unlink()
    before, refused = done.files, corpus("docs.jsonl", *SMALL)
    assert refused.code == 1 and "arithmetic is uint8, and here it would be int16" in refused.messages
    assert refused.files == before
    for path in others:
        path.unlink()
    assert corpus("docs.jsonl", *SMALL).manifest["arithmetic"] == "int16"


def test_unlike_machines_agree_on_16_bits_or_refuse():
    assert arithmetic.agreed(None, {"uint8"}) == "uint8"
    assert arithmetic.agreed(None, {"uint8", "int8"}) == arithmetic.agreed("int16", {"uint8"}) == "int16"
    with pytest.raises(CcgError, match="would be int16 and uint8"):
        arithmetic.agreed("uint8", {"uint8", "int16"})
    with pytest.raises(CcgError, match="nodes of one kind"):
        arithmetic.agreed(None, {"PyTorch on AVX2", "PyTorch on AVX512"})


def test_a_node_that_joins_late_and_cannot_keep_to_it_says_so(shipped_model, tmp_path, monkeypatch):
    monkeypatch.setenv("CCGPARSE_BITS", "16")
    job = CorpusJob(
        directory=tmp_path,
        reading=Reading(),
        output=Output(),
        parquet=False,
        shard_size=1,
        arithmetic="uint8",
    )
    model = ModelReference(shipped_model.path, model_digest(shipped_model.path, "astar"))
    (answer,) = TaggingParser(job, model)(row(None))[COLUMN]
    assert "arithmetic is uint8" in str(pickle.loads(answer))
