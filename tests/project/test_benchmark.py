import json
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.load import percentiles, request_bodies


def test_requests_cover_the_corpus_at_one_size():
    bodies = [json.loads(body)["sentences"] for body in request_bodies(list("abcde"), 2)]
    assert bodies == [["a", "b"], ["c", "d"], ["e", "a"]]


def test_percentiles():
    assert percentiles([i / 1000 for i in range(101)]) == pytest.approx(
        {"p50_ms": 50, "p90_ms": 90, "p99_ms": 99}
    )
    assert percentiles([]) == {}


@pytest.mark.slow
def test_a_trial_run_writes_figures_and_plots(shipped_model, parser, varied_sentences, tmp_path):
    (tmp_path / "corpus.txt").write_text("\n".join(varied_sentences[:10]))
    command = [sys.executable, "-m", "benchmarks", tmp_path / "corpus.txt", "--model", shipped_model.path]
    command += ["--scale", "0.002", "--output", tmp_path, "--sections", "http", "stages", "tagger"]
    command += ["gpu", "gpu-host", "kernels"]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    report = json.loads((tmp_path / "results.json").read_text())
    assert report["machine"]["versions"]["numba"] and report["corpus"]["sentences"] == 10
    assert report["sections"]["http"]["replies"].keys() == {"200"}
    assert report["sections"]["tagger"]["same_best_tag"] > 0.98
    assert report["sections"]["kernels"]["portable"] > 0
    assert report["sections"]["gpu"]["same_category"] > 0.98
    host = report["sections"]["gpu-host"]
    assert all(costs.keys() > {"front_us", "tagger_us", "worker_us"} for costs in (host, host["gzip"]))
    narrow, *_, wide = host["full_batch"].values()
    assert 0 < narrow["bytes"] < wide["bytes"] and narrow["sorted_slots"] < wide["sorted_slots"]
    assert {path.name for path in tmp_path.glob("*.png")} == {"throughput.png", "stages.png"}
