"""The field `ud` as JSON, for a whole batch."""

import json
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.compiling import compiling
from ccgparse.base.kernels import inlined, kernel
from ccgparse.derivations.analysis import UD, Analysis
from ccgparse.derivations.results import Status
from ccgparse.formats.parts.emit import Bytes, Phrases, phrases_of, put_natural, put_phrase
from ccgparse.formats.writer import Legend
from ccgparse.ud.graph import UdGraph

_NULL, _ENHANCED, _HEAD = range(3)
_FIXED = phrases_of(["null", ',"enhanced":[', '{"head":'])
_OPEN_LIST, _CLOSE_LIST, _CLOSE_OBJECT, _COMMA = b"[]},"
_LAST_ANALYSED = int(Status.FRAGMENTS)
_ROOM = 32  # for the numbers, keys and punctuation of a sentence, a word or an arc


def graph_of(legend: Legend, analysis: Analysis) -> UdGraph:
    """Checked, since kernels do not check their indices, and the model's file is read twice."""
    graph: UdGraph = analysis.found[UD]
    assert legend.ud
    last_label = max(graph.trees.relations.max(initial=0), graph.arc_labels.max(initial=0))
    if graph.trees.tags.max(initial=0) >= len(legend.ud.tags) or last_label >= len(legend.ud.labels):
        raise ValueError("the trees do not belong to this model")
    return graph


class UdJson:
    def __init__(self, legend: Legend) -> None:
        assert legend.ud
        self._legend = legend
        self._tags = phrases_of(
            f'{{"upos":{json.dumps(upos)},"features":{json.dumps(features)},"head":'
            for upos, features in legend.ud.tags
        )
        self._labels = phrases_of(f',"relation":{json.dumps(label)}' for label in legend.ud.labels)

    def __call__(self, analysis: Analysis) -> list[str]:
        """One list a sentence."""
        batch, graph = analysis.batch, graph_of(self._legend, analysis)
        out = np.empty(
            batch.n_sentences * _ROOM
            + batch.n_words * self._tags.text.shape[1]
            + (batch.n_words + len(graph.arc_heads)) * (_ROOM + self._labels.text.shape[1]),
            np.uint8,
        )
        bounds = np.zeros(batch.n_sentences + 1, np.int64)
        with compiling():
            _write(
                out,
                bounds,
                _FIXED,
                self._tags,
                self._labels,
                batch.sentence_bounds,
                analysis.parses.status,
                graph,
            )
        written = out.data
        return [str(written[start:end], "ascii") for start, end in pairwise(bounds.tolist())]


@kernel
def _write(
    out: Bytes,
    bounds: NDArray[np.int64],
    fixed: Phrases,
    tags: Phrases,
    labels: Phrases,
    sentence_bounds: NDArray[np.int32],
    status: NDArray[np.uint8],
    graph: UdGraph,
) -> None:
    """Every list item is followed by a comma, and the closing bracket replaces the last."""
    for sentence in range(len(status)):
        out[bounds[sentence]] = _OPEN_LIST
        at, first = bounds[sentence] + 1, sentence_bounds[sentence]
        for word in range(
            first, sentence_bounds[sentence + 1] if status[sentence] <= _LAST_ANALYSED else first
        ):
            at = put_phrase(out, at, tags, graph.trees.tags[word])
            at = _put_head(out, at, fixed, graph.trees.heads[word])
            at = put_phrase(out, put_phrase(out, at, labels, graph.trees.relations[word]), fixed, _ENHANCED)
            for arc in range(graph.arc_bounds[word], graph.arc_bounds[word + 1]):
                at = _put_head(out, put_phrase(out, at, fixed, _HEAD), fixed, graph.arc_heads[arc])
                at = put_phrase(out, at, labels, graph.arc_labels[arc])
                out[at], out[at + 1] = _CLOSE_OBJECT, _COMMA
                at += 2
            at -= out[at - 1] == _COMMA
            out[at], out[at + 1], out[at + 2] = _CLOSE_LIST, _CLOSE_OBJECT, _COMMA
            at += 3
        at -= out[at - 1] == _COMMA
        out[at] = _CLOSE_LIST
        bounds[sentence + 1] = at + 1


@inlined
def _put_head(out: Bytes, at: int, fixed: Phrases, head: int) -> int:
    """The arrays count words from 1, with 0 for the root, and JSON counts them from 0."""
    return put_natural(out, at, head - 1) if head else put_phrase(out, at, fixed, _NULL)
