"""The product without what Windows lacks, and without PyTorch."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

pytestmark = pytest.mark.slow

# The standard library imports these itself on Linux, so it goes first.
LIKE_WINDOWS = """
import asyncio, os, select, signal, socket, subprocess, sys
sys.modules.update(dict.fromkeys(["fcntl", "termios", "resource", "uvloop", "torch"]))
del signal.SIGPIPE, os.sched_getaffinity, os.fork, socket.AF_UNIX
def refuse(*arguments):
    raise OSError("not a socket")
select.select = refuse
class Popen(subprocess.Popen):
    def __init__(self, *arguments, **options):
        assert "pass_fds" not in options
        super().__init__(*arguments, **options)
subprocess.Popen = Popen
"""


def run(code, *arguments, **options):
    command = [sys.executable, "-c", LIKE_WINDOWS + code, *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def command(*arguments, module="ccgparse.commands.main", **options):
    return run(f"from {module} import main; sys.exit(main())", *arguments, **options)


def test_the_library_the_client_and_the_command_work_in_process(parser, tmp_path):
    assert run("import ccgparse, ccgparse.client; print(ccgparse.Parser.load().parse('Go.')[0].words)").stdout
    (tmp_path / "large").write_text("Owls hunt the mice.\n\n" * 30_000)
    assert command("parse", str(tmp_path / "large"), "--fields", "status").stdout.count("parsed") == 30_000
    assert json.loads(command("parse", input="Owls hunt.").stdout)["words"] == ["Owls", "hunt", "."]


@pytest.mark.parametrize(
    ("arguments", "module", "message"),
    [
        (["parse", "--workers", "2"], "ccgparse.commands.main", "POSIX"),
        (["corpus", "in", "--output", "out"], "ccgparse.commands.main", "POSIX"),
        ([], "ccgserve.cli", "POSIX"),
        (["parse", "--device", "cuda"], "ccgparse.commands.main", "pip install torch"),
        (["train", "in", "--output", "out"], "ccgparse.commands.main", "pip install torch"),
    ],
)
def test_the_rest_says_what_it_needs_in_one_line(parser, tmp_path, arguments, module, message):
    (tmp_path / "in").write_text("Owls|NNS|N hunt|VBP|S[dcl]\\NP\n")
    done = command(*arguments, module=module, input="Go.", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1) and message in done.stderr


@pytest.mark.parametrize(
    ("platform", "machine", "absent"),
    [("win32", "AMD64", {"uvloop"}), ("darwin", "x86_64", {"torch"}), ("linux", "x86_64", set())],
)
def test_markers_leave_out_what_a_platform_has_no_build_of(platform, machine, absent):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    wanted = [Requirement(line) for line in project["dependencies"]]
    there = {"sys_platform": platform, "platform_machine": machine}
    kept = {one.name for one in wanted if not one.marker or one.marker.evaluate(there)}
    assert {one.name for one in wanted} - kept == absent
