"""The fields of the `json` format that are written from the arrays straight to bytes."""

import json
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import MAX_WORD_BYTES, MAX_WORDS, ParseBatch, Status
from ccgparse.formats.parts.compiled_tree import ROOM_A_NODE, TREE_PHRASES, put_tree, tree_scratch
from ccgparse.formats.parts.emit import (
    LONGEST_ESCAPE,
    Bytes,
    Phrases,
    phrases_of,
    put_json_string,
    put_natural,
    put_phrase,
    put_score,
)
from ccgparse.formats.writer import Legend
from ccgparse.model.scores import ENTITIES, POS
from ccgparse.text.batch import TokenBatch, from_tokens
from ccgparse.text.entities import EntitySpans

COMPILED_FIELDS = (
    *("status", "reason", "words", "offsets", "pos", "lemmas", "entities"),
    *("categories", "root", "score", "dependencies", "tree"),
)
_STATUS, _REASON, _WORDS, _OFFSETS, _POS, _LEMMAS, _ENTITIES = range(7)
_CATEGORIES, _ROOT, _SCORE, _DEPENDENCIES, _TREE = range(7, 12)

REASONS = {
    Status.PARSED: None,
    Status.FRAGMENTS: "no derivation that spans the sentence was found",
    Status.EMPTY: "the sentence has no words",
    Status.TOO_LONG: f"the sentence has more than {MAX_WORDS} words, or one of over {MAX_WORD_BYTES} bytes",
    Status.ERROR: "the parser failed on this sentence",
}
_LAST_ANALYSED = int(Status.FRAGMENTS)

# The fixed phrases: keys, statuses, reasons, and then these.
_FIRST_STATUS = len(COMPILED_FIELDS)
_FIRST_REASON = _FIRST_STATUS + len(Status)
_NULL, _HEAD, _CATEGORY, _SLOT, _ARGUMENT, _LOCAL, _LONG_RANGE, _END = range(
    _FIRST_REASON + len(Status), _FIRST_REASON + len(Status) + 8
)
_FIXED = phrases_of(
    [
        *(f'"{field}":' for field in COMPILED_FIELDS),
        *(json.dumps(status.name.lower()) for status in Status),
        *(json.dumps(REASONS[status]) for status in Status),
        *("null", '{"head":', ',"category":', ',"slot":', ',"argument":'),
        *(',"long_range":false}', ',"long_range":true}', ',"end":'),
    ]
)
_OPEN_LIST, _CLOSE_LIST, _OPEN_OBJECT, _CLOSE_OBJECT, _COMMA, _NEWLINE = b"[]{},\n"

# Upper bounds on the bytes of keys, numbers and punctuation. The kernel does not check for room.
_ROOM_A_SENTENCE = 64 + int(_FIXED.lengths.sum())
_ROOM_A_WORD = 40
_ROOM_A_DEPENDENCY = 80
_ROOM_AN_ENTITY = 32

_NO_ENTITIES = EntitySpans(np.empty((0, 3), np.int32), np.zeros(1, np.int32))


class CompiledJson:
    def __init__(self, legend: Legend, fields: Sequence[str]) -> None:
        category_names, pos_tags, lemmatiser, self._entities, *_ = legend
        self._categories = phrases_of(map(json.dumps, category_names))
        self._legend = legend
        self._pos_phrases = phrases_of(map(json.dumps, pos_tags))
        self._fields = np.array([*map(COMPILED_FIELDS.index, fields)], np.int64)
        self._has_lemmas = lemmatiser is not None and "lemmas" in fields
        self._entity_openings = phrases_of(
            f'{{"label":{json.dumps(label)},"start":' for label in self._entities.labels
        )
        self._labels = [label for field, label in (("pos", POS), ("entities", ENTITIES)) if field in fields]
        self._has_tree = "tree" in fields

    def write(self, analysis: Analysis) -> list[bytes]:
        batch, scores, parses, _ = analysis
        columns = (parses.categories, *(scores.labels.get(label, ()) for label in self._labels))
        if any(len(column) != batch.n_words for column in columns):  # the kernel does not check its indices
            raise ValueError("the tags do not belong to this batch")
        n_nodes = len(parses.node_category) if self._has_tree else 0
        entities = _NO_ENTITIES
        if ENTITIES in self._labels:
            entities = self._entities.spans(scores.labels[ENTITIES], batch)
        lemmas = batch
        if self._has_lemmas:
            lemmas = from_tokens([self._legend.lemmas(batch.all_words(), scores.pos, parses.categories)])
        category_room, pos_room = self._categories.text.shape[1], self._pos_phrases.text.shape[1]
        out = np.empty(
            batch.n_sentences * (_ROOM_A_SENTENCE + category_room)
            + batch.n_words * (_ROOM_A_WORD + category_room + pos_room)
            + len(parses.dependency_head) * (_ROOM_A_DEPENDENCY + category_room)
            + len(entities.spans) * (_ROOM_AN_ENTITY + self._entity_openings.text.shape[1])
            + n_nodes * (ROOM_A_NODE + category_room)
            + LONGEST_ESCAPE * ((1 + self._has_tree) * len(batch.text) + len(lemmas.text)),
            np.uint8,
        )
        bounds = np.zeros(batch.n_sentences + 1, np.int64)
        _write(
            out, bounds, self._fields, _FIXED, self._categories, self._pos_phrases, self._entity_openings,
            batch, lemmas, scores.pos, entities, parses, TREE_PHRASES, tree_scratch(n_nodes),
        )  # fmt: skip
        written = out.data
        return [written[start:end].tobytes() for start, end in pairwise(bounds.tolist())]


