"""Runs the examples in the README and the docs. docs/compatibility.md gives the convention."""

import gzip
import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import pytest

from benchmarks.server import Server
from ccgparse.commands.main import _argument_parser

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```(python|sh)( no-run)?\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = {
    str(page.relative_to(ROOT)): blocks
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    if (blocks := BLOCK.findall(page.read_text("utf-8")))
}
ADDRESS = re.compile(r"(http://)?(localhost|127\.0\.0\.1):8000")
STARTS_SERVER = re.compile(r"^(ccgserve|\./run|\./test)\b.*", re.MULTILINE)
OFFLINE = re.compile(r"echo|printf|ccgparse parse|curl .*(localhost|127\.0\.0\.1):8000")
PRELUDE = f"""set -eo pipefail
ccgparse() {{ {shlex.quote(sys.executable)} -m ccgparse "$@"; }}
curl() {{ command curl --fail "$@"; }}
"""
TEXT = b"Owls hunt mice.\nWhich mice do they hunt?\n"
FILES = {
    "news.txt": TEXT,
    "news.txt.gz": gzip.compress(TEXT),
    "story.txt": TEXT,
    "documents.jsonl": b'{"id": 1, "text": "Owls hunt mice."}\n',
}


def commands_of(script):
    """Each simple command's words, without its redirections."""
    for line in script.replace("\\\n", " ").splitlines():
        words = shlex.shlex(line, posix=True, punctuation_chars=True)
        words.whitespace_split = True
        for is_operator, run in groupby(words, lambda word: word in ("|", "&&", "&", ";")):
            if not is_operator:
                yield list(next(groupby(run, lambda word: word in (">", ">>", "<")))[1])


def runnable(page):
    return [(language, code) for language, is_marked, code in PAGES[page] if not is_marked]


@pytest.fixture(scope="module")
def url(parser):
    with Server("--device", "cpu", "--workers", "1") as server:
        yield server.url


@pytest.mark.parametrize("page", PAGES)
def test_every_example_is_well_formed(page):
    for language, _, code in PAGES[page]:
        if language == "python":
            compile(code, page, "exec")
            continue
        subprocess.run(["bash", "-n"], input=code, text=True, check=True)
        for program, *arguments in commands_of(code):
            if program == "ccgparse":
                _argument_parser(arguments[0]).parse_args(arguments)


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)))
def test_the_examples_run(page, url, tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    python = "\n".join(code for language, code in runnable(page) if language == "python")
    shell = STARTS_SERVER.sub("", "".join(code for language, code in runnable(page) if language == "sh"))
    advice = "cannot run offline: mark its block no-run"
    for command in map(" ".join, commands_of(shell)):
        assert OFFLINE.match(command), f"{command} {advice}"
    assert "://" not in ADDRESS.sub("", python + shell), f"an example with another address {advice}"
    for extra in ("lambeq", "spacy"):
        if re.search(rf"^(from|import) {extra}\b", python, re.MULTILINE) and not find_spec(extra):
            pytest.skip(f"needs {extra}")
    for program, script in (("bash", PRELUDE + shell), (sys.executable, python)):
        done = subprocess.run(
            [program, "-c", ADDRESS.sub(url, script)],
            cwd=tmp_path,
            env={**os.environ, "no_proxy": "127.0.0.1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
