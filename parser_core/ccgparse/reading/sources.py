"""Reads files as a stream of sources, a block at a time."""

import re
from collections.abc import Iterable, Iterator
from io import RawIOBase

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_blocks
from ccgparse.pipeline.options import Source
from ccgparse.text.splitter import split_text

BLOCK_BYTES = 1 << 16
# A paragraph longer than this is cut at a sentence break, and a sentence longer than this anywhere.
LONG_PARAGRAPH = 1 << 17
_TAIL = 1 << 13
_MAX_OFFSET = 2**31 - 1
_UP_TO_LAST_BLANK_LINE = re.compile(r".*\n[ \t\r]*\n", re.DOTALL)
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


def read_sources(file: RawIOBase, name: str, kind: str) -> Iterator[Source | None]:
    """Yield the file's sources, and None whenever it has nothing yet: the time to print results."""
    blocks = read_blocks(file, name, BLOCK_BYTES)
    return _cut_text(blocks, name) if kind == "text" else _cut_lines(blocks, spaced=kind == "tokens")


def _cut_lines(blocks: Iterable[str | None], *, spaced: bool) -> Iterator[Source | None]:
    """Only a line feed ends a line. The carriage return before it is white space like any other."""
    unfinished: list[str] = []
    for block in blocks:
        if block is None:
            yield None
            continue
        *lines, rest = block.split("\n")
        if lines:
            lines[0] = "".join([*unfinished, lines[0]])
            unfinished.clear()
            yield Source("spaced" if spaced else "sentences", lines)
        unfinished.append(rest)
    if last := "".join(unfinished):
        yield Source("spaced" if spaced else "sentences", [last])


def _cut_text(blocks: Iterable[str | None], name: str) -> Iterator[Source | None]:
    text = ""
    offset = 0
    for block in blocks:
        if block is None:
            yield None
            continue
        text += block
        if offset + len(text) > _MAX_OFFSET:
            raise InputError(
                f"{name} has more than {_MAX_OFFSET:,} characters: split it, or use --input lines"
            )
        if cut := safe_cut(text):
            yield Source("text", [text[:cut]], offset)
            text, offset = text[cut:], offset + cut
    if text:
        yield Source("text", [text], offset)


def safe_cut(text: str) -> int:
    """A late position that no sentence spans, whatever text follows; 0 if it is better to read on."""
    if paragraphs := _UP_TO_LAST_BLANK_LINE.match(text):
        return paragraphs.end()
    if len(text) < LONG_PARAGRAPH:
        return 0
    # The last break may depend on words not yet read, and in a tail the first on words left out.
    for start, back in ((len(text) - _TAIL, 2), (0, 2), (0, 1)):
        batch = split_text(text[start:])
        if batch.n_sentences > back + bool(start):
            return start + int(batch.offsets[batch.sentence_bounds[-1 - back], 0])
    words = _UP_TO_LAST_SPACE.match(text)
    return words.end() if words else len(text)
