import json
import subprocess
import sys
from subprocess import PIPE

import pytest

from ccgparse.commands.main import main


@pytest.fixture
def command(shipped_model, parser):
    return [sys.executable, "-m", "ccgparse", "parse", "--model", str(shipped_model.path), "--device", "cpu"]


@pytest.fixture
def parse(command, tmp_path, capsys, monkeypatch):
    """Run the command in this process on a file of the given bytes."""
    monkeypatch.chdir(tmp_path)

    def parse(data, *arguments):
        (tmp_path / "input.txt").write_bytes(data)
        return main([*command[3:], "input.txt", *arguments]), *capsys.readouterr()

    return parse


def results(output):
    return [json.loads(line) for line in output.split("\n")[:-1]]


def test_lines_give_one_result_each(parse):
    code, out, err = parse("\ufeffOwls hunt.\r\n\r\nMice\u2028run. Cats don't.".encode(), "--input", "lines")
    words = [["Owls", "hunt", "."], [], ["Mice", "run", ".", "Cats", "do", "n't", "."]]
    assert (code, err, [result["words"] for result in results(out)]) == (0, "", words)
    assert results(out)[1]["status"] == "empty"


def test_tokens_are_split_at_white_space_and_nowhere_else(parse):
    _, out, _ = parse(b"Cats  don't\thunt. (x)\r\n", "--input", "tokens", "--fields", "words,offsets")
    assert results(out) == [{"words": ["Cats", "don't", "hunt.", "(x)"], "offsets": None}]


def test_several_files_go_to_one_output(parse, parser, tmp_path):
    assert parse(b"Owls hunt. Mice run.", "input.txt", "--format", "auto", "--output", "out") == (0, "", "")
    assert (tmp_path / "out").read_text() == parser.render("Owls hunt. Mice run. " * 2, format="auto")


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (b"a", ["--model", "nowhere"], "no model folder at nowhere"),
        (b"a", ["missing.txt"], "missing.txt: No such file"),
        (b"a", ["."], ".: Is a directory"),
        (b"a", ["--output", "input.txt"], "also an input"),
        (b"a", ["--device", "gpu"], "unknown device"),
        (b"a", ["--workers", "-1"], "negative"),
        (b"a", ["--type", "csv", "--id-field", "key", "--format", "auto"], "no place for --id-field"),
        (b"a", ["--fields", "colour"], "unknown field"),
        ("Owls".encode("utf-16"), [], "input.txt, line 1: the line is not UTF-8"),
    ],
)
def test_mistakes_get_one_line(parse, tmp_path, data, arguments, message):
    code, out, err = parse(data, *arguments)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert (tmp_path / "input.txt").read_bytes() == data


def test_workers_answer_what_came_before_a_bad_byte(parse):
    code, out, err = parse(b"Owls hunt.\n" * 5 + b"\xff\n", "--input", "lines", "--workers", "1")
    assert (code, len(results(out))) == (1, 5)
    assert "line 6" in err


def test_each_line_is_answered_before_the_next_and_a_closed_pipe_is_quiet(command):
    with subprocess.Popen(
        [*command, "--input", "lines"], stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0
    ) as process:
        for word in ("Owls", "Mice"):
            process.stdin.write(f"{word} run.\n".encode())
            assert json.loads(process.stdout.readline())["words"][0] == word
        process.stdout.close()
        process.stdin.write(b"Cats run.\n")
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_entities(parse, entity_model, model_without_entities):
    arguments = b"We saw Mary Smith.", "--fields", "entities", "--workers", "0", "--model"
    assert parse(*arguments, str(entity_model)) == (
        0,
        '{"entities":[{"label":"PERSON","start":2,"end":4}]}\n',
        "",
    )
    code, output, message = parse(*arguments, str(model_without_entities))
    assert (code, output) == (1, "") and "needs entity tags" in message
