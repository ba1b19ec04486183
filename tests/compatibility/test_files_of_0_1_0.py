"""The folder 0.1.0/ holds what that release wrote from `train.auto` and `text.txt`. Never write it again.

`model` is from TRAIN, `stopped.checkpoint` from the same command cut short, and `job` from CORPUS.
"""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from ccgparse import Parser
from ccgparse.commands.main import main
from ccgparse.model.folder import ModelFolder
from ccgparse.training.checkpoint import version_of

TRAIN = (
    "train train.auto --word-size 4 --affix-size 1 --shape-size 1 --state-size 6 --hidden-size 8 --layers 1 "
    "--epochs 6 --batch-words 20 --learning-rate 0.05 --threads 1 --device cpu"
)
CORPUS = "corpus text.txt --input lines --output job --shard-size 1000 --workers 0 --device cpu --format auto"


def run(command):
    return main(command.split())


def modified(path):
    return path.stat().st_mtime_ns


@pytest.fixture(autouse=True)
def old_files(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "old"))


@pytest.mark.parametrize("name", ["model", "maxent"])
def test_a_model_parses(name):
    assert not ModelFolder.open(name).has_arcs
    with Parser.load(name, device="cpu") as parser:
        (sentence,) = parser.parse(sentences=["the owls hunt mice"])
    assert list(sentence.categories) == ["NP/N", "N", r"(S[dcl]\NP)/NP", "N"]
    assert len(sentence.dependencies) == 3


@pytest.mark.slow
def test_a_model_can_be_fine_tuned():
    assert run("train train.auto --base model -o tuned --epochs 1 --threads 1") == 0
    assert ModelFolder.open("tuned").training["dev_accuracy"]["categories"] == 1


def test_a_checkpoint_goes_on_to_the_same_model(capsys):
    assert run(f"{TRAIN} -o stopped --resume") == 0
    assert "resuming after 4 epochs and 2 batches" in capsys.readouterr().err
    expected, found = (ModelFolder.open(name).read_weights() for name in ("model", "stopped"))
    assert found.keys() == expected.keys()
    for name, weight in expected.items():
        np.testing.assert_allclose(found[name], weight, atol=0.02)
    assert run(f"{TRAIN} -o stopped --resume") == 0
    assert run(f"{TRAIN} -o stopped --resume --seed 1") == 1
    assert run(f"{TRAIN} -o stopped --overwrite") == 0
    assert version_of(Path("stopped.checkpoint")) == 2


def test_a_corpus_job_resumes_with_its_model(capsys):
    kept, *_, lost = sorted(Path("job/shards").iterdir())
    written, expected = kept.stat().st_mtime_ns, lost.read_bytes()
    lost.unlink()
    assert run(CORPUS) == 1
    assert "give --model that model's folder" in capsys.readouterr().err
    assert run(f"{CORPUS} --model model") == 0
    assert (kept.stat().st_mtime_ns, lost.read_bytes()) == (written, expected)


def test_an_old_shard_that_ends_elsewhere_than_todays_is_made_again_with_those_after_it():
    shards = sorted(Path("job/shards").iterdir())
    expected, written = ([get(shard) for shard in shards] for get in (Path.read_bytes, modified))
    receipt = sorted(Path("job").rglob("*.receipt"))[1]
    receipt.write_text(json.dumps(json.loads(receipt.read_text()) | {"records": 1}))
    shards[-1].unlink()
    assert run(f"{CORPUS} --model model") == 0
    assert [shard.read_bytes() for shard in shards] == expected
    assert modified(shards[0]) == written[0] and modified(shards[1]) != written[1]


def test_the_refusal_says_where_a_once_shipped_model_is(capsys):
    manifest = json.loads(Path("job/manifest.json").read_text())
    manifest["model"]["name"] = "en-1.0.0"
    Path("job/manifest.json").write_text(json.dumps(manifest))
    assert run(CORPUS) == 1
    assert "models/en in release 0.1.0" in capsys.readouterr().err
