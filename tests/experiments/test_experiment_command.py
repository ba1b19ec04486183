import json
import shutil
from xml.etree import ElementTree

import pytest

from ccgparse.commands.main import main
from ccgparse.experiments import taggers
from ccgparse.experiments.folder import claimed
from ccgparse.experiments.published import PUBLISHED
from tests.experiments.toy_treebank import auto_text, raw_text

pytestmark = pytest.mark.slow

pytest.importorskip("matplotlib")

OUTPUTS = ("results.json", "report.md", "figure-3.svg")


def experiment(data, output, *options):
    quick = ("--epochs", 4, "--threads", 1, "--device", "cpu")
    return main(list(map(str, ("experiment", data, "--output", output, *quick, *options))))


def results_of(folder):
    return json.loads((folder / "results.json").read_text())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "toy.auto"
    path.write_text(auto_text(documents=30, sentences_each=20))
    return path


@pytest.fixture(scope="module")
def first_run(data, tmp_path_factory):
    output = tmp_path_factory.mktemp("runs") / "first run"
    assert experiment(data, output) == 0
    return output


@pytest.fixture
def finished(first_run, tmp_path):
    return shutil.copytree(first_run, tmp_path / "copy")


def test_the_parse_models_learn_the_attachments_that_supertags_leave_open(first_run):
    results = results_of(first_run)
    tables = {name: table["rows"] for name, table in results["tables"].items()}
    f1 = {
        name: row["F1"]["ours"]
        for t in ("parsers", "attachment", "trainers")
        for name, row in tables[t].items()
    }
    assert tables["taggers"]["LSTM"]["Test"]["ours"] == 100
    assert max(f1["LSTM"], f1["Attach low"], f1["Attach high"]) < 98
    assert f1["LSTM + dependencies"] == f1["Oracle"] == f1["Log-linear"] == f1["Perceptron"] == 100
    verdicts = {row["claim"]: row["verdict"] for row in results["claims"]}
    assert verdicts["Dependencies improve the LSTM's parses"] == "holds"
    assert verdicts["The LSTM parses better than C&C-style"] == "does not hold"
    assert verdicts["The LSTM tags better than maxent"] == "not shown"


def test_the_report_has_the_tables_the_costs_and_the_figure(first_run):
    results, report = results_of(first_run), (first_run / "report.md").read_text()
    for number in (1, 2, 5, 6, 7, 8):
        assert f"## Table {number}:" in report
    assert "| LSTM | 100.00 (94.1) | 100.00 (94.3) |" in report
    assert results["data"]["dev"]["sentences"] == results["data"]["test"]["sentences"] == 60
    assert results["parse_models"]["perceptron"]["trainer"] == "perceptron"
    assert 20 < results["parse_models"]["perceptron"]["peak_megabytes"] < 2000
    assert "LSTM + dependencies" in ElementTree.parse(first_run / "figure-3.svg").getroot().itertext()


def test_tri_training_is_left_out_without_raw_text_and_can_be_added(data, finished, tmp_path, capsys):
    assert "LSTM + tri-training" not in results_of(finished)["tables"]["taggers"]["rows"]
    assert "No raw text was given" in (finished / "report.md").read_text()
    (tmp_path / "raw.txt").write_text(raw_text())

    assert experiment(data, finished, "--raw", tmp_path / "raw.txt", "--gold-copies", 2) == 0

    out, err = capsys.readouterr()
    assert out == (finished / "report.md").read_text()
    assert [line for line in err.splitlines() if line.startswith("train/")] == ["train/tri-trained"]
    results = results_of(finished)
    record = results["taggers"]["tri-trained"]
    assert 0 < record["agreed_words"] <= record["raw_words"] < len(raw_text().split())  # some were held out
    assert record["words"] == 2 * results["data"]["train"]["words"] + record["agreed_words"]
    for name, rows in PUBLISHED.items():
        ours = results["tables"][name]["rows"]
        assert all(
            ours[row][column]["published"] == rows[row][column] for row in rows for column in rows[row]
        )


def test_a_finished_run_is_only_read(data, finished, capsys):
    before = contents(finished)
    assert experiment(data, finished) == 0
    assert capsys.readouterr().err == ""
    assert contents(finished) == before


