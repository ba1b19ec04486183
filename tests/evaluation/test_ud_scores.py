import json
import subprocess
import sys
from pathlib import Path

import pytest

from ccgparse.commands.main import main
from ccgparse.evaluation.ud_scores import score_ud
from ccgparse.treebank.conllu import ConlluWord, read_conllu

# With a range, an empty node, subtypes, and choices that no model makes.
GOLD = """
1 Owls _ NOUN _ _ 2 nsubj:odd 2:nsubj|5:nsubj _
2 hunt _ VERB _ _ 0 root 0:root _
3 mice _ PROPN _ _ 2 obl 2:obl _
4 and _ CCONJ _ _ 5 cc 5:cc _
5 sleep _ VERB _ _ 2 conj 2:conj _
6 . _ PUNCT _ _ 5 punct 5:punct _

1 Ada _ PROPN _ _ 4 nsubj 4:nsubj _
2-3 didn't _ _ _ _ _ _ _ _
2 did _ AUX _ _ 4 aux 4:aux _
3 n't _ PART _ _ 4 advmod 4:advmod _
4 sell _ VERB _ _ 0 root 0:root _
5 geese _ NOUN _ _ 4 obj 4:obj _
6 nor _ CCONJ _ _ 7 cc 7.1:cc _
7 Bo _ PROPN _ _ 4 conj 7.1:nsubj _
7.1 sell _ VERB _ _ _ _ 4:conj:nor _
8 ducks _ NOUN _ _ 7 orphan 7.1:obj _

"""


@pytest.mark.slow
def test_evaluate_agrees_with_udeval(shipped_model, tmp_path, capfd):
    gold, tokens, found = tmp_path / "gold.conllu", tmp_path / "tokens", tmp_path / "found.conllu"
    gold.write_text(GOLD.lstrip().replace(" ", "\t"))
    tokens.write_text("".join(" ".join(word.form for word in one.words) + "\n" for one in read_conllu(gold)))
    model = ["--model", str(shipped_model.path)]
    parse = ["parse", str(tokens), "--input", "tokens", "--format", "ud", "--workers", "0"]
    assert main([*parse, "--output", str(found), *model]) == 0
    command = [Path(sys.executable).with_name("udeval"), "--verbose", gold, found]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    expected = {name.strip(): figures[:3] for name, *figures in (line.split("|") for line in lines)}
    capfd.readouterr()
    assert main(["evaluate", str(gold), "--format", "json", *model]) == 0
    rows = json.loads(capfd.readouterr().out)["ud"]
    assert [row["measure"] for row in rows] == ["UPOS", "UAS", "LAS", "ELAS"]
    for row in rows:
        assert [row["precision"], row["recall"], row["f1"]] == [*map(float, expected[row["measure"]])]
        assert 0 < row["f1"] < 100


def test_words_with_no_gold_value_are_left_out():
    found = [ConlluWord("1", "Go", upos="VERB", head=0, relation="root", enhanced="0:root")] * 2
    gold = [ConlluWord("1", "Go", head=0, relation="dep"), ConlluWord("1", "Go")]
    assert [(row["measure"], row["predicted"], row["f1"]) for row in score_ud(gold, found)["ud"]] == [
        ("UAS", 1, 100),
        ("LAS", 1, 0),
    ]


def test_a_model_with_no_scorer_gets_its_other_scores(tmp_path, capfd, caplog):
    (gold := tmp_path / "gold.conllu").write_text(GOLD.replace(" ", "\t"))
    old = Path(__file__).parents[1] / "compatibility" / "0.2.0" / "model"
    assert main(["evaluate", str(gold), "--format", "json", "--model", str(old)]) == 0
    report = json.loads(capfd.readouterr().out)
    assert "LAS is not scored" in caplog.text and "ud" not in report and "arcs" in report