@kernel
def _write(
    out: Bytes,
    bounds: NDArray[np.int64],
    fields: NDArray[np.int64],
    fixed: Phrases,
    categories: Phrases,
    pos_tags: Phrases,
    entity_openings: Phrases,
    batch: TokenBatch,
    lemmas: TokenBatch,
    pos: NDArray[np.uint8],
    entities: EntitySpans,
    parses: ParseBatch,
    tree_phrases: Phrases,
    scratch: NDArray[np.int32],
) -> None:
    """Every key and list item is followed by a comma, and the closing bracket replaces the last."""
    for sentence in range(len(bounds) - 1):
        first, last = batch.sentence_bounds[sentence], batch.sentence_bounds[sentence + 1]
        status, root, score = parses.status[sentence], parses.root[sentence], parses.score[sentence]
        is_analysed = status <= _LAST_ANALYSED
        last_tagged = last if is_analysed else first
        out[bounds[sentence]] = _OPEN_OBJECT
        at = bounds[sentence] + 1
        for field in fields:
            at = put_phrase(out, at, fixed, field)
            if field == _STATUS:
                at = put_phrase(out, at, fixed, _FIRST_STATUS + status)
            elif field == _REASON:
                at = put_phrase(out, at, fixed, _FIRST_REASON + status)
            elif field == _ROOT and root >= 0:
                at = put_phrase(out, at, categories, root)
            elif field == _SCORE and is_analysed and abs(score) < 1e12:
                at = put_score(out, at, score)
            elif field == _TREE and is_analysed:
                at = put_tree(out, at, tree_phrases, categories, batch, parses, sentence, scratch)
            elif field in (_ROOT, _SCORE, _TREE) or (
                field == _OFFSETS and first < last and batch.offsets[first, 0] < 0
            ):
                at = put_phrase(out, at, fixed, _NULL)
            else:
                out[at] = _OPEN_LIST
                at += 1
                if field == _WORDS:
                    at = _put_strings(out, at, batch.text, batch.word_bounds[first : last + 1])
                elif field == _LEMMAS:
                    at = _put_strings(out, at, lemmas.text, lemmas.word_bounds[first : last_tagged + 1])
                elif field == _OFFSETS:
                    at = _put_offsets(out, at, batch.offsets[first:last])
                elif field == _ENTITIES:
                    if is_analysed:
                        at = _put_entities(out, at, fixed, entity_openings, entities, sentence)
                elif field == _DEPENDENCIES:
                    at = _put_dependencies(out, at, fixed, categories, parses, sentence, first)
                else:
                    for word in range(first, last_tagged):
                        if field == _POS:
                            at = put_phrase(out, at, pos_tags, pos[word])
                        else:
                            at = put_phrase(out, at, categories, parses.categories[word])
                        out[at] = _COMMA
                        at += 1
                at -= out[at - 1] == _COMMA
                out[at] = _CLOSE_LIST
                at += 1
            out[at] = _COMMA
            at += 1
        out[at - 1], out[at] = _CLOSE_OBJECT, _NEWLINE
        bounds[sentence + 1] = at + 1


@routine
def _put_strings(out: Bytes, at: int, text: Bytes, bounds: NDArray[np.int32]) -> int:
    for i in range(len(bounds) - 1):
        at = put_json_string(out, at, text, bounds[i], bounds[i + 1])
        out[at] = _COMMA
        at += 1
    return at


@routine
def _put_offsets(out: Bytes, at: int, offsets: NDArray[np.int32]) -> int:
    for i in range(len(offsets)):
        out[at] = _OPEN_LIST
        at = put_natural(out, at + 1, offsets[i, 0])
        out[at] = _COMMA
        at = put_natural(out, at + 1, offsets[i, 1])
        out[at], out[at + 1] = _CLOSE_LIST, _COMMA
        at += 2
    return at


@routine
def _put_entities(
    out: Bytes, at: int, fixed: Phrases, openings: Phrases, entities: EntitySpans, sentence: int
) -> int:
    spans = entities.spans
    for i in range(entities.bounds[sentence], entities.bounds[sentence + 1]):
        at = put_natural(out, put_phrase(out, at, openings, spans[i, 0]), spans[i, 1])
        at = put_natural(out, put_phrase(out, at, fixed, _END), spans[i, 2])
        out[at], out[at + 1] = _CLOSE_OBJECT, _COMMA
        at += 2
    return at


@routine
def _put_dependencies(
    out: Bytes,
    at: int,
    fixed: Phrases,
    categories: Phrases,
    parses: ParseBatch,
    sentence: int,
    first_word: int,
) -> int:
    for i in range(parses.dependency_bounds[sentence], parses.dependency_bounds[sentence + 1]):
        head = parses.dependency_head[i]
        at = put_natural(out, put_phrase(out, at, fixed, _HEAD), head)
        at = put_phrase(out, at, fixed, _CATEGORY)
        at = put_phrase(out, at, categories, parses.categories[first_word + head])
        at = put_phrase(out, at, fixed, _SLOT)
        at = put_natural(out, at, parses.dependency_slot[i])
        at = put_phrase(out, at, fixed, _ARGUMENT)
        at = put_natural(out, at, parses.dependency_argument[i])
        at = put_phrase(out, at, fixed, _LONG_RANGE if parses.dependency_long_range[i] else _LOCAL)
        out[at] = _COMMA
        at += 1
    return at
