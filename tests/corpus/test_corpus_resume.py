import dataclasses
import fcntl
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ccgparse.base import hardware
from ccgparse.corpus import local
from ccgparse.corpus.progress import Progress
from ccgparse.corpus.writing import Receipt
from ccgparse.decoders.forests.model import load_parse_model, save_parse_model
from ccgparse.decoders.options import SearchOptions

pytestmark = pytest.mark.slow

SMALL = ("--shard-size", "4000")


def inodes(directory):
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in directory.glob("shards/*")}


def test_a_killed_job_redoes_only_unfinished_shards(corpus, options, documents):
    name = documents(900)
    unbroken = corpus(name, *SMALL, output="unbroken")
    command = [sys.executable, "-m", "ccgparse", "corpus", name, *SMALL, *options, "--output", "out"]
    with subprocess.Popen([*command, "--workers", "2"]) as job:
        while job.poll() is None and len(inodes(Path("out"))) < 3:
            time.sleep(0.005)
        job.kill()
    before = inodes(Path("out"))
    assert 3 <= len(before) < len(unbroken.manifest["shards"])
    assert not json.loads(Path("out/manifest.json").read_bytes())["complete"]
    resumed = corpus(name, *SMALL)
    assert resumed.files == unbroken.files and len(resumed.rejects) == 18
    assert before.items() < inodes(resumed.directory).items()


def test_a_stop_before_any_rename_loses_nothing(corpus, documents, monkeypatch):
    arguments = documents(12), "--shard-size", "2000", "--format", "deps"
    unbroken = corpus(*arguments, output="unbroken")
    replace = Path.replace
    for stop in range(100):
        renames = iter(range(stop))

        def interrupted(path, target, renames=renames):
            if next(renames, None) is None:
                raise KeyboardInterrupt
            return replace(path, target)

        with monkeypatch.context() as patched:
            patched.setattr(Path, "replace", interrupted)
            if corpus(*arguments, output=f"out{stop}").code == 0:
                break
        assert corpus(*arguments, output=f"out{stop}").files == unbroken.files
    assert 8 < stop < 99


def test_lost_cut_and_spoilt_shards_are_made_again(corpus, documents, monkeypatch):
    done = corpus(documents(60), *SMALL)
    whole = done.files
    first, second, third, fourth, *_ = sorted(done.directory.glob("shards/*"))
    first.unlink()
    os.truncate(second, 10)
    third.write_bytes(bytes(third.stat().st_size))
    fourth.write_bytes(fourth.read_bytes().replace(b"geese", b"goose", 1))
    assert corpus("docs.jsonl", *SMALL).files == whole
    monkeypatch.setattr(local, "open_engine", None)  # a finished job does not even start the parser
    assert corpus("docs.jsonl", *SMALL).files == whole


@pytest.mark.parametrize("format", [[], ["--format=parquet"]])
def test_a_full_disk_leaves_no_shard_that_looks_finished(corpus, documents, format):
    arguments = documents(100), "--shard-size", "20000", *format
    unbroken = corpus(*arguments, output="unbroken")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))
    try:
        failed = corpus(*arguments)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert failed.code == 1 and "shards/part-000000-000000" in failed.messages
    assert list(failed.files) == ["manifest.json"] and not failed.manifest["complete"]
    assert not list(failed.directory.glob(".work/*.partial"))
    assert corpus(*arguments).files == unbroken.files


def test_a_job_records_the_cpu_when_auto_finds_the_gpu_unusable(corpus, documents, monkeypatch, caplog):
    on_cpu = corpus(documents(20), *SMALL, output="cpu")
    monkeypatch.setattr(hardware, "_has_nvidia_driver", lambda: True)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    fallen_back = corpus("docs.jsonl", *SMALL, "--device", "auto")
    assert fallen_back.code == 0, fallen_back.messages
    assert caplog.text.count("tagging on the CPU") == 1
    assert fallen_back.manifest["settings"]["device"] == "cpu" and fallen_back.manifest["arithmetic"]
    assert fallen_back.files == on_cpu.files


