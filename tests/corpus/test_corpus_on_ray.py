"""Ray runs in other processes, on loopback. It is slow to start, so each test checks several things."""

import os
import pickle
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from benchmarks.corpus_cluster import RAY_ENVIRONMENT, TwoNodes
from ccgparse.base import hardware
from ccgparse.corpus import ray_start
from ccgparse.corpus.ray_stages import COLUMN, ModelReference, TaggingParser, row

pytestmark = pytest.mark.slow

SMALL = ("--shard-size", "12000")
# The stages of a cluster with GPUs, with the CUDA tagger on CPU tensors.
WITH_TAGGERS = """
import dataclasses, sys
from ccgparse.commands.main import main
from ccgparse.corpus.ray_runner import RayRunner
planned = RayRunner.for_cluster
RayRunner.for_cluster = lambda *given: dataclasses.replace(planned(*given), taggers=1, tagger_device="cpu")
sys.exit(main())
"""
# Ray is told of a GPU that PyTorch cannot open.
WITH_A_BAD_GPU = """
import sys
from ccgparse.commands.main import main
from ccgparse.corpus import ray_start
ray_start._count_gpus = lambda device: 1
sys.exit(main())
"""


def test_a_cluster_of_its_own_with_taggers_resumes_a_local_job(corpus, options, documents):
    Path("empty.txt").touch()
    arguments = [
        documents(200),
        "empty.txt",
        *SMALL,
        "--format=parquet",
        "--fields=words,offsets,pos,categories",
    ]
    arguments += ["--decoder=combined"]
    corpus(*arguments, output="local")
    shutil.copytree("local", "out")
    kept, *others = sorted(Path("out").glob("shards/*"))
    inode = kept.stat().st_ino
    for path in others:
        path.unlink()
    command = [sys.executable, "-c", WITH_TAGGERS, "corpus", *arguments, *options, "--output", "out"]
    # Ray's sockets need a shorter path than pytest's.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        environment = os.environ | RAY_ENVIRONMENT | {"RAY_TMPDIR": scratch}
        subprocess.run([*command, "--workers", "1", "--ray"], env=environment, check=True)
    assert kept.stat().st_ino == inode
    found, expected = (pq.read_table(f"{name}/shards") for name in ("out", "local"))
    tags = ["pos", "categories"]
    assert found.drop_columns(tags) == expected.drop_columns(tags)
    for column in tags:  # the two taggers round differently
        pairs = zip(pc.list_flatten(found[column]), pc.list_flatten(expected[column]), strict=True)
        assert statistics.mean(ours == theirs for ours, theirs in pairs) > 0.9


def test_auto_tags_on_the_cpu_when_the_gpu_is_unusable(corpus, options, outcome, documents):
    local = corpus(text := documents(20), output="local")
    command = [sys.executable, "-c", WITH_A_BAD_GPU, "corpus", text, *options, "--output", "out"]
    command += ["--workers", "1", "--device", "auto", "--ray"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        environment = os.environ | RAY_ENVIRONMENT | {"RAY_TMPDIR": scratch, "CUDA_VISIBLE_DEVICES": "99"}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0 and "tagging on the CPU" in done.stderr, done.stderr
    assert outcome("out").files == local.files
    assert outcome("out").manifest["settings"]["device"] == "cpu"


def test_auto_counts_no_gpu_where_there_is_a_driver_but_no_pytorch(monkeypatch, caplog):
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    monkeypatch.setitem(sys.modules, "torch", None)
    assert ray_start._count_gpus("auto") == 0
    assert "tagging on the CPU" in caplog.text


def test_two_unlike_nodes_with_one_killed_give_the_local_records(
    corpus, options, outcome, documents, monkeypatch
):
    arguments = [documents(1500), *SMALL]
    monkeypatch.setenv("CCGPARSE_BITS", "16")
    local = corpus(*arguments, output="local")
    monkeypatch.delenv("CCGPARSE_BITS")
    shards = len(local.manifest["shards"])
    command = [sys.executable, "-m", "ccgparse", "corpus", *arguments, *options, "--output", "out"]
    with TwoNodes(cores=2, second_bits="16") as nodes:
        finished_at_kill = nodes.run_with_kill(command, Path("out"), shards)
    assert 0 < finished_at_kill < shards
    assert outcome("out").files == local.files


@pytest.mark.parametrize(("path", "message"), [(None, "another model"), (Path("absent"), "no model folder")])
def test_a_node_without_the_jobs_model_says_so(path, message):
    (answer,) = TaggingParser(None, ModelReference(path, "another digest"))(row(None))[COLUMN]
    assert message in str(pickle.loads(answer))
