import random
import re
from functools import partial
from io import FileIO, StringIO

import pytest

from ccgparse.base.errors import InputError
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.reading import decoding
from ccgparse.reading.blocks import BLOCK_SIZE
from ccgparse.reading.options import Reading
from ccgparse.reading.paragraphs import LONG_PARAGRAPH
from ccgparse.reading.sources import read_sources
from ccgparse.text.batch import concatenate
from ccgparse.text.splitter import split_text


@pytest.fixture
def read(tmp_path):
    def read(data, kind):
        (tmp_path / "input").write_bytes(data)
        with FileIO(tmp_path / "input") as file:
            yield from (
                source for source, _ in read_sources(file, "input", "text", Reading(kind), BLOCK_SIZE)
            )

    return read


@pytest.mark.parametrize("block_bytes", [1, 3, 1000])
def test_only_line_feeds_end_lines_wherever_blocks_end(read, monkeypatch, block_bytes):
    monkeypatch.setattr(decoding, "_BLOCK_BYTES", block_bytes)
    data = "\ufeffone\r\n\nb\u2028c\x0bd\x85é\rf\nlast".encode()
    lines = [line for source in read(data, "lines") for line in source.items]
    assert lines == ["one\r\n", "\n", "b\u2028c\x0bd\x85é\rf\n", "last"]


@pytest.mark.parametrize(("data", "lines"), [(b"", 0), (b"\n", 1), (b"a\n", 1), (b"a\n\n", 2)])
def test_a_final_line_feed_starts_no_line(read, data, lines):
    assert sum(len(source.items) for source in read(data, "tokens")) == lines


@pytest.mark.parametrize("separator", [" ", "\n", "\r\n\r\n"])
def test_text_in_blocks_is_split_as_the_whole_text_is(read, separator):
    passage = (
        '“Dr. Núñez left at 5 p.m. on Monday,” she said. "Why?" Ada asked. It rained in the\nU.S. all day.'
    )
    text = separator.join(f"{passage} Day {i} ended." for i in range(4000))
    sources = list(read(text.encode(), "text"))
    assert max(len(source.items[0]) for source in sources) < len(text) / 2
    for part, whole in zip(
        concatenate([tokenise(source) for source in sources]), split_text(text), strict=True
    ):
        assert part.tolist() == whole.tolist()


@pytest.mark.parametrize("text", ["word " * 100_000, "x" * 500_000], ids=["no stop", "no space"])
def test_endless_sentences_are_cut_and_nothing_is_lost(read, text):
    parts = [source.items[0] for source in read(text.encode(), "text")]
    assert "".join(parts) == text
    assert max(map(len, parts)) <= LONG_PARAGRAPH + BLOCK_SIZE


def test_lines_before_a_bad_byte_are_kept(read):
    sources = read(b"one\ntwo\ncaf\xe9\n", "lines")
    assert next(sources).items == ["one\n", "two\n"]
    with pytest.raises(InputError, match="input, line 3: the line is not UTF-8: it has the byte 0xE9"):
        next(sources)


def test_lines_are_those_of_readline():
    rng = random.Random(0)
    for _ in range(300):
        blocks, limit = (
            ["".join(rng.choices("ab\n", k=rng.randint(0, 9))) for _ in range(5)],
            rng.randint(1, 6),
        )
        whole = StringIO("".join(blocks))
        assert list(decoding.lines_of(blocks, limit)) == list(iter(partial(whole.readline, limit), ""))


def test_lone_carriage_returns_become_line_feeds_wherever_blocks_end():
    rng = random.Random(0)
    for _ in range(300):
        blocks = ["".join(rng.choices("a\r\r\n", k=rng.randint(0, 4))) for _ in range(5)]
        assert "".join(decoding.with_line_feeds(blocks)) == re.sub(r"\r(?!\r?\n)", "\n", "".join(blocks))