def test_another_job_is_refused_with_the_reason(corpus, shipped_model):
    for name in "ab":
        Path(name).write_text("Owls hunt.")
    whole = corpus("a", "b").files

    def reason(*arguments):
        refused = corpus(*arguments)
        assert refused.code == 1 and refused.files == whole
        return refused.messages

    assert 'format was "json", and is now "auto"' in reason("a", "b", "--format", "auto")
    assert 'fields was null, and is now ["words"]' in reason("a", "b", "--fields", "words")
    assert "shard_size was" in reason("a", "b", *SMALL)
    assert "input b is not given" in reason("a")
    assert "another order" in reason("b", "a")
    shutil.copytree(shipped_model.path, "model")
    assert corpus("a", "b", "--model", "model").code == 0
    with open("model/vocabulary.json", "a") as file:
        file.write("\n")
    assert "begun with the model" in reason("a", "b", "--model", "model")
    found = os.stat("b")
    Path("b").write_text("Mice hunt.")
    os.utime("b", ns=(found.st_atime_ns, found.st_mtime_ns))
    assert "input b has changed" in reason("a", "b")
    Path("out/manifest.json").write_text('{"format_version": 99}')
    assert "format version 99" in corpus("a", "b").messages
    Path("out/manifest.json").write_text("[]")
    assert "damaged" in corpus("a", "b").messages


def test_a_job_depends_on_its_decoder_and_on_no_other_parse_model(
    corpus, parser, shipped_model, bare_model, ambiguous_sentences
):
    Path("a").write_text("\n".join(ambiguous_sentences))
    bare = "a", "--model", str(bare_model)
    refused = corpus(*bare, "--decoder", "combined")
    assert "needs a parse model" in refused.messages and not refused.directory.exists()
    assert corpus(*bare, output="usual").manifest["settings"]["decoder"] == "astar"

    model = load_parse_model(shipped_model.path, "combined")
    save_parse_model(model, bare_model)
    assert corpus(*bare, output="usual").code == 0
    done = corpus(*bare, "--decoder", "combined")
    wanted = parser.parse(sentences=ambiguous_sentences, decoder="combined")
    assert [r["dependencies"] for r in done.records] == [s.to_dict()["dependencies"] for s in wanted]
    assert 'decoder was "combined", and is now "cky"' in corpus(*bare, "--decoder", "cky").messages
    save_parse_model(dataclasses.replace(model, tagger_weight=model.tagger_weight / 2), bare_model)
    assert "begun with the model" in corpus(*bare, "--decoder", "combined").messages


def test_input_that_changes_during_the_job_is_noticed(corpus, monkeypatch):
    Path("a").write_text("Owls hunt.")
    monkeypatch.setattr(Progress, "add", lambda *_: Path("a").write_text("Owls hunt mice."))
    done = corpus("a")
    assert done.code == 1 and "changed while the job ran" in done.messages and not done.manifest["complete"]


def test_a_folder_in_use_is_left_alone(corpus):
    Path("a").write_text("Owls hunt.")
    Path("mine").mkdir()
    Path("mine/notes").touch()
    assert "choose a new or empty folder" in corpus("a", output="mine").messages
    assert os.listdir("mine") == ["notes"]
    corpus("a")
    with open("out/.work/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another job is writing" in corpus("a").messages


def test_every_search_option_is_recorded_and_comes_back_the_same(corpus):
    Path("a").write_text("Owls hunt.")
    arguments = "a", "--roots", "S[dcl],NP", "--beam", "0.5", "--fields", "words,root"
    settings = corpus(*arguments).manifest["settings"]
    assert settings.keys() >= {field.name for field in dataclasses.fields(SearchOptions)}
    assert (settings["roots"], settings["beam"]) == (["NP", "S[dcl]"], 0.5)
    assert corpus(*arguments).code == 0


def test_time_left_counts_only_this_runs_work(capsys, monkeypatch):
    monkeypatch.setattr(time, "monotonic", iter([0, 20]).__next__)
    progress = Progress(1000, [Receipt("a", 500, False, sentences=50)])
    progress.add(Receipt("b", 100, False, sentences=40))
    assert capsys.readouterr().err == "ccgparse: 60.0%, 2 shards, 90 sentences, 2 a second, 0:01:20 left\n"
