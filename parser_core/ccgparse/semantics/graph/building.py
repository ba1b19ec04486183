"""The step that makes a batch's `Graph`."""

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import NONE, ParseBatch
from ccgparse.grammar.category import parse_category
from ccgparse.model.scores import POS
from ccgparse.semantics.graph.categories import Shape, Slot, Tag
from ccgparse.semantics.graph.helpers import find_main_verbs
from ccgparse.semantics.graph.lexicon import entries_of, lexicon
from ccgparse.semantics.graph.phrases import read_branch, read_leaf
from ccgparse.semantics.graph.rows import blank, table_of
from ccgparse.semantics.graph.sentence import Graph, Link, Main, Node, Sentence, Word, sentence_of
from ccgparse.semantics.relations.slots import Role, slots_of
from ccgparse.text.batch import bounds_of

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder


class _Model(NamedTuple):
    shapes: list[Shape]
    slots: list[Slot]
    first_slots: NDArray[np.int32]  # of each category
    tags: list[Tag]


class _Words(NamedTuple):
    sentence_bounds: NDArray[np.int32]
    spellings: NDArray[np.int64]
    tags: NDArray[np.uint8]


def load(folder: "ModelFolder", tables: "Tables") -> "GraphBuilder":
    return GraphBuilder(tables.category_names, folder.pos_tags)


class GraphBuilder:
    def __init__(self, category_names: Sequence[str], pos_tags: Sequence[str]) -> None:
        categories = [*map(parse_category, category_names)]
        slots = [*map(slots_of, categories)]
        self._model = _Model(
            table_of(Shape, categories),
            table_of(Slot, chain(*slots)),
            bounds_of([*map(len, slots)]),
            table_of(Tag, pos_tags or [""]),
        )

    def __call__(self, analysis: Analysis) -> Graph:
        batch, scores, parses, _ = analysis
        tags = scores.labels[POS] if POS in scores.labels else np.zeros(batch.n_words, np.uint8)
        lengths = np.where(np.diff(parses.node_bounds) > 0, batch.lengths, 0).astype(np.int64)
        # Kernels do not check for room. A rule can link two words once, and a word can stand for any other.
        pairs = int(lengths @ lengths)
        tables = Sentence(
            blank(Word, int(lengths.sum()) + batch.n_sentences),
            blank(Node, len(parses.node_rule)),
            blank(Link, len(parses.dependency_head) + pairs // 2),
            blank(Main, pairs),
            lexicon(),
        )
        graph = Graph(tables, np.zeros((batch.n_sentences + 1, 4), np.int64))
        graph.starts[:, 0], graph.starts[:, 1] = bounds_of(lengths + 1), parses.node_bounds
        _build(graph, self._model, _Words(batch.sentence_bounds, entries_of(batch.all_words()), tags), parses)
        return graph


@kernel
def _build(graph: Graph, model: _Model, given: _Words, parses: ParseBatch) -> None:
    starts = graph.starts
    for sentence in range(len(starts) - 1):
        starts[sentence + 1, 2], starts[sentence + 1, 3] = len(graph.tables.links), len(graph.tables.mains)
        s, first = sentence_of(graph, sentence), given.sentence_bounds[sentence]
        _read_words(s, model, given, parses.categories, first)
        n_links = _read_links(s, model, parses, sentence, first)
        n_links = _read_nodes(s, model, parses, sentence, n_links)
        starts[sentence + 1, 2] = starts[sentence, 2] + n_links
        starts[sentence + 1, 3] = starts[sentence, 3] + find_main_verbs(s)


@routine
def _read_words(s: Sentence, model: _Model, given: _Words, categories: NDArray[np.int16], first: int) -> None:
    for at in range(len(s.words)):
        word = s.words[at]
        word.main = word.outer = word.change = word.coordinator = word.coordination = NONE
        if at < len(s.words) - 1:
            word.spelling = s.lexicon[given.spellings[first + at]]
            word.tag = model.tags[given.tags[first + at]]
            word.category = model.shapes[categories[first + at]]
            word.is_condition = word.spelling.opens_a_condition and word.category.modifies


@routine
def _read_links(s: Sentence, model: _Model, parses: ParseBatch, sentence: int, first: int) -> int:
    n_links = 0
    for i in range(parses.dependency_bounds[sentence], parses.dependency_bounds[sentence + 1]):
        head, link = parses.dependency_head[i], s.links[n_links]
        word = s.words[head]
        slot = model.slots[model.first_slots[parses.categories[first + head]] + parses.dependency_slot[i] - 1]
        role = Role.SUBJECT.value if slot.role == Role.OBJECT and word.is_condition else slot.role
        if role == Role.OBJECT and word.category.takes_subjectless_clause:
            continue
        link.head, link.filler, link.role, link.slot = head, parses.dependency_argument[i], role, slot
        link.is_long_range = parses.dependency_long_range[i]
        if word.last_link == 0:
            word.first_link = n_links
        word.last_link = n_links = n_links + 1
        if word.category.modifies_a_preposition and word.tag.is_preposition:
            s.words[link.filler].outer = head
    return n_links


@routine
def _read_nodes(s: Sentence, model: _Model, parses: ParseBatch, sentence: int, n_links: int) -> int:
    n_leaves = 0
    for at in range(len(s.nodes)):
        node, i = s.nodes[at], parses.node_bounds[sentence] + at
        node.category = model.shapes[parses.node_category[i]]
        node.rule, node.left, node.right = parses.node_rule[i], parses.node_left[i], parses.node_right[i]
        if node.left == NONE:
            read_leaf(s, at, n_leaves)
            n_leaves += 1
        else:
            n_links = read_branch(s, at, parses.node_head_is_left[i], n_links)
    return n_links