def test_an_interrupted_run_ends_as_an_unbroken_one(data, first_run, finished, monkeypatch, capsys):
    shutil.rmtree(finished / "models" / "nn")
    for path in (*finished.glob("steps/*/nn.*"), *(finished / name for name in OUTPUTS)):
        path.unlink()
    train = taggers.train

    def stop_after_an_epoch(line):
        if line.startswith("epoch 1/4:"):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(
            taggers, "train", lambda *args, **kw: train(*args, **kw | {"report": stop_after_an_epoch})
        )
        assert experiment(data, finished) == 130
    assert not (finished / "results.json").exists()

    assert experiment(data, finished) == 0
    assert "resuming after 1 epochs" in capsys.readouterr().err
    for name in (*OUTPUTS, "models/nn/weights.safetensors"):
        assert (finished / name).read_bytes() == (first_run / name).read_bytes()


def test_its_models_parse(first_run, tmp_path, capfd):
    (tmp_path / "text.txt").write_text("owls hunt mice of woods of hills\n")
    model = first_run / "models" / "lstm"
    options = ["--model", str(model), "--decoder", "combined", "--format", "auto", "--device", "cpu"]
    assert main(["parse", str(tmp_path / "text.txt"), *options]) == 0
    assert "(<T S[dcl]" in capfd.readouterr().out


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--epochs", 5], "other --epochs"), (["--parser-sentences", 9], "other --parser-sentences")],
)
def test_other_settings_are_refused(data, finished, capsys, options, message):
    before = contents(finished)
    assert experiment(data, finished, *options) == 1
    assert message in capsys.readouterr().err
    assert contents(finished) == before


def test_other_data_is_refused(finished, tmp_path, capsys):
    (tmp_path / "other.auto").write_text(auto_text(5, 5))
    before = contents(finished)
    assert experiment(tmp_path / "other.auto", finished) == 1
    assert "other data" in capsys.readouterr().err
    assert contents(finished) == before


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("experiment.json", '{"format_version": 2}', "has format version 2"),
        ("experiment.json", "[]", "experiment.json is damaged"),
        ("steps/dev/lstm.astar.json", '{"sente', "lstm.astar.json is damaged"),
    ],
)
def test_a_damaged_or_newer_folder_is_refused(data, finished, capsys, file, text, message):
    (finished / file).write_text(text)
    assert experiment(data, finished) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.auto"], "cannot read missing.auto"),
        (["empty.txt"], "holds no AUTO derivations"),
        (["tags.txt"], "holds no AUTO derivations"),
        (["broken.auto"], "broken.auto, line 2"),
        (["one.auto"], "too few to hold any out"),
        (["."], "not a CCGbank folder"),
        (["toy.auto", "--dev", "one.auto"], "both --dev and --test"),
        (["toy.auto", "--dev", "one.auto", "--test", "toy.auto"], "both train and test"),
        (["toy.auto", "--dev", "one.auto", "--test", "broken.auto"], "broken.auto, line 2"),
        (["toy.auto", "--epochs", "0"], "--epochs must be at least 1"),
        (["toy.auto", "--raw-words", "9"], "goes with --raw"),
        (["toy.auto", "--raw", "empty.txt"], "gives no sentence"),
        (["toy.auto", "--raw", "missing.txt"], "cannot read missing.txt"),
        (["toy.auto", "--vectors", "tags.txt"], "tags.txt, line 1"),
        (["toy.auto", "--device", "abacus"], "unknown device"),
    ],
)
def test_bad_input_is_named_and_binds_no_folder(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    files = {
        "toy.auto": auto_text(5, 5),
        "one.auto": auto_text(1, 5, "single"),
        "broken.auto": "ID=a.1\n(<T NP 0 1> \n",
        "tags.txt": "owls|NNS|N\n",
        "empty.txt": "",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert main(["experiment", *arguments, "--output", "out"]) == 1
    assert message in capsys.readouterr().err
    assert not contents(tmp_path / "out")


def test_a_folder_in_other_use_is_left_alone(data, tmp_path, capsys):
    with claimed(tmp_path, print):
        assert experiment(data, tmp_path) == 1
    (tmp_path / "notes.txt").write_text("mine")
    assert experiment(data, tmp_path) == experiment(data, tmp_path / "notes.txt") == 1
    first, second, third = capsys.readouterr().err.splitlines()
    assert "another experiment is running" in first
    assert "and no experiment.json" in second
    assert "is a file" in third
    assert contents(tmp_path) == {tmp_path / "notes.txt": b"mine"}
