import json
import subprocess
import sys

import httpx
import pytest

from benchmarks.server import Server
from ccgparse import Parser
from ccgparse.base import hardware
from ccgparse.commands.main import main
from ccgparse.model.folder import ModelFolder
from tests.training.toy_language import TRANSITIVE, toy_sentences

pytestmark = pytest.mark.slow

TEXT, CATEGORIES = "the owls hunt mice", ["NP/N", "N", TRANSITIVE, "N"]
WITHOUT_TORCH = """
import sys
from ccgparse.commands.main import main
assert main(["train", "--tagger", "maxent", "toy.stagged", "-o", "model", "--epochs", "3"]) == 0
assert main(["parse", "--model", "model", "--input", "tokens", "--output", "parses", "text"]) == 0
assert "torch" not in sys.modules
"""


@pytest.fixture
def data(tmp_path):
    lines = (" ".join(map("|".join, zip(*s[:3], strict=True))) for s in toy_sentences(300))
    (path := tmp_path / "toy.stagged").write_text("\n".join(lines))
    return str(path)


def test_training_and_parsing_need_no_torch(data, tmp_path):
    (tmp_path / "text").write_text(f"{TEXT}\n\n{'猫 ' * 250}\n{'owls ' * 300}\n", "utf-8")
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "epoch 3/3" in done.stderr and "dev supertags 100.00%" in done.stderr
    parsed, empty, odd, long = map(json.loads, (tmp_path / "parses").read_text("utf-8").splitlines())
    assert (parsed["status"], parsed["categories"]) == ("parsed", CATEGORIES)
    assert (empty["status"], len(odd["categories"]), long["status"]) == ("empty", 250, "too_long")


def test_an_earlier_model_is_replaced_only_on_request(data, tmp_path, capsys):
    arguments = ["train", data, "--tagger", "maxent", "-o", str(tmp_path / "model")]
    assert [main(arguments), main([*arguments, "--name", "second"])] == [0, 1]
    assert "give --overwrite" in capsys.readouterr().err
    assert ModelFolder.open(tmp_path / "model").name == "model"
    assert main([*arguments, "--name", "second", "--overwrite"]) == 0
    assert ModelFolder.open(tmp_path / "model").name == "second"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--state-size", "8", "--dropout", "0"], "only the LSTM takes --state-size, --dropout,"),
        (["--no-cross-feed"], "only the LSTM takes --cross-feed"),
        (["--base"], "only the LSTM takes --base"),
        (["--resume"], "only the LSTM takes --resume"),
        (["--device", "cuda"], "trains only on the CPU"),
        (["--epochs", "0"], "epochs must be above 0"),
        (["--min-category-count", "9999"], "no category occurs 9999 times"),
    ],
)
def test_mistakes_get_one_line(data, tmp_path, capsys, options, message):
    assert main(["train", data, "--tagger", "maxent", "-o", str(tmp_path / "model"), *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "model").exists()


def test_it_cannot_be_fine_tuned(data, toy_folder, tmp_path, capsys):
    assert main(["train", data, "--base", str(toy_folder.path), "-o", str(tmp_path / "model")]) == 1
    assert "only an LSTM can be fine-tuned" in capsys.readouterr().err


@pytest.mark.parametrize("workers", [0, 1])
def test_beside_a_gpu_auto_means_the_cpu(toy_folder, monkeypatch, workers):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    with Parser.load(toy_folder.path, device="auto", workers=workers) as parser:
        assert list(parser.parse(TEXT)[0].categories) == CATEGORIES
    with pytest.raises(hardware.DeviceError, match="runs only on the CPU"):
        Parser.load(toy_folder.path, device="cuda")


def test_evaluation_beside_a_gpu(data, toy_folder, monkeypatch, capfd):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    assert (
        main(["evaluate", data, "--model", str(toy_folder.path), "--device", "auto", "--format", "json"]) == 0
    )
    assert [row["accuracy"] for row in json.loads(capfd.readouterr().out)["supertags"]] == [100, 100]


def test_the_server_runs_it(toy_folder):
    with Server("--model", str(toy_folder.path), "--workers", "1") as server:
        url = server.wait_for(r"ready on (\S+)")[1]
        request = {"text": TEXT, "fields": ["categories", "pos"]}
        reply = httpx.post(f"{url}/v1/parse", json=request, trust_env=False, timeout=120)
    assert reply.json()["sentences"] == [{"categories": CATEGORIES, "pos": ["DT", "NNS", "VBP", "NNS"]}]
