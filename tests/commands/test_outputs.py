"""No command destroys a file that it was not asked to replace."""

import gzip
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from ccgparse.base.files import read_lines
from ccgparse.commands.main import main

OLD = Path(__file__).parents[1] / "compatibility" / "0.1.0"
TREE = b"(S (NP (NNS Owls)) (VP (VBP hunt)))\n"
INPUTS = {"parse": b"Owls hunt.\n\n", "convert": TREE}


def contents():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(params=INPUTS)
def command(request):
    """The start of a command that writes one file. `in` holds good input for it."""
    Path("in").write_bytes(INPUTS[request.param])
    return ["convert"] if request.param == "convert" else ["parse", "--model", str(OLD / "model")]


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_no_output_under_another_name(command, link, capsys):
    link("in", "out")
    before = contents()
    assert main([*command, "in", "--output", "out"]) == 1
    assert "also an input" in capsys.readouterr().err and contents() == before


@pytest.mark.parametrize("name", ["out", "out.gz", "out.zst"])
def test_a_file_with_the_name_for_partial_results_is_left_alone(command, name):
    shutil.copy("in", f"{name}.partial")
    Path(name).write_text("old")
    assert main([*command, f"{name}.partial", "--output", name]) == 0
    assert "Owls" in "".join(read_lines(Path(name)))
    assert contents().keys() == {"in", name, f"{name}.partial"}
    assert Path(f"{name}.partial").read_bytes() == Path("in").read_bytes()


def test_a_failure_half_way_keeps_the_old_file_and_every_result(command, capsys):
    Path("cut.gz").write_bytes(gzip.compress(TREE)[:12])
    Path("out").write_text("old")
    for partial in "out.partial", "out.2.partial":
        assert main([*command, "in", "cut.gz", "--output", "out"]) == 1
        assert partial in capsys.readouterr().err and "Owls" in Path(partial).read_text()
    before = contents()
    for name in "out", "new":
        assert main([*command, "cut.gz", "--output", name]) == 1
    assert contents() == before and before["out"] == b"old"


def test_a_link_is_followed_and_the_mode_is_kept(command):
    Path("private").write_text("old")
    os.chmod("private", 0o600)
    os.symlink("private", "out")
    assert main([*command, "in", "--output", "out"]) == 0
    assert "Owls" in Path("private").read_text() and os.stat("private").st_mode & 0o777 == 0o600


def test_a_pipe_and_an_open_descriptor_are_written_to_and_not_replaced(command):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        assert main([*command, "in", "--output", "pipe"]) == 0
        results = pipe.read()
    Path("log").write_text("old\n")
    with open("log", "a") as log:
        assert main([*command, "in", "--output", f"/dev/fd/{log.fileno()}"]) == 0
    assert "Owls" in results and Path("log").read_text() == "old\n" + results


@pytest.mark.slow
@pytest.mark.parametrize(("to", "options", "code"), [("log", ["--output", "/dev/stdout"], 0), ("in", [], 1)])
def test_a_file_that_the_shell_adds_to_keeps_what_it_held(to, options, code):
    for name in "in", "log":
        Path(name).write_bytes(TREE)
    with open(to, "a") as out:
        done = subprocess.run([sys.executable, "-m", "ccgparse", "convert", "in", *options], stdout=out)
    held = Path(to).read_bytes()
    assert (done.returncode, held.startswith(TREE), b"<L" in held) == (code, True, not code)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("convert bad.mrg --output old", "no tree could be converted"),
        ("convert good.mrg --output old --dropped old", "another output"),
        ("convert good.mrg --output new --dropped new", "another output"),
        ("convert good.mrg --output old --dropped good.mrg", "also an input"),
        ("parse old --model model --output model/vocabulary.json", "also an input"),
        ("train train.auto --output mine", "mine holds vocabulary.json"),
        ("train train.auto --output mine --overwrite", "mine holds vocabulary.json"),
        ("train train.auto --output mine --tagger maxent", "mine holds vocabulary.json"),
        ("train train.auto --output old", "is a file"),
        ("train train.auto --output new --checkpoint train.auto --overwrite", "also an input"),
        ("train-parser train.auto --model model --output mine", "mine holds vocabulary.json"),
        ("tritrain old --gold train.auto --output mine", "mine holds vocabulary.json"),
        ("tritrain old --gold train.auto --output new --work new/work", "outside the model folder"),
        ("corpus old --model model --output mine", "mine holds vocabulary.json"),
        pytest.param("experiment train.auto --output mine", "mine holds vocabulary", marks=pytest.mark.slow),
    ],
)
def test_a_refused_command_changes_nothing(arguments, message, capsys):
    shutil.copytree(OLD / "model", "model")
    shutil.copy(OLD / "train.auto", ".")
    os.mkdir("mine")
    files = {"mine/vocabulary.json": b"{}", "old": b"old", "bad.mrg": b"(S", "good.mrg": TREE}
    for name, data in files.items():
        Path(name).write_bytes(data)
    before = contents()
    assert main(arguments.split()) == 1
    assert message in capsys.readouterr().err and contents() == before
