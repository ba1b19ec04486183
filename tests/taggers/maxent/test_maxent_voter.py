import shutil
import sys

import pytest

from ccgparse.commands.main import main
from ccgparse.model.folder import ModelFolder
from ccgparse.training.tritraining.maxent_voter import MaxentVoter
from ccgparse.training.tritraining.voters import ModelVoter
from ccgparse.treebank.corpus import read_corpus
from tests.training.toy_language import TRANSITIVE, best_categories, toy_sentences

pytestmark = pytest.mark.slow

ON_NOUN, ON_VERB = r"(NP\NP)/NP", r"((S\NP)\(S\NP))/NP"


def leaf(word, pos, category):
    return f"(<L {category} {pos} {pos} {word} {category}>)"


def node(category, head, left, right):
    return f"(<T {category} {head} 2> {left} {right} )"


def sentence(verb, on_verb):
    """Only the verb, which is outside the tagger's window, tells where "with" attaches."""
    they, nets, mice = (leaf(word, "NN", "NP") for word in ("they", "nets", "mice"))
    verb = leaf(verb, "VB", TRANSITIVE)
    for adjective in ("grey", "small"):
        mice = node("NP", 1, leaf(adjective, "JJ", "NP/NP"), mice)
    if on_verb:
        phrase = node(r"(S\NP)\(S\NP)", 0, leaf("with", "IN", ON_VERB), nets)
        rest = node(r"S[dcl]\NP", 0, node(r"S[dcl]\NP", 0, verb, mice), phrase)
    else:
        phrase = node(r"NP\NP", 0, leaf("with", "IN", ON_NOUN), nets)
        rest = node(r"S[dcl]\NP", 0, verb, node("NP", 0, mice, phrase))
    return f"ID=1\n{node('S[dcl]', 1, they, rest)}\n"


def attachments(voter, *verbs):
    ballot = voter.vote([("they", verb, "small", "grey", "mice", "with", "nets") for verb in verbs])
    return [vote.categories[5] for vote in ballot.votes]


def test_the_parse_model_sees_what_the_tagger_cannot(tmp_path):
    path, lines = tmp_path / "gold.auto", []
    path.write_text(sentence("catch", True) * 40 + sentence("like", False) * 60 + sentence("see", True) * 10)
    everything = read_corpus([path])
    gold = everything._replace(sentences=[s for s in everything.sentences if "see" not in s.words])
    voter = MaxentVoter(gold, [path], tmp_path, lines.append)
    assert attachments(voter, "catch", "like") == [ON_VERB, ON_NOUN]
    assert any("of 100 sentences" in line for line in lines)

    again = MaxentVoter(gold, [path], tmp_path, pytest.fail)
    from_folder = ModelVoter(folder := ModelFolder.open(tmp_path / voter.key))
    assert attachments(again, "catch") == attachments(from_folder, "catch") == [ON_VERB]
    assert MaxentVoter(everything, [path], tmp_path, pytest.fail).key != voter.key

    shutil.rmtree(folder.path / "parse-models")
    assert attachments(ModelVoter(folder), "catch", "like") == [ON_NOUN, ON_NOUN]
    assert ModelVoter(folder).key != from_folder.key


def test_tritraining_needs_no_spacy(toy_folder, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "spacy", None)
    monkeypatch.chdir(tmp_path)
    lines = (" ".join(map("|".join, zip(*s[:3], strict=True))) for s in toy_sentences(300, seed=1))
    (tmp_path / "gold").write_text("\n".join(lines))
    (tmp_path / "raw").write_text("\n".join(" ".join(s.words) for s in toy_sentences(100, seed=7)))
    options = ["-o", "out", "--state-size", "16", "--epochs", "6", "--batch-words", "60", "--threads", "1"]
    assert (
        main(["tritrain", "raw", "--gold", "gold", "--parsers", "maxent", str(toy_folder.path), *options])
        == 0
    )
    report = capsys.readouterr().err
    assert "so supertag scores decide" in report
    assert "100.0% of the agreed supertags are right" in report
    assert best_categories(ModelFolder.open(tmp_path / "out"), "owls hunt mice") == ["N", TRANSITIVE, "N"]
