import bz2
import gzip
import json
import lzma
import random
import tracemalloc
from pathlib import Path
from xml.etree import ElementTree

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ccgparse.commands.main import main
from ccgparse.corpus.inputs import find_files
from ccgparse.corpus.job import CorpusJob, read_shards
from ccgparse.pipeline.options import Output
from ccgparse.reading import file_reader
from ccgparse.reading.options import Reading

ORIGIN = ("file", "line", "id")


def write_jsonl(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def sentences(outcome):
    return [(record["line"], " ".join(record["words"])) for record in outcome.records]


def test_each_document_gets_what_the_library_gives_it(corpus, parser, varied_sentences):
    texts = [
        "Owls hunt",
        "",
        "mice. “Café 🦉s” don't.\r",
        " \n\nNew part. Go!",
        " ".join(varied_sentences[:40]),
    ]
    ids = ["a", None, 2**70, 'q"\n', 5]
    write_jsonl("in.jsonl", [{"key": id, "body": text} for id, text in zip(ids, texts, strict=True)] * 2)
    done = corpus("in.jsonl", "--text-field", "body", "--id-field", "key", "--shard-size", "1000")
    expected = [
        {"file": "in.jsonl", "line": line, "id": id} | sentence.to_dict()
        for line, (id, text) in enumerate(zip(ids * 2, texts * 2, strict=True), 1)
        for sentence in parser.parse(text)
    ]
    assert done.records == expected
    counts = done.manifest["counts"]
    assert (counts["records"], counts["sentences"]) == (10, len(expected))
    assert counts["words"] == sum(len(record["words"]) for record in expected)
    assert sum(counts["statuses"].values()) == len(expected)
    assert done.manifest["complete"] and len(done.manifest["shards"]) > 1


@pytest.mark.parametrize("separators", [[" "], [" ", "\n"], [" ", " ", "\r\n", "\n\n"]])
def test_text_is_never_cut_inside_a_sentence(corpus, parser, varied_sentences, separators):
    choose = random.Random(0).choice
    text = "".join(word + choose(separators) for word in " ".join(varied_sentences * 6).split())
    Path("in.txt").write_bytes(text.encode("utf-8-sig"))
    done = corpus("in.txt", "--fields", "words,offsets", "--shard-size", "20000")
    line_starts = [0, *(i + 1 for i, character in enumerate(text) if character == "\n")]
    found = [
        [tuple(line_starts[record["line"] - 1] + offset for offset in pair) for pair in record["offsets"]]
        for record in done.records
    ]
    assert found == [sentence.offsets for sentence in parser.parse(text, fields=["offsets"])]
    assert len(done.manifest["shards"]) > 1


def test_lines_and_tokens_give_one_result_a_record(corpus):
    Path("in.txt").write_text("Owls don't. Go.\n\nMice run")
    lines = corpus("in.txt", "--input", "lines")
    assert sentences(lines) == [(1, "Owls do n't . Go ."), (2, ""), (3, "Mice run")]
    write_jsonl("in.jsonl", [{"text": "a don't"}, {"text": ["b", "c."]}, {"text": ["d e"]}])
    tokens = corpus("in.jsonl", "--input", "tokens", output="tokens")
    assert sentences(tokens) == [(1, "a don't"), (2, "b c.")]
    assert [reject["line"] for reject in tokens.rejects] == [3]


def test_folders_globs_and_compressed_files(corpus):
    Path("in/deep").mkdir(parents=True)
    Path("in/a.txt.gz").write_bytes(gzip.compress(b"Owls hunt"))
    Path("in/b.JSONL.bz2").write_bytes(bz2.compress(b'{"text": "Mice run."}'))
    Path("in/deep/c.xz").write_bytes(lzma.compress(b"Cats nap."))
    Path("in/deep/d.jsonl.zst").write_bytes(pa.compress(b'{"text": "Dogs bark."}', "zstd", asbytes=True))
    Path("in/.hidden").write_text("Not this.")
    Path("in/empty.txt").touch()
    for _ in range(2):  # the second time, the output lies among the input
        done = corpus("in/**/*.xz", "in", output="in/out")
        assert done.code == 0
    assert [(record["file"], record["words"][0]) for record in done.records] == [
        ("deep/c.xz", "Cats"),
        ("a.txt.gz", "Owls"),
        ("b.JSONL.bz2", "Mice"),
        ("deep/d.jsonl.zst", "Dogs"),
    ]
    assert len(done.manifest["shards"]) == 1


def test_bad_records_are_listed_and_the_rest_go_on(corpus, monkeypatch):
    monkeypatch.setattr(file_reader, "MAX_RECORD", 5000)
    bad = {
        b'{"text": "cut': "not one JSON object",
        b"[1]": "it begins an array",
        b"1": "another kind of value",
        b"{}\r{}": "carriage return",
        b"[" * 4000: "not one JSON object",
        b'{"body": "x"}': "no field 'text', only 'body'",
        b'{"text": null}': "is null",
        b'{"text": 3}': "not a string",
        b'{"text": "caf\xe9"}': "byte 0xE9",
        b'{"text": "\\ud800"}': "lone surrogate",
        b'{"text": "x", "id": "\\ud800"}': "lone surrogate",
        b'{"text": "%b"}' % (b"a " * 9000): "more than 5,000 characters",
    }
    Path("in.jsonl").write_bytes(b"".join(b'%b\r\n\r\n{"text": "Go."}\r\n' % line for line in bad))
    done = corpus("in.jsonl")
    assert done.code == 0 and f"rejected records: {len(bad)}" in done.messages
    assert sentences(done) == [(3 * i + 3, "Go .") for i in range(len(bad))]
    for i, (reject, reason) in enumerate(zip(done.rejects, bad.values(), strict=True)):
        assert (reject["file"], reject["line"]) == ("in.jsonl", 3 * i + 1) and reason in reject["reason"]


def test_a_bad_line_takes_its_paragraph_with_it(corpus):
    Path("in.txt").write_bytes(b"Bats fly.\n\nOwls hunt\ncaf\xe9\nmice here.\n\nCats nap.\n")
    done = corpus("in.txt")
    assert sentences(done) == [(1, "Bats fly ."), (7, "Cats nap .")]
    (reject,) = done.rejects
    assert reject["line"] == 4 and "lines 3 to 5" in reject["reason"]


def test_a_bad_line_costs_little_where_no_line_is_blank(corpus):
    lines = b"Owls hunt the mice that live in the old barn.\n" * 500
    Path("in.txt").write_bytes(lines + b"caf\xe9\n" + lines)
    assert 900 < len(corpus("in.txt", "--fields", "words").records) < 1000


@pytest.mark.parametrize("name", ["b.gz", "b.bz2", "b.xz", "b.zst", "b.parquet"])
def test_a_damaged_file_does_not_stop_the_others(corpus, name):
    Path(name).write_bytes(b"This is not what the name says it is.")
    Path("c.txt").write_text("Mice run.")
    done = corpus(name, "c.txt")
    assert sentences(done) == [(1, "Mice run .")]
    assert [(reject["file"], "damaged" in reject["reason"]) for reject in done.rejects] == [(name, True)]


def test_a_truncated_file_keeps_what_came_before(corpus, varied_sentences):
    Path("in.gz").write_bytes(gzip.compress("\n".join(varied_sentences).encode())[:-200])
    done = corpus("in.gz", "--input", "lines")
    (reject,) = done.rejects
    assert len(done.records) == reject["line"] - 1 > 0


def test_parquet_in_and_out(corpus):
    texts = pa.array([b"Owls hunt. Mice run.", None, b"caf\xe9", b"", b"a " * 300]).view(pa.string())
    pq.write_table(pa.table({"id": range(5), "text": texts, "other": [0.5] * 5}), "in.parquet")
    for name, fields in ("usual", []), ("more", ["--fields", "words,pos,lemmas,multitags,ud"]):
        plain = corpus("in.parquet", *fields, output=f"{name}-plain")
        done = corpus("in.parquet", *fields, "--format=parquet", output=name)
        rows = pq.read_table(done.directory / "shards").to_pylist()
        assert rows == [record | {"id": str(record["id"])} for record in plain.records]
        assert [(row["line"], row["id"]) for row in rows] == [(1, "0"), (1, "0"), (5, "4")]
        assert [reject["line"] for reject in done.rejects] == [2, 3]


def test_alternatives_reach_parquet(corpus):
    arguments = "in.txt", "--input", "lines", "--nbest", "3", "--beam", "1e-6"
    Path("in.txt").write_text("Owls hunt mice in barns with cats.\n\n")
    plain = corpus(*arguments, output="plain")
    done = corpus(*arguments, "--format=parquet")
    assert pq.read_table(done.directory / "shards").to_pylist() == plain.records
    assert plain.records[0]["alternatives"] and done.manifest["settings"]["nbest"] == 3


def test_entities_reach_parquet(corpus, entity_model):
    arguments = "in.txt", "--input", "lines", "--fields", "words,entities", "--model", str(entity_model)
    Path("in.txt").write_text("We saw Mary Smith.\nThe owls hunt.\n")
    plain = corpus(*arguments, output="plain")
    done = corpus(*arguments, "--format=parquet")
    assert pq.read_table(done.directory / "shards").to_pylist() == plain.records
    assert [record["entities"] for record in plain.records] == [
        [{"label": "PERSON", "start": 2, "end": 4}],
        [],
    ]


def test_other_formats_are_whole_documents_with_an_index(corpus, parser, documents):
    name = documents(12)
    plain = corpus(name, "--shard-size", "1000", output="plain")
    done = corpus(name, "--format", "xml", "--shard-size", "1000")
    shards = [ElementTree.parse(path).getroot() for path in sorted(done.directory.glob("shards/*.xml"))]
    assert [len(shard) for shard in shards] == [shard["sentences"] for shard in plain.manifest["shards"]]
    assert done.lines("index/*") == [{key: record[key] for key in ORIGIN} for record in plain.records]
    Path("in.txt").write_text("Owls hunt. Mice run.")
    (auto,) = corpus("in.txt", "--format", "auto", output="auto").directory.glob("shards/*.auto")
    assert auto.read_text() == parser.render("Owls hunt. Mice run.", format="auto")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent*"], "no input files at absent*"),
        (["in.jsonl", "--text-field", "txt"], "in.jsonl, line 1: there is no field 'txt', only 'text'"),
        (["in.jsonl", "--id-field", "key"], "there is no field 'key'"),
        (["wide.txt"], "UTF-16"),
        (["in.jsonl", "--format=parquet", "--fields", "tree"], "no Parquet type"),
        (["in.jsonl", "--format", "svg"], "one picture"),
        (["in.jsonl", "--shard-size", "0"], "--shard-size"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(corpus, arguments, message):
    write_jsonl("in.jsonl", [{"text": "Owls hunt."}])
    Path("wide.txt").write_text("Owls hunt.\nMice run.\n", "utf-16")
    done = corpus(*arguments)
    assert (done.code, done.messages.count("\n"), done.directory.exists()) == (1, 1, False)
    assert message in done.messages


@pytest.mark.parametrize(("extra", "option"), [("parquet", "--format=parquet"), ("ray", "--ray")])
def test_a_missing_extra_is_named(corpus, monkeypatch, extra, option):
    monkeypatch.setattr("ccgparse.base.extras.find_spec", lambda module: None)
    Path("in.txt").write_text("Owls hunt.")
    done = corpus("in.txt", option)
    assert done.code == 1 and done.messages.endswith(f"pip install 'ccgparse[{extra}]'\n")


@pytest.mark.slow
@pytest.mark.parametrize("unit", [b"Owls hunt the mice. ", b"\xff" * 40 + b"\n", b" " * 30 + b"\n"])
def test_reading_one_huge_file_takes_no_more_memory(parser, tmp_path, unit):
    job = CorpusJob(directory=tmp_path, reading=Reading(), output=Output(), parquet=False, shard_size=50_000)

    def peak(size):
        (tmp_path / "in.txt").write_bytes(unit * (size // len(unit)))
        files = find_files([str(tmp_path / "in.txt")], tmp_path / "out", lambda name: "text")
        tracemalloc.start()
        try:
            assert sum(shard.input_bytes for shard in read_shards(job, 0, files, ())) == files[0].size
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    small = peak(600_000)
    assert peak(3_000_000) < 1.25 * small


def test_a_folder_of_many_types_lists_what_it_cannot_read(corpus):
    files = {"a.csv": "ID,Body\n7,Go.", "b.html": "<p>Sit.", "c.pdf": "%PDF", "d.txt": "Run."}
    Path("in").mkdir()
    for name, text in files.items():
        Path("in", name).write_text(text)
    for _ in range(2):
        done = corpus("in", "--text-field", "body")
        assert [(one["id"], one["words"][0]) for one in done.records] == [
            ("7", "Go"),
            (None, "Sit"),
            (None, "Run"),
        ]
        assert [(one["file"], "pdftotext" in one["reason"]) for one in done.rejects] == [("c.pdf", True)]
    Path("in/e.conllu").write_text("1\tStay" + "\t_" * 8)
    assert "parse them by themselves" in corpus("in", output="new").messages
    mixed = corpus("in/d.txt", "in/e.conllu", "--input", "tokens", output="new")
    assert sentences(mixed) == [(1, "Run."), (1, "Stay")]


@pytest.mark.parametrize("kind", ["text", "lines"])
@pytest.mark.parametrize("names", [["docs.jsonl"], ["docs.jsonl", "a.csv", "b.md"]])
def test_parse_gives_the_same_lines_and_ids(corpus, options, names, kind):
    write_jsonl("docs.jsonl", [{"key": i, "text": "Owls hunt. " * (i % 3)} for i in range(9)])
    Path("a.csv").write_text('text;key\n"Go.\nNow!";é\n;b\nSit.;\n')
    Path("b.md").write_text("# Owls\n\nThey hunt. Mice hide.\n")
    arguments = [*names, "--id-field", "key", "--input", kind]
    assert main(["parse", *arguments, *options, "--output", "parsed"]) == 0
    expected = corpus(*arguments).records
    assert expected[-1]["line"] > 1 and 8 in [record["id"] for record in expected]
    if len(names) == 1:
        expected = [{key: record[key] for key in record if key != "file"} for record in expected]
    assert list(map(json.loads, Path("parsed").read_bytes().splitlines())) == expected
