"""The parse command's compressed files, constraints, and behaviour on a terminal."""

import bz2
import gzip
import json
import lzma
import os
import pty
import select
import sys
import termios

import pytest

from ccgparse.commands import _reading
from ccgparse.commands.main import main

TEXT = b"\xef\xbb\xbfOwls hunt mice.\r\nBats fly.\r\n"
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress}


@pytest.fixture
def parse(shipped_model, parser, tmp_path, capsys, monkeypatch):
    model = str(shipped_model.path.resolve())
    monkeypatch.chdir(tmp_path)
    (tmp_path / "plain").write_bytes(TEXT)
    return lambda *args: (main(["parse", "--model", model, "--device", "cpu", *args]), *capsys.readouterr())


@pytest.fixture
def terminal():
    """The user's end of a terminal, and the program's."""
    user, program = pty.openpty()
    termios.tcsetwinsize(program, (24, 80))
    with open(user, "r+b", buffering=0) as user_end, open(program, "w") as program_end:
        yield user_end, program_end


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_compressed_files(parse, tmp_path, suffix):
    name, data = f"text.{suffix}", COMPRESSORS[suffix](TEXT)
    (tmp_path / name).write_bytes(data)
    assert parse(name) == parse("plain")
    for damaged in (data[:-12], TEXT, data[:12] + b"\xff" * 30):
        (tmp_path / name).write_bytes(damaged)
        code, _, err = parse(name)
        assert (code, err.count("\n")) == (1, 1)
        assert f"cannot read {name}" in err


def test_constraints_run_on_through_several_files(parse, tmp_path):
    (tmp_path / "rules").write_bytes(b'\xef\xbb\xbf\r\nnull\r\n{"categories": {"1": "N/N"}}\r\n\r\n')
    code, out, _ = parse("plain", "plain", "--input", "lines", "--constraints", "rules")
    is_forced = [json.loads(line)["categories"][1] == "N/N" for line in out.splitlines()]
    assert (code, is_forced) == (0, [False, False, True, False])


@pytest.mark.parametrize(
    ("rules", "arguments", "message"),
    [
        ('\n{"spans": [[0, 9]]}\n', [], "rules, line 2: spans: [0, 9] goes beyond"),
        ("\n{\n", [], "rules, line 2: not JSON"),
        ("\n", [], "rules: it ends after 1 entries"),
        ("\n\n", ["--input", "text"], "needs --input lines or tokens"),
        ("\n\n", ["--output", "rules"], "also an input"),
        ("\n\n", ["--nbest", "51"], "nbest must be"),
        ("\n\n", ["--roots", "NP,PP/PP"], "PP/PP is not one of"),
        ("\n\n", ["--beam", "nan"], "beam must be"),
    ],
)
def test_bad_search_options_get_one_line(parse, tmp_path, rules, arguments, message):
    (tmp_path / "rules").write_text(rules)
    code, out, err = parse("plain", "--input", "lines", "--constraints", "rules", *arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err


def test_a_terminal_gets_a_hint(parse, terminal, monkeypatch):
    user, program = terminal
    monkeypatch.setattr(sys, "stdin", program)
    user.write(b"Owls hunt.\n\x04")
    code, out, err = parse("--input", "lines")
    assert (code, json.loads(out)["words"]) == (0, ["Owls", "hunt", "."])
    assert "Ctrl-D" in err


def test_the_bar_is_drawn_only_on_a_terminal_that_shows_no_results(parse, terminal, monkeypatch):
    user, program = terminal
    monkeypatch.setattr(_reading, "_BAR_DELAY_SECONDS", 0)
    expected = parse("plain")
    assert expected[2] == ""

    def shown(*arguments):
        assert parse("plain", *arguments)[1] == ("" if "--output" in arguments else expected[1])
        print("END", file=program, flush=True)
        seen = b""
        while b"END" not in seen and select.select([user], [], [], 60)[0]:
            seen += user.read(1 << 16)
        return seen

    monkeypatch.setattr(sys, "stderr", program)
    assert b"%|" in shown()
    assert b"%|" not in shown("--quiet")
    assert b"%|" not in shown("--output", os.ttyname(program.fileno()))


@pytest.mark.parametrize("command", [[], ["parse"]])
def test_help_has_examples(command, capsys):
    with pytest.raises(SystemExit):
        main([*command, "--help"])
    assert "examples:\n  echo" in capsys.readouterr().out
