import json

import pytest

from ccgparse.commands.main import main

SENTENCES = "Owls hunt mice .\nThe farmer feeds the geese .\n"


@pytest.fixture
def ccgparse(shipped_model, capfd):
    def run(*arguments, status=0):
        assert main([*map(str, arguments), "--model", str(shipped_model.path)]) == status
        return capfd.readouterr()

    return run


def test_a_model_agrees_with_its_own_output(ccgparse, tmp_path):
    text, auto = tmp_path / "text", tmp_path / "own.auto"
    text.write_text(SENTENCES)
    ccgparse("parse", text, "--input", "tokens", "--format", "auto", "--output", auto, "--workers", 1)
    report = json.loads(ccgparse("evaluate", auto, "--training", auto, "--format", "json").out)
    assert report["statuses"] == [{"status": "parsed", "sentences": 2, "share": 100}]
    assert report["supertags"][1] == {"from": "parse", "words": 10, "accuracy": 100}
    assert [row["f1"] for row in report["dependencies"]] == [100, 100]
    assert {"class": "unseen words", "words": 0, "accuracy": None} in report["word_classes"]
    assert "Labelled dependencies by relation" in ccgparse("evaluate", auto).out


def test_another_decoder_is_set_beside_astar(ccgparse, tmp_path, ambiguous_sentences):
    text, auto = tmp_path / "text", tmp_path / "own.auto"
    text.write_text("\n".join(ambiguous_sentences))
    ccgparse("parse", text, "--decoder", "combined", "--format", "auto", "--output", auto)
    usual = json.loads(ccgparse("evaluate", auto, "--format", "json").out)
    report = json.loads(ccgparse("evaluate", auto, "--decoder", "combined", "--format", "json").out)
    (row,) = report["against_astar"]
    assert (report["decoder"], row["f1"], report["dependencies"][0]["f1"]) == ("combined", 100, 100)
    assert row["baseline_f1"] == usual["dependencies"][0]["f1"] < 100
    assert 0 <= row["low"] < row["difference"] < row["high"]
    assert "against_astar" not in usual
    assert "95% interval" in ccgparse("evaluate", auto, "--decoder", "cky").out


def test_a_sentence_that_is_too_long_counts_as_wrong(ccgparse, tmp_path):
    (tmp_path / "gold").write_text("owls|NNS|N " * 300)
    report = json.loads(ccgparse("evaluate", tmp_path / "gold", "--format", "json").out)
    assert report["statuses"][0]["status"] == "too_long"
    assert report["supertags"][1] == {"from": "parse", "words": 300, "accuracy": 0}
    assert "dependencies" not in report


def test_conllu(ccgparse, tmp_path):
    rows = [("The", "the", "DT"), ("cities", "city", "NNS"), ("grew", "grow", "VBD"), (".", "wrong", "wrong")]
    lines = [f"{i}\t{word}\t{lemma}\t_\t{tag}" + "\t_" * 5 for i, (word, lemma, tag) in enumerate(rows, 1)]
    (tmp_path / "gold.conllu").write_text("\n".join(["# text = The cities grew.", *lines, ""] * 2))
    report = json.loads(ccgparse("evaluate", tmp_path / "gold.conllu", "--format", "json").out)
    assert [row["accuracy"] for row in report["words"]] == [75, 75, 75]
    assert report["sentence_breaks"][0]["f1"] == 100


@pytest.mark.parametrize(
    ("content", "message"), [(None, "cannot read"), ("\n", "no sentences"), ("Owls hunt", "line 1")]
)
def test_bad_gold_data_gets_one_line(ccgparse, tmp_path, content, message):
    if content:
        (tmp_path / "gold").write_text(content)
    (line,) = ccgparse("evaluate", tmp_path / "gold", status=1).err.splitlines()
    assert message in line


def test_relations_agree_with_the_models_own(ccgparse, tmp_path):
    text, grs = tmp_path / "text", tmp_path / "own.grs"
    text.write_text(SENTENCES + "\n")
    ccgparse("parse", text, "--input", "tokens", "--format", "grs", "--output", grs)
    report = json.loads(ccgparse("evaluate", grs, "--format", "json").out)
    assert [row["f1"] for row in report["grammatical_relations"]] == [100, 100, 100]
    assert "Grammatical relations by type" in ccgparse("evaluate", grs).out


def test_subjects_and_objects_against_conllu(ccgparse, tmp_path):
    rows = ["The 2 det", "farmer 3 nsubj", "feeds 0 root", "the 5 det", "geese 3 obj", ". 3 punct"]
    lines = ["{}\t{}\t_\t_\t_\t_\t{}\t{}\t_\t_".format(i, *row.split()) for i, row in enumerate(rows, 1)]
    (tmp_path / "gold.conllu").write_text("\n".join(lines))
    report = json.loads(ccgparse("evaluate", tmp_path / "gold.conllu", "--format", "json").out)
    assert {row["class"]: row["f1"] for row in report["arcs"]} == {
        "subjects": 100,
        "objects": 100,
        "all": 100,
    }
    assert "Subjects, objects and modifiers" in ccgparse("evaluate", tmp_path / "gold.conllu").out
