"""What `train` does with CoNLL-U, and with a base's UD scorer."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from ccgparse.commands.main import main
from ccgparse.model.folder import UD_FILE, ModelFolder
from ccgparse.model.scores import VECTORS
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.text.batch import from_tokens
from ccgparse.training import trainer
from ccgparse.training.ud_stage import pos_lessons
from ccgparse.treebank.conllu import read_conllu
from ccgparse.ud.scorer import UdScorer
from tests.training.toy_language import QUICK, SENTENCES, toy_sentences, train

TINY = [
    "--state-size",
    "16",
    "--epochs",
    "3",
    "--batch-words",
    "60",
    "--learning-rate",
    "0.02",
    "--threads",
    "1",
]


def write_conllu(path, *, xpos=lambda tag: tag, object_relation="obj", has_trees=True):
    lines = []
    for words, tags, *_ in toy_sentences(300, seed=1):
        verb = tags.index("VBP") + 1
        for i, (word, tag) in enumerate(zip(words, tags, strict=True), 1):
            upos, head, relation = {
                "DT": ("DET", i + 1, "det"),
                "VBP": ("VERB", 0, "root"),
                "NNS": ("NOUN", verb, "nsubj" if i < verb else object_relation),
            }[tag]
            tree = f"{head}\t{relation}" if has_trees else "_\t_"
            lines.append(f"{i}\t{word}\t_\t{upos}\t{xpos(tag)}\t_\t{tree}\t_\t_")
        lines.append("")
    path.write_bytes(("\ufeff" + "\r\n".join(lines)).encode())
    return str(path)


def write_stagged(path):
    path.write_text("".join(" ".join(map("|".join, zip(*s[:3], strict=True))) + "\n" for s in SENTENCES))
    return str(path)


def las(model, gold, capsys):
    capsys.readouterr()
    assert main(["evaluate", gold, "--model", str(model), "--format", "json"]) == 0
    return {row["measure"]: row["f1"] for row in json.loads(capsys.readouterr().out)["ud"]}["LAS"]


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write_conllu(tmp_path_factory.mktemp("gold") / "toy.conllu")


@pytest.fixture(scope="module")
def base(gold, tmp_path_factory):
    """Only the CoNLL-U has POS tags."""
    untagged = [sentence._replace(pos=(None,) * len(sentence.words)) for sentence in SENTENCES]
    return train(tmp_path_factory.mktemp("ud") / "base", untagged, ud=list(read_conllu(Path(gold))))


@pytest.mark.slow
def test_conllu_teaches_pos_tags_and_a_scorer(base, gold, capsys):
    tags = CpuTagger(base).tag(from_tokens([["the", "owls", "hunt"]]), labels=["pos"]).pos
    assert [base.pos_tags[tag] for tag in tags] == ["DT", "NNS", "VBP"]
    assert las(base.path, gold, capsys) == 100


@pytest.mark.slow
@pytest.mark.parametrize(("xpos", "learners"), [(str, {"pos"}), (lambda tag: "_", set())])
def test_conllu_alone_changes_nothing_that_categories_depend_on(base, tmp_path, capsys, xpos, learners):
    data = write_conllu(tmp_path / "new.CoNLLU", xpos=xpos, object_relation="obl:prey")
    arguments = ["train", data, "--base", str(base.path), "-o", str(tmp_path / "tuned"), "--epochs", "2"]
    assert main([*arguments, "--ud-epochs", "40"]) == 0
    before, after = base.read_weights(), ModelFolder.open(tmp_path / "tuned").read_weights()
    changed = {name for name in before if not np.allclose(before[name], after[name], rtol=1e-6, atol=0)}
    assert {name.partition(".")[0] for name in changed} == learners
    assert las(tmp_path / "tuned", data, capsys) == 100


@pytest.mark.slow
def test_the_bases_scorer_is_fitted_to_the_new_states(base, gold, tmp_path, capsys):
    tuned = train(tmp_path / "tuned", base=base, network=None, settings=replace(QUICK, seed=1))
    assert las(tuned.path, gold, capsys) == 100
    unfitted = ModelFolder.open(shutil.copytree(tuned.path, tmp_path / "unfitted"))
    UdScorer.open(base).write(unfitted)
    batch = from_tokens([sentence.words for sentence in toy_sentences(50, seed=2)])
    wanted, fitted, drifted = (
        CpuTagger(folder).tag(batch, labels=[VECTORS]).labels[VECTORS] for folder in (base, tuned, unfitted)
    )
    assert np.abs(fitted - wanted).mean() < np.abs(drifted - wanted).mean() / 2


@pytest.mark.slow
def test_a_run_that_stops_before_the_scorer_has_none_until_it_resumes(base, tmp_path):
    output = shutil.copytree(base.path, tmp_path / "tuned")
    with (
        mock.patch.object(trainer, "write_scorer", side_effect=KeyboardInterrupt),
        pytest.raises(KeyboardInterrupt),
    ):
        train(output, base=base, network=None, overwrite=True)
    assert not (output / UD_FILE).exists()
    assert (
        UdScorer.open(train(output, base=base, network=None, resume=True)).labels
        == UdScorer.open(base).labels
    )


@pytest.mark.slow
@pytest.mark.parametrize("options", [TINY, ["--tagger", "maxent", "--epochs", "1"]])
def test_a_new_tagger_takes_the_old_ones_scorer_away(base, tmp_path, options):
    output = shutil.copytree(base.path, tmp_path / "model")
    assert main(["train", write_stagged(tmp_path / "toy"), "-o", str(output), "--overwrite", *options]) == 0
    assert not (output / UD_FILE).exists()


def test_tags_of_another_scheme_are_not_taught(gold, tmp_path):
    other = write_conllu(tmp_path / "other.conllu", xpos=lambda tag: {"DT": "DT"}.get(tag, "PL-NOM"))
    assert pos_lessons(list(read_conllu(Path(other)))).pos.names == []
    assert sorted(pos_lessons(list(read_conllu(Path(gold)))).pos.names) == ["DT", "NNS", "VBP"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train toy.conllu", "give --base"),
        ("train bare.conllu --base", "neither heads"),
        ("train toy toy.conllu --tagger maxent", "only the LSTM"),
        ("train toy --dev toy.conllu", "--dev needs categories"),
        ("train toy toy.conllu --ud-epochs 0", "at least 1"),
        ("train toy --base damaged", "cannot be read"),
        ("tritrain toy --gold toy.conllu --base", "no sentences with categories"),
    ],
)
def test_refusals_come_before_any_training(shipped_model, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    write_stagged(tmp_path / "toy")
    write_conllu(tmp_path / "toy.conllu")
    write_conllu(tmp_path / "bare.conllu", xpos=lambda tag: "_", has_trees=False)
    (tmp_path / "damaged").mkdir()
    for name in ("model.json", "vocabulary.json", "weights.safetensors"):
        (tmp_path / "damaged" / name).symlink_to(shipped_model.path / name)
    (tmp_path / "damaged" / UD_FILE).write_bytes(b"cut short")
    assert main([*arguments.split(), "-o", "model"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not list(tmp_path.glob("model*"))
