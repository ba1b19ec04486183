"""Where running text may be parted without cutting a sentence."""

import re
from collections.abc import Iterable, Iterator

from ccgparse.reading.records import Item, Record, Reject
from ccgparse.text.options import Splitting
from ccgparse.text.splitter import split_text

# A paragraph longer than this is cut at a sentence break, and a sentence longer than this anywhere.
LONG_PARAGRAPH = 1 << 17
_USUAL_PARAGRAPH = 4000
_TAIL = 1 << 13
_UP_TO_LAST_BLANK_LINE = re.compile(r".*\n[ \t\r]*\n", re.DOTALL)
_UP_TO_LAST_LINE = re.compile(r".*\n", re.DOTALL)
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_ENDS_WITH_A_STOP = re.compile(r"[.!?][\"'”’)]*\s*\n\Z")


def safe_cut(text: str, splitting: Splitting) -> int:
    """A late position that no sentence spans, whatever text follows; 0 if it is better to read on."""
    if paragraphs := (_UP_TO_LAST_LINE if splitting.line_breaks else _UP_TO_LAST_BLANK_LINE).match(text):
        return paragraphs.end()
    if len(text) < LONG_PARAGRAPH:
        return 0
    # The last break may depend on words not yet read, and in a tail the first on words left out.
    for start, back in ((len(text) - _TAIL, 2), (0, 2), (0, 1)):
        batch = split_text(text[start:], splitting)
        if batch.n_sentences > back + bool(start):
            return start + int(batch.offsets[batch.sentence_bounds[-1 - back], 0])
    words = _UP_TO_LAST_SPACE.match(text)
    return words.end() if words else len(text)


def whole_paragraphs(lines: Iterable[Item]) -> Iterator[Item]:
    """A bad line takes its paragraph with it, or half sentences would be parsed as whole ones.

    Where blank lines are rare, a line that ends with a stop ends a long paragraph.
    """
    held: list[Record | Reject] = []
    size = 0
    for item in lines:
        text = item.text if isinstance(item, Record) else ""
        if item is None:
            yield None
        elif isinstance(item, Record) and text.isspace() and not item.start:
            yield from [*_judged(held), item]
            held, size = [], 0
        else:
            held.append(item)
            size += len(text) or _USUAL_PARAGRAPH // 100
            if size > LONG_PARAGRAPH or (size > _USUAL_PARAGRAPH and _ENDS_WITH_A_STOP.search(text[-16:])):
                yield from _judged(held)
                held, size = [], 0
    yield from _judged(held)


def _judged(paragraph: list[Record | Reject]) -> list[Record | Reject]:
    fault = next((item for item in paragraph if isinstance(item, Reject)), None)
    if fault is None:
        return paragraph
    first, last = paragraph[0].line, paragraph[-1].line
    extent = f". Its paragraph, lines {first} to {last}, is left out" if first < last else ""
    return [fault._replace(reason=fault.reason + extent)]
