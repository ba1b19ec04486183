import pytest

from ccgparse.commands.main import main
from ccgparse.grammar.tables import load_rule_counts
from ccgparse.model.folder import ModelFolder
from ccgparse.model.settings import PAPER_NETWORK
from tests.training.toy_language import INTRANSITIVE, best_categories, toy_sentences

SMALL = ["--state-size", "16", "--epochs", "6", "--batch-words", "60", "--threads", "1"]
DERIVATION = (
    r"ID=1" "\n" r"(<T S[dcl] 1 2> (<L NP PRP PRP {} NP>) (<L S[dcl]\NP VBP VBP sleep S[dcl]\NP>) )" "\n"
)


@pytest.fixture
def data(tmp_path):
    lines = (" ".join(map("|".join, zip(*s[:3], strict=True))) for s in toy_sentences(300))
    path = tmp_path / "toy.stagged"
    path.write_bytes(("\ufeff" + "\r\n\r\n".join(lines)).encode())
    return str(path)


def test_tagged_lines(data, tmp_path, capsys):
    arguments = ["train", data, "-o", str(tmp_path / "model"), *SMALL]
    assert main(arguments) == 0
    assert "dev supertags" in capsys.readouterr().err
    assert best_categories(ModelFolder.open(tmp_path / "model"), "owls hunt") == ["N", INTRANSITIVE]
    assert main([*arguments, "--resume"]) == 0
    assert "resuming after 6 epochs" in capsys.readouterr().err


def test_a_ccgbank_folder_with_the_papers_settings(tmp_path):
    for section, word in {"00": "you", "02": "we", "21": "they", "23": "I"}.items():
        path = tmp_path / "bank" / "data" / "AUTO" / section / "a.auto"
        path.parent.mkdir(parents=True)
        path.write_text(DERIVATION.format(word) * 5)
    options = ["--preset", "paper", "--network", "paper", "--epochs", "1"]
    assert main(["train", str(tmp_path / "bank"), "-o", str(tmp_path / "model"), *options]) == 0
    folder = ModelFolder.open(tmp_path / "model")
    assert folder.settings == PAPER_NETWORK
    assert folder.training["settings"]["momentum"] == 0.7
    assert folder.training["dev_accuracy"]["categories"] is not None
    assert set(folder.read_vocabulary().words) == {"we", "they", "sleep"}
    assert load_rule_counts(folder.path) == {("NP", INTRANSITIVE): 10}


def test_derivations_teach_arcs(tmp_path, capsys):
    (tmp_path / "a.auto").write_text("".join(DERIVATION.format(f"w{i}") for i in range(40)))
    assert main(["train", str(tmp_path / "a.auto"), "-o", str(tmp_path / "model"), *SMALL]) == 0
    assert "dev arcs 100.00%" in capsys.readouterr().err
    assert ModelFolder.open(tmp_path / "model").has_arcs


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dropout", "1"], "dropout must be below 1"),
        (["--epochs", "0"], "epochs must be above 0"),
        (["--state-size", "0"], "state_size must be at least 1"),
        (["--base", "absent"], "no model folder at absent"),
        (["--device", "tpu"], "'tpu'"),
    ],
)
def test_mistakes_get_one_line(data, tmp_path, capsys, options, message):
    assert main(["train", data, "-o", str(tmp_path / "model"), *options]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "model").exists()
