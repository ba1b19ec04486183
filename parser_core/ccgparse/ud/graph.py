"""The step that adds enhanced dependencies to a batch's trees, as the EWT treebank writes them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import kernel, routine
from ccgparse.derivations.analysis import UD_TREE, Analysis
from ccgparse.derivations.results import ParseBatch
from ccgparse.semantics.graph.rows import blank
from ccgparse.text.lexicon import word_key_at
from ccgparse.ud.enhanced.derivation import SlotRoles, read_dependencies, slot_roles
from ccgparse.ud.enhanced.markers import mark_labels
from ccgparse.ud.enhanced.relatives import find_pronouns, link_antecedent
from ccgparse.ud.enhanced.sentence import MAX_ARCS, Sentence, Word, add_arc, note_argument
from ccgparse.ud.enhanced.sharing import find_controller, share_arguments, share_heads
from ccgparse.ud.labels import inventory_of, spelling_of
from ccgparse.ud.scorer import UdScorer
from ccgparse.ud.trees import UdTrees

if TYPE_CHECKING:
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder


class UdGraph(NamedTuple):
    """Word w of the batch owns the arcs arc_bounds[w]:arc_bounds[w + 1], which are sorted by head.

    Every word can be reached from the root. No arc is a loop, and no two join the same words one way.
    """

    trees: UdTrees
    arc_bounds: NDArray[np.int32]
    arc_heads: NDArray[np.int16]  # from 1 within the sentence; 0 for the root
    arc_labels: NDArray[np.int16]  # into `label_names`


def load(folder: "ModelFolder", tables: "Tables") -> "Enhancer":
    labels = UdScorer.open(folder).labels
    return Enhancer(labels.relations, labels.tags, tables.category_names)


class Enhancer:
    def __init__(
        self, relations: Sequence[str], tags: Sequence[tuple[str, str]], category_names: Sequence[str]
    ) -> None:
        self._known = inventory_of(relations, tags)
        self._roles = slot_roles(category_names)

    def __call__(self, analysis: Analysis) -> UdGraph:
        batch = analysis.batch
        rows = int(batch.lengths.max(initial=0)) + 1
        space = Sentence(
            blank(Word, rows + 1),
            np.empty(rows, np.int64),
            np.empty((rows, MAX_ARCS, 2), np.int16),
            self._known,
        )
        bounds = np.zeros(batch.n_words + 1, np.int32)
        heads, labels = np.empty((2, MAX_ARCS * batch.n_words), np.int16)
        graph = UdGraph(analysis.found[UD_TREE], bounds, heads, labels)
        _enhance(
            graph, space, batch.text, batch.word_bounds, batch.sentence_bounds, analysis.parses, self._roles
        )
        return graph._replace(arc_heads=heads[: bounds[-1]], arc_labels=labels[: bounds[-1]])


@kernel
def _enhance(
    graph: UdGraph,
    space: Sentence,
    text: NDArray[np.uint8],
    word_bounds: NDArray[np.int32],
    sentence_bounds: NDArray[np.int32],
    parses: ParseBatch,
    roles: SlotRoles,
) -> None:
    """The last of the words in `space` stays blank."""
    for sentence in range(len(sentence_bounds) - 1):
        first, n_words = sentence_bounds[sentence], sentence_bounds[sentence + 1] - sentence_bounds[sentence]
        s = Sentence(space.words[: n_words + 1], space.order[:n_words], space.arcs, space.known)
        for at in range(n_words + 1):
            s.words[at] = space.words[-1]
        _read_tree(s, graph.trees, first, text, word_bounds[first:])
        mark_labels(s, text, word_bounds[first:])
        find_pronouns(s)
        read_dependencies(s, parses, roles, sentence, first)
        _add_arcs(s)
        _write(s, graph, first)


@routine
def _read_tree(
    s: Sentence, trees: UdTrees, first: int, text: NDArray[np.uint8], word_bounds: NDArray[np.int32]
) -> None:
    for at in range(len(s.words) - 1, 0, -1):
        word, i = s.words[at], first + at - 1
        word.head, word.label = trees.heads[i], trees.relations[i]
        word.relation, word.tag = s.known.labels[word.label], s.known.tags[trees.tags[i]]
        key = word_key_at(text, word_bounds[at - 1], word_bounds[at], np.int64(0))
        word.spelling = spelling_of(s.known.spellings, key)
        head, relation = s.words[word.head], word.relation
        word.next_sibling, head.first_child = head.first_child, at
        head.has_expletive |= relation.is_expletive
        head.has_copula |= relation.is_copula
        head.has_passive_auxiliary |= relation.is_passive_auxiliary
        head.has_stranded_preposition |= relation.is_oblique and word.tag.is_preposition
        if relation.is_complement and word.tag.is_verb:
            head.complement = at
    found = 0
    for read in range(-1, len(s.order)):
        child = s.words[s.order[read] if read >= 0 else 0].first_child
        while child:
            s.order[found], child, found = child, s.words[child].next_sibling, found + 1


@routine
def _add_arcs(s: Sentence) -> None:
    """From the top down, so that a word has all its arguments before it hands them on."""
    for at in range(1, len(s.words)):
        add_arc(s, at, s.words[at].head, s.words[at].label)
        note_argument(s, at, s.words[at].head, s.words[at].label)
    for at in s.order:
        word = s.words[at]
        if word.antecedent:
            link_antecedent(s, at)
        if word.relation.is_conjunct:
            share_arguments(s, at)
        elif word.relation.is_open_complement:
            find_controller(s, at)
    for at in s.order:
        if s.words[at].relation.is_conjunct:
            share_heads(s, at)


@routine
def _write(s: Sentence, graph: UdGraph, first: int) -> None:
    end = graph.arc_bounds[first]
    for at in range(1, len(s.words)):
        for arc in range(s.words[at].n_arcs):
            graph.arc_heads[end], graph.arc_labels[end] = s.arcs[at, arc, 0], s.arcs[at, arc, 1]
            end += 1
        graph.arc_bounds[first + at] = end
