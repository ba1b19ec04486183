import csv
import os
import random
from io import FileIO, StringIO

import pytest

from ccgparse.reading import spreadsheets
from ccgparse.reading.file_reader import FileReader
from ccgparse.reading.options import Reading
from ccgparse.reading.records import Record, Reject


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_what_the_csv_module_writes_comes_back(items, delimiter, ending):
    rng = random.Random(0)
    for _ in range(50):
        rows = [[f"k{i}", "".join(rng.choices('ab é",;\n', k=rng.randrange(9))), "x"] for i in range(9)]
        title = [["Reviews; May, 2024", "", ""], ["", "", ""], []][: rng.randrange(4)]
        written = StringIO()
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(written, delimiter=delimiter, quoting=quoting).writerows(
            [*title, ["ID", " Text", "Two\nlines"][:3], *rows[:4], ["", "", ""], *rows[4:]]
        )
        found = items("csv", "\ufeff" + written.getvalue().replace("\r\n", ending))
        assert [[record.id, record.text, "x"] for record in found] == rows


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ('id,text\n1,"a\r\nb"\n\n,c\n3,\n', [(2, "1", "a\r\nb"), (5, None, "c"), (6, "3", "")]),
        ('id, text\n1, "a, b"', [(2, "1", "a, b")]),
        ("id,text\n1, a,,\nid,text\n2,b", [(2, "1", " a"), (4, "2", "b")]),
        ("Text,text,note\na,b", [(2, None, "b")]),
        (
            'text\na, b; c\n"d, e"\n"Go," I said.',
            [(2, None, "a, b; c"), (3, None, "d, e"), (4, None, '"Go," I said.')],
        ),
        ('id\ttext\n1\t"Go," I said.', [(2, "1", '"Go," I said.')]),
        ('id\ttext\n1\t"Go now.\n2\tOr stay."\n', [(2, "1", '"Go now.'), (3, "2", 'Or stay."')]),
        (",text\n0,Go.", [(2, None, "Go.")]),
        ("text\nsound, text, film", [(2, None, "sound, text, film")]),
        ("", []),
        ("id,text\n", []),
    ],
)
def test_files_as_people_and_scripts_write_them(items, data, expected):
    assert [(record.line, record.id, record.text) for record in items("csv", data)] == expected


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (b"1,a, b", "the header has 2 cells, and the row 3"),
        (b"1;a", "and the row 1"),
        (b'1,"a" b', "must end with one"),
        (b'1,"a\n2,"b"', "Lines 2 to 3 are left out"),
        (b'1,"caf\xe9\nb"', "0xE9"),
    ],
)
def test_a_bad_row_is_rejected_whole_and_the_next_is_read(items, row, reason):
    reject, record = items("csv", b"id,text\n%b\n9,Go.\n" % row)
    assert reject.line == 2 and reason in reject.reason and record.text == "Go."


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ("Reviews, May;\nkey;body\n1;a, b, c\n2;d", "only 'key', 'body'"),
        ("body\na, b\nc\nd", "only 'body'"),
        ("Text,\n,\nid,text\n1,a", "line 1 both name the column"),
        ("Text\nid;text\n1;a", "line 1 both name the column"),
        ("TEXT,Text\na,b", "2 columns are named 'text'"),
        ("id,text\n1,a".encode("utf-16"), "--encoding"),
    ],
)
def test_a_file_with_no_header_says_what_it_has(items, data, reason):
    (reject,) = items("csv", data)
    assert reason in reject.reason


def test_a_quote_left_open_holds_no_more_than_a_record(items, monkeypatch):
    monkeypatch.setattr(spreadsheets, "MAX_RECORD", 1000)
    reject, *records = items("csv", 'id,text\n1,"a\n' + "2,b\n" * 100)
    assert isinstance(reject, Reject) and len(records) == 90


def test_a_row_from_a_pipe_does_not_wait_for_the_next():
    reading_end, writing_end = os.pipe()
    with FileIO(reading_end) as pipe, FileIO(writing_end, "w") as writer:
        writer.write(b"id;text\n1;Go.\n")
        found = iter(FileReader(pipe, "in", "csv", Reading("lines")))
        assert [next(found), next(found)] == [Record("Go.", "in", 2, "1"), None]
