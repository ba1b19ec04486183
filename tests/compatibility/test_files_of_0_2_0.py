"""The folder 0.2.0/ holds what that release wrote. Never write it again.

The jobs are from CORPUS and SHIPPED, `model` is from TRAIN, and `stopped.checkpoint` from TRAIN cut short.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from ccgparse.commands.main import main
from ccgparse.model.folder import ModelFolder

DATA = str(Path(__file__).with_name("0.1.0") / "train.auto")
TRAIN = [
    *("train", DATA, "--dev", DATA, "--threads", "1", "--device", "cpu"),
    *("--word-size", "4", "--affix-size", "1", "--shape-size", "1", "--state-size", "6", "--layers", "1"),
    *(
        "--hidden-size",
        "8",
        "--arc-size",
        "4",
        "--epochs",
        "6",
        "--batch-words",
        "20",
        "--learning-rate",
        "0.05",
    ),
]
CORPUS = [
    *("corpus", "input", "--text-field", "body", "--id-field", "key", "--output", "job"),
    *("--shard-size", "1000", "--workers", "0", "--device", "cpu", "--fields", "words,categories"),
    *("--model", str(Path(__file__).with_name("0.1.0") / "model")),
]
SHIPPED = [
    *("corpus", "input/a.jsonl", "--text-field", "body", "--id-field", "key", "--output", "shipped"),
    *("--shard-size", "1000", "--fields", "root"),
]


@pytest.fixture(autouse=True)
def old_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.2.0"), tmp_path / "old"))


def test_a_checkpoint_goes_on_to_the_same_model(capsys):
    assert main([*TRAIN, "-o", "stopped", "--resume"]) == 0
    assert "resuming after 4 epochs and 2 batches" in capsys.readouterr().err
    expected, found = (ModelFolder.open(name).read_weights() for name in ("model", "stopped"))
    assert found.keys() == expected.keys() >= {"arcs.additive", "pos.weight"}
    for name, weight in expected.items():
        np.testing.assert_allclose(found[name], weight, atol=0.02)


def test_a_corpus_job_finishes_with_the_types_that_it_began_with(capsys):
    shards = kept, zeroed, lost = sorted(Path("job/shards").iterdir())
    expected, written = [shard.read_bytes() for shard in shards], kept.stat().st_mtime_ns
    zeroed.write_bytes(bytes(zeroed.stat().st_size))
    lost.unlink()
    assert main(CORPUS) == 0
    said = capsys.readouterr().err
    assert "notes.md is read as text" in said and "the shards of ccgparse 0.2.0 are kept" in said
    assert [shard.read_bytes() for shard in shards] == expected and kept.stat().st_mtime_ns == written
    assert main(CORPUS) == 0
    manifest = json.loads(Path("job/manifest.json").read_bytes())
    assert (manifest["format_version"], manifest["complete"]) == (2, True)
    assert manifest["earlier_releases"] == ["0.2.0"] and manifest["arithmetic"]


def test_a_job_that_named_cuda_for_its_driver_alone_finishes_on_the_cpu():
    path = Path("job/manifest.json")
    manifest = json.loads(path.read_bytes())
    manifest["settings"]["device"] = "cuda"
    path.write_text(json.dumps(manifest))
    max(Path("job/shards").iterdir()).unlink()
    assert main(CORPUS) == 0
    assert json.loads(path.read_bytes())["settings"]["device"] == "cpu"


def test_a_job_of_the_model_that_was_shipped_then_is_kept_and_says_where_that_model_is(capsys):
    kept, lost = sorted(Path("shipped/shards").iterdir())
    before = kept.read_bytes()
    lost.unlink()
    assert main([*SHIPPED, "--workers", "0", "--device", "cpu"]) == 1
    assert "models/en in release 0.2.0" in capsys.readouterr().err
    assert kept.read_bytes() == before
