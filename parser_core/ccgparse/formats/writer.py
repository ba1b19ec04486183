"""What all formats share: the writer's interface, and how records make a document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import NONE
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.text.entities import EntityScheme
from ccgparse.text.lemmas import PERFECT_TAG, Lemmatiser

PLAIN_TEXT = "text/plain; charset=utf-8"
JSON_LINES = "application/x-ndjson"
CSV = "text/csv; charset=utf-8"
XML = "application/xml"

# Stands for the sentence's number until records are joined. It is written as a byte that UTF-8
# never uses, so no word can be taken for it.
NUMBER = "\udcff"
SENTENCE_ID = f"# sent_id = {NUMBER}"  # opens a record of CoNLL-U


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


Write = Callable[[Analysis], list[bytes]]  # one record a sentence, which does not depend on its position


class Writer(NamedTuple):
    write: Write
    reads: frozenset[str]  # the labels, steps and parts of a model that it asks for
    is_quick: bool  # it works a batch at a time, so that writing costs little beside parsing


class UdLegend(NamedTuple):
    labels: Sequence[str]  # of basic and enhanced arcs
    tags: Sequence[tuple[str, str]]  # UPOS and FEATS


class Legend(NamedTuple):
    """All that a writer needs of a model: what its numbers stand for, its lemmas and its meanings."""

    category_names: Sequence[str]
    pos_tags: Sequence[str]
    lemmatiser: Lemmatiser | None = None
    entities: EntityScheme = EntityScheme(())
    lexicon: Lexicon | None = None
    ud: UdLegend | None = None

    @property
    def lemma_tags(self) -> list[str]:
        return [*self.pos_tags, PERFECT_TAG]

    def lemma_tag_numbers(self, pos: NDArray[np.uint8], categories: NDArray[np.integer]) -> NDArray[np.int32]:
        """The POS tags, except where only the category shows that a verb makes a perfect."""
        numbers = pos.astype(np.int32)
        if "VBZ" in self.pos_tags:
            verbs = np.flatnonzero((pos == self.pos_tags.index("VBZ")) & (categories != NONE))
            are_perfect = ["S[pt]" in self.category_names[number] for number in categories[verbs].tolist()]
            numbers[verbs[np.array(are_perfect, bool)]] = len(self.pos_tags)
        return numbers

    def lemmas(self, words: list[str], pos: NDArray[np.uint8], categories: NDArray[np.integer]) -> list[str]:
        """The words themselves, if the model has no lemmas."""
        if not self.lemmatiser:
            return words
        numbers = self.lemma_tag_numbers(pos, categories).tolist()
        return self.lemmatiser.lemmas(words, [*map(self.lemma_tags.__getitem__, numbers)])


class Format(NamedTuple):
    media_type: str
    writer: Callable[[Legend], Write]
    # Makes one record of those of a sentence's parses, best first.
    merge: Callable[[Sequence[bytes]], bytes] = b"".join
    preface: bytes = b""
    ending: bytes = b""
    is_numbered: bool = False  # its records hold NUMBER
    is_quick: bool = False  # as for a `Writer`
    has_ud_words: bool = False  # raw text is cut for it as Universal Dependencies cuts it
    requires: tuple[str, ...] = ()  # as for a `Field`
    reads: tuple[str, ...] = ()
    # For a document that cannot begin until all of its records are known.
    assemble: Callable[[Sequence[bytes]], bytes] | None = None
    # For a document whose end depends on all that went before. It takes the parts, and gives them.
    revise: Callable[[Iterable[bytes]], Iterator[bytes]] | None = None
    # Puts a document's id into its records, if they have a column for it.
    with_id: Callable[[str | int, Sequence[bytes]], list[bytes]] = lambda id, records: list(records)

    def document(self, records: Iterable[bytes]) -> bytes:
        """The whole output, from all the records in input order."""
        return self.preface + self.join(records) + self.ending

    def stream(self, runs: Iterable[Sequence[bytes]]) -> Iterator[bytes]:
        """The same in parts, as runs of records arrive."""
        if self.assemble:
            yield self.document(chain.from_iterable(runs))
            return
        yield self.preface
        yield from (self.revise or iter)(self._parts(runs, 1))
        yield self.ending

    def join(self, records: Iterable[bytes], first_number: int = 1) -> bytes:
        """Records in input order, without the preface and the ending. Sentences count from 1."""
        if self.assemble:
            return self.assemble(list(records))
        return b"".join((self.revise or iter)(self._parts([list(records)], first_number)))

    def _parts(self, runs: Iterable[Sequence[bytes]], number: int) -> Iterator[bytes]:
        mark = encoded(NUMBER)
        for records in runs:
            numbered = (record.replace(mark, b"%d" % n) for n, record in enumerate(records, number))
            yield b"".join(numbered if self.is_numbered else records)
            number += len(records)


def merge_as_alternatives(records: Sequence[bytes]) -> bytes:
    """The best parse's JSON object, with those of the others under `alternatives`."""
    best, *others = (record.rstrip() for record in records)
    if not best.endswith(b"}"):
        return records[0]
    return b'%b,"alternatives":[%b]}\n' % (best[:-1], b",".join(others))


def merge_as_block(records: Sequence[bytes]) -> bytes:
    """For blocks that end with a blank line: only the last keeps it, so a block is still a sentence."""
    return b"".join(record[:-1] for record in records) + b"\n"


def merge_with_ranks(records: Sequence[bytes]) -> bytes:
    """IDs are unique in CoNLL-U, so the second parse of sentence 7 is 7-2."""
    start = encoded(SENTENCE_ID)
    others = (b"%b-%d%b" % (start, rank, record[len(start) :]) for rank, record in enumerate(records[1:], 2))
    return records[0] + b"".join(others)
