"""`parse` and `corpus` on the same files."""

import gzip
import json
from pathlib import Path

import pyarrow as pa
import pytest

from ccgparse.base.files import read_lines
from ccgparse.commands.main import main

TEXT = "Owls hunt\nmice. Café owners don't.\n"
WORDS = [["Owls", "hunt", "mice", "."], ["Café", "owners", "do", "n't", "."]]
ROWS = "".join(
    f"{i}\t{form}" + "\t_" * 8 + "\n"
    for i, form in [(1, "New York"), ("2-3", "won't"), (2, "wo"), (3, "n't")]
)


@pytest.fixture(params=["parse", "corpus"])
def run(request, shipped_model, parser, tmp_path, capsys, monkeypatch):
    """The exit status, each sentence's words, and what was said."""
    model = str(shipped_model.path.resolve())
    monkeypatch.chdir(tmp_path)

    def run(name, data, *options):
        Path(name).write_bytes(data)
        code = main([request.param, name, "--model", model, "--device", "cpu", "--output", "out", *options])
        files = [Path("out")] if Path("out").is_file() else sorted(Path("out").glob("shards/*"))
        return (
            code,
            [json.loads(line)["words"] for file in files for line in read_lines(file)],
            capsys.readouterr().err,
        )

    return run


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("wide.txt", TEXT.encode("utf-16-le"), ["--encoding", "utf-16-le"]),
        ("marked.txt", ("\ufeff" + TEXT).encode("utf-16-be"), ["--encoding", "UTF-16BE"]),
        ("old.txt", TEXT.encode("cp1252"), ["--encoding", "cp1252"]),
        ("LOUD.TXT.GZ", gzip.compress(TEXT.encode()), []),
        ("text.zst", pa.compress(TEXT.encode(), "zstd", asbytes=True), []),
        ("posts.jsonl", json.dumps({"body": TEXT}).encode(), ["--text-field", "body"]),
        ("posts", json.dumps({"body": TEXT}).encode(), ["--text-field", "body"]),
        ("POSTS.JSONL.GZ", gzip.compress(json.dumps({"text": TEXT}).encode()), []),
        ("sheet.Csv", f'id,Text\n1,"{TEXT}"\n'.encode("utf-8-sig"), []),
        (
            "sheet.tsv",
            f'id\tbody\n1\t"{TEXT}"\n'.encode("utf-16"),
            ["--text-field=body", "--encoding=utf-16"],
        ),
        ("page.htm", f"<style>p {{}}</style><p>{TEXT}".encode(), []),
        ("notes.md", f"```\ncode\n```\n- {TEXT}".encode(), []),
        ("prose.csv", TEXT.encode(), ["--type", "text"]),
    ],
)
def test_the_same_text_however_it_is_saved(run, name, data, options):
    assert run(name, data, *options)[:2] == (0, WORDS)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TEXT.encode("utf-16-le"), [], "UTF-16 and binary files do. --encoding"),
        (TEXT.encode("utf-16"), [], "--encoding"),
        (TEXT.encode("utf-16-le"), ["--encoding", "utf-16"], "is not UTF-16"),
        (TEXT.encode("cp1252"), [], "0xE9"),
        (b"Owls hunt.", ["--encoding", "base64"], "unknown encoding"),
        (b'[\n{"text": "Go."},\n{"text": "Stop."}\n]', ["--type", "jsonl"], "begins an array"),
        (b"Owls hunt.", ["--type", "conllu"], "10 columns"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(run, data, options, message):
    code, words, said = run("in.txt", data, *options)
    assert (code, words, said.count("\n")) == (1, [], 1) and message in said


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
def test_conllu_gives_its_tokens(run, ending):
    data = f"# text = x\n{ROWS}\n{ROWS}".replace("\n", ending).encode()
    assert run("in.CoNLLU", data)[:2] == (0, [["New York", "wo", "n't"]] * 2)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("in.PDF", [], "pdftotext"),
        ("in.docx", [], "save it as text"),
        ("in.xlsx.gz", [], "save the sheet as CSV"),
        ("in.txt", ["--text-field", "body"], "--text-field does not apply to text files"),
        ("in.md", ["--id-field", "key"], "--id-field does not apply to markdown files"),
        ("in.csv", ["--type", "html", "--text-field", "body"], "does not apply to html files"),
        ("in.parquet", ["--encoding", "cp1252"], "--encoding does not apply"),
        ("in.conllu", ["--line-breaks"], "--line-breaks does not apply"),
        ("in.conllu", ["--input", "lines"], "hold tokens"),
        ("in.csv", [], "no column 'text', only 'key', 'body'"),
        ("in.csv", ["--text-field", "body", "--id-field", "id"], "no column 'id'"),
        ("in.txt", ["--input", "lines"], "carriage returns"),
    ],
)
def test_a_name_or_an_option_that_does_not_fit_is_refused(run, name, options, message):
    code, words, said = run(name, b"key,body\r1,Go.\r", *options)
    assert (code, words, said.count("\n")) == (1, [], 1) and message in said


def test_the_splitters_options(run):
    _, words, _ = run(
        "in.txt", b"Owls hunt\nmice use a trap. Door hinges", "--line-breaks", "--abbreviations", "Trap."
    )
    assert words == [["Owls", "hunt"], ["mice", "use", "a", "trap.", "Door", "hinges"]]


@pytest.mark.parametrize("name", ["o.json.gz", "o.XZ", "o.bz2", "o.zst"])
def test_output_is_compressed_as_its_name_says(parser, tmp_path, name):
    (tmp_path / "in").write_text(TEXT)
    assert main(["parse", str(tmp_path / "in"), "--output", str(tmp_path / name)]) == 0
    assert [json.loads(line)["words"] for line in read_lines(tmp_path / name)] == WORDS
