"""Universal Dependencies as CoNLL-U, with the enhanced graph in DEPS."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.compiling import compiling
from ccgparse.base.kernels import inlined, kernel, routine
from ccgparse.derivations.analysis import LEMMAS, UD, Analysis
from ccgparse.derivations.results import ParseBatch, Status
from ccgparse.english.spelling import CLITICS
from ccgparse.formats.parts.emit import Bytes, Phrases, phrases_of, put_natural, put_phrase, put_score
from ccgparse.formats.parts.escaping import in_conllu
from ccgparse.formats.parts.ud_json import graph_of
from ccgparse.formats.parts.word_cache import Values, WordCache
from ccgparse.formats.writer import PLAIN_TEXT, SENTENCE_ID, Format, Legend, merge_with_ranks
from ccgparse.model.scores import POS
from ccgparse.text.batch import TokenBatch
from ccgparse.text.lemmas import straighten
from ccgparse.ud.graph import UdGraph

# A word's cached value is a byte of these flags, its FORM, a tab and its LEMMA. A word that leans and
# touches a host is in one multiword token with it.
_HOSTS, _LEANS = 1, 2

_SCORE, _TEXT, _SPACE_AFTER, _NO_SPACE_AFTER, _BLANK_COLUMNS, _UNPARSED_ROOT, _UNPARSED = range(
    len(Status), len(Status) + 7
)
_FIXED = phrases_of(
    [
        *(f"{SENTENCE_ID}\n# status = {status.name.lower()}" for status in Status),
        *("\n# score = ", "\n# text = ", "\t_\n", "\tSpaceAfter=No\n", "\t_" * 7),
        *("\t_\tX\t_\t_\t0\troot\t0:root", "\t_\tX\t_\t_\t1\tdep\t1:dep"),
    ]
)
_TAB, _NEWLINE, _SPACE, _HYPHEN, _COLON, _BAR = b"\t\n -:|"
_LAST_ANALYSED = int(Status.FRAGMENTS)

# Upper bounds on the bytes of numbers and fixed phrases. The kernel does not check for room.
_ROOM_A_SENTENCE, _ROOM_A_WORD, _ROOM_AN_ARC = 128, 128, 8


class _Names(NamedTuple):
    """Each starts with its tab, but for the labels."""

    fixed: Phrases
    upos: Phrases
    xpos: Phrases
    features: Phrases
    labels: Phrases


class _UdWriter:
    def __init__(self, legend: Legend) -> None:
        assert legend.ud
        self._legend, self._pos_tags = legend, legend.pos_tags or ["_"]
        self._lemma_tags = legend._replace(pos_tags=self._pos_tags).lemma_tags
        self._upos = [upos for upos, _ in legend.ud.tags]
        # A word's key in the cache is the first tag that has its UPOS, and its tag for lemmas.
        self._upos_keys = np.array([*map(self._upos.index, self._upos)], np.int32) * len(self._lemma_tags)
        self._names = _Names(
            _FIXED,
            phrases_of(f"\t{upos}" for upos, _ in legend.ud.tags),
            phrases_of(f"\t{tag}" for tag in self._pos_tags),
            phrases_of(f"\t{features or '_'}\t" for _, features in legend.ud.tags),
            phrases_of(legend.ud.labels),
        )
        self._words = WordCache(self._value_of)

    def __call__(self, analysis: Analysis) -> list[bytes]:
        batch, names, graph = analysis.batch, self._names, graph_of(self._legend, analysis)
        pos = analysis.scores.pos if self._legend.pos_tags else np.zeros(batch.n_words, np.uint8)
        bounds = np.zeros(batch.n_sentences + 1, np.int64)
        tags = self._legend.lemma_tag_numbers(pos, analysis.parses.categories)
        with compiling():
            words = self._words.values(batch, self._upos_keys[graph.trees.tags] + tags)
            out = np.empty(
                batch.n_sentences * _ROOM_A_SENTENCE
                + batch.n_words * (_ROOM_A_WORD + sum(phrases.text.shape[1] for phrases in names[1:]))
                + len(graph.arc_heads) * (_ROOM_AN_ARC + names.labels.text.shape[1])
                + 3 * words.size(),  # a form stands in the text, in a range and in its row
                np.uint8,
            )
            _write(out, bounds, names, batch, words, pos, analysis.parses, graph)
        written = out.data
        return [written[start:end].tobytes() for start, end in pairwise(bounds.tolist())]

    def _value_of(self, word: str, key: int) -> bytes:
        upos, number = divmod(key, len(self._lemma_tags))
        form, pos, lemmatiser = in_conllu(word), self._lemma_tags[number], self._legend.lemmatiser
        lemma = in_conllu(lemmatiser.universal_lemma(form, pos, self._upos[upos])) if lemmatiser else "_"
        leans = form[0].isalpha() or pos == "POS" or straighten(form).lower() in CLITICS
        return f"{_HOSTS * form[-1].isalpha() + _LEANS * leans:c}{form}\t{lemma}".encode()


@kernel
def _write(
    out: Bytes,
    bounds: NDArray[np.int64],
    names: _Names,
    batch: TokenBatch,
    words: Values,
    pos: NDArray[np.uint8],
    parses: ParseBatch,
    graph: UdGraph,
) -> None:
    """CoNLL-U has no sentence without words, so an empty one leaves only a gap in the numbers."""
    at = 0
    for sentence in range(len(bounds) - 1):
        first, last = batch.sentence_bounds[sentence], batch.sentence_bounds[sentence + 1]
        if first == last:
            bounds[sentence + 1] = at
            continue
        is_analysed = parses.status[sentence] <= _LAST_ANALYSED
        at = put_phrase(out, at, names.fixed, parses.status[sentence])
        if is_analysed and abs(parses.score[sentence]) < 1e12:
            at = put_score(out, put_phrase(out, at, names.fixed, _SCORE), parses.score[sentence])
        at = put_phrase(out, at, names.fixed, _TEXT)
        for word in range(first, last):
            at = _put_form(out, at, words, word)
            out[at] = _SPACE
            at += not _touches_next(batch, word, last)
        out[at - 1] = _NEWLINE

        token_end, is_multiword = first, False
        for word in range(first, last):
            if word == token_end:
                token_end += 1
                while _touches_next(batch, token_end - 1, last) and _leans(words, token_end):
                    token_end += 1
                is_multiword = token_end > word + 1
                if is_multiword:
                    at = _put_range(out, at, words, first, word, token_end)
                    at = put_phrase(out, at, names.fixed, _BLANK_COLUMNS)
                    at = put_phrase(
                        out, at, names.fixed, _SPACE_AFTER + _touches_next(batch, token_end - 1, last)
                    )
            at = put_natural(out, at, word - first + 1)
            out[at] = _TAB
            if is_analysed:
                at = _put_analysis(out, at + 1, names, words, pos, graph, word)
            else:
                at = _put_form(out, at + 1, words, word)
                at = put_phrase(out, at, names.fixed, _UNPARSED_ROOT if word == first else _UNPARSED)
            is_joined = not is_multiword and _touches_next(batch, word, last)
            at = put_phrase(out, at, names.fixed, _NO_SPACE_AFTER if is_joined else _SPACE_AFTER)
        out[at] = _NEWLINE
        bounds[sentence + 1] = at = at + 1


@inlined
def _touches_next(batch: TokenBatch, word: int, last: int) -> bool:
    """Given tokens have no offsets, and touch nothing."""
    return bool(word + 1 < last and 0 <= batch.offsets[word, 1] == batch.offsets[word + 1, 0])


@inlined
def _leans(words: Values, word: int) -> bool:
    before, own = words.bounds[words.entries[word - 1]], words.bounds[words.entries[word]]
    return bool(words.text[before] & _HOSTS and words.text[own] & _LEANS)


@inlined
def _put_form(out: Bytes, at: int, words: Values, word: int) -> int:
    source, target = np.uint64(words.bounds[words.entries[word]] + 1), np.uint64(at)
    size = np.uint64(0)
    while words.text[source + size] != _TAB:
        out[target + size] = words.text[source + size]
        size += np.uint64(1)
    return at + int(np.int64(size))


@routine
def _put_range(out: Bytes, at: int, words: Values, first: int, start: int, end: int) -> int:
    """A multiword token's ID and FORM."""
    at = put_natural(out, at, start - first + 1)
    out[at] = _HYPHEN
    at = put_natural(out, at + 1, end - first)
    out[at] = _TAB
    at += 1
    for word in range(start, end):
        at = _put_form(out, at, words, word)
    return at


