import csv
import io
import json

import pytest

from ccgparse.commands.main import main
from tests.formats.given_parses import Given


def rows(table):
    return [*csv.DictReader(io.StringIO(table, newline=""))]


def test_a_row_for_each_verb(parser):
    table = parser.render("Hello. The mayor said that oil, sadly, did not rise on Tuesday.", format="facts")
    say, rise = rows(table)
    assert (say["lemma"], say["subject"], say["stance"]) == ("say", "The mayor", "asserted")
    assert rise == {
        **{"sentence": "2", "id": "", "lemma": "rise", "subject": "oil", "object": ""},
        **{"other": "other: sadly; time: on Tuesday", "negated": "true", "modal": ""},
        **{"stance": "reported", "source": "The mayor"},
    }


@pytest.mark.parametrize("word", ["=1+1", "+1", "-1", "@a", "\t=1", "\r=1", " =1"])
def test_a_formula_stays_text(word):
    (row,) = rows(Given("a b|TV c", words=[[word] * 3]).document("facts"))
    assert {row[column] for column in ("lemma", "subject", "object")} == {
        "'" + word.translate({9: 32, 13: 32})
    }


def test_quotes_and_commas_stay_in_their_cell():
    (row,) = rows(Given("a b|IV", words=[['x",=1', "hunt"]]).document("facts"))
    assert (row["subject"], row["stance"]) == ('x",=1', "asserted")


def test_documents_are_named_by_their_index(parser):
    tables = parser.render(documents=["Owls hunt.", "", "Bats fly. Cats sleep."], format="facts")
    assert [[(row["id"], row["sentence"]) for row in rows(table)] for table in tables] == [
        *([("0", "1")], []),
        [("2", "1"), ("2", "2")],
    ]


def test_records_give_their_ids(shipped_model, tmp_path):
    records = [
        {"id": "=a,b", "text": "Owls hunt and eat mice."},
        {"id": -7, "text": "We sang."},
        {"text": "We ran."},
    ]
    (source := tmp_path / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    options = ["--format", "facts", "--device", "cpu", "--model", str(shipped_model.path)]
    assert not main(["parse", str(source), *options, "--output", str(tmp_path / "out.csv")])
    found = [(row["sentence"], row["id"]) for row in rows((tmp_path / "out.csv").read_text())]
    assert found == [("1", "'=a,b"), ("1", "'=a,b"), ("2", "-7"), ("3", "3")]


@pytest.mark.slow
def test_a_corpus_job_writes_shards_of_csv(shipped_model, tmp_path):
    (source := tmp_path / "in.jsonl").write_text('{"id": "a", "text": "Owls hunt mice."}\n')
    options = ["--format", "facts", "--device", "cpu", "--model", str(shipped_model.path), "--workers", "1"]
    assert not main(["corpus", str(source), *options, "--output", str(tmp_path / "job")])
    (shard,) = (tmp_path / "job" / "shards").glob("*.csv")
    assert [(row["id"], row["lemma"]) for row in rows(shard.read_text())] == [("a", "hunt")]
