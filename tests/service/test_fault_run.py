import json

import pytest

from benchmarks import faults
from benchmarks.faults_clients import faults_in


def sentences(*words, score=-1.0, root="S"):
    return [{"words": [word], "score": score, "root": root} for word in words]


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (sentences("a", "b", score=-1.0001), {}),
        (sentences("a"), {"lost": 1}),
        (sentences("a", "b", "b"), {"repeated": 1}),
        (sentences("b", "a"), {"reordered": 2}),
        (sentences("a", "b", root="NP"), {"different": 2}),
        (sentences("a", "b", score=-1.1), {"different": 2}),
    ],
)
def test_the_run_tells_each_kind_of_wrong_answer(found, expected):
    assert +faults_in(found, sentences("a", "b")) == expected


@pytest.mark.slow
@pytest.mark.parametrize("path", ["--device=cpu", "--replay"])
def test_a_short_run_loses_nothing(shipped_model, parser, varied_sentences, tmp_path, path):
    (corpus := tmp_path / "corpus.txt").write_text("\n".join(varied_sentences))
    options = "--seconds 4 --peak-seconds 1 --kill-seconds 2 --size 50 --max-queued-words 4000 --workers 2"
    options += f" --neighbour-seconds 0.3 {path}"
    output = tmp_path / "faults.json"
    faults.main([str(corpus), *options.split(), "--model", str(shipped_model.path), "--output", str(output)])
    result = json.loads(output.read_text())
    assert result["checks"]["overloaded_with_workers_killed"]
    assert result["checks"]["every_answer_once_in_order_and_equal"]
    assert result["checks"]["lone_sentence_never_refused"]
    assert result["sentences"]["streamed"] > 0