@inlined
def _put_analysis(
    out: Bytes, at: int, names: _Names, words: Values, pos: NDArray[np.uint8], graph: UdGraph, word: int
) -> int:
    """The columns from FORM to DEPS."""
    entry, trees = words.entries[word], graph.trees
    start, size = np.uint64(words.bounds[entry] + 1), words.bounds[entry + 1] - words.bounds[entry] - 1
    for i in range(np.uint64(size)):
        out[np.uint64(at) + i] = words.text[start + i]
    at = put_phrase(out, at + size, names.upos, trees.tags[word])
    at = put_phrase(out, at, names.xpos, pos[word])
    at = put_natural(out, put_phrase(out, at, names.features, trees.tags[word]), trees.heads[word])
    out[at] = _TAB
    at = put_phrase(out, at + 1, names.labels, trees.relations[word])
    for arc in range(graph.arc_bounds[word], graph.arc_bounds[word + 1]):
        out[at] = _TAB if arc == graph.arc_bounds[word] else _BAR
        at = put_natural(out, at + 1, graph.arc_heads[arc])
        out[at] = _COLON
        at = put_phrase(out, at + 1, names.labels, graph.arc_labels[arc])
    return at


FORMAT = Format(
    PLAIN_TEXT,
    _UdWriter,
    merge_with_ranks,
    is_numbered=True,
    is_quick=True,
    has_ud_words=True,
    requires=(UD,),
    reads=(POS, LEMMAS),
)
