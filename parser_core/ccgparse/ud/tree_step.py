"""The step `ud_tree`: from derivations to basic UD trees."""

from collections.abc import Callable

import numpy as np

from ccgparse.base.kernels import math_kernel
from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import VECTORS
from ccgparse.taggers.lstm.activations import Floats
from ccgparse.taggers.lstm.products import Levels, fastest_levels
from ccgparse.ud.evidence import Evidence, EvidenceReader, GivenTrees
from ccgparse.ud.labelling import Labelling, Penalties, choose_labels
from ccgparse.ud.network import Activations, Network, encode, score_heads, score_labels
from ccgparse.ud.scorer import UdScorer
from ccgparse.ud.search import Chart, find_tree, is_projective_tree, new_chart
from ccgparse.ud.trees import UdTrees


def load(folder: ModelFolder, tables: Tables) -> Callable[[Analysis], UdTrees]:
    scorer = UdScorer.open(folder)
    reader, finder = EvidenceReader(scorer.labels, tables.category_names, folder.pos_tags), TreeFinder(scorer)
    return lambda analysis: finder.find(
        analysis.scores.labels[VECTORS], reader.read(analysis.batch, GivenTrees.of_parses(analysis))
    )


class TreeFinder:
    """A sentence's tree is the same in any batch. Not for use by two threads at once."""

    def __init__(self, scorer: UdScorer, levels: Levels | None = None) -> None:
        levels = levels or fastest_levels()
        self._network, self._penalties = Network.of(scorer, levels), Penalties.of(scorer.weights)
        self._room = (
            Activations.new(MAX_WORDS, scorer, levels),
            new_chart(MAX_WORDS),
            Labelling.new(MAX_WORDS, len(scorer.labels.relations), len(scorer.labels.tags)),
            np.empty(MAX_WORDS, np.int64),
        )

    def find(self, vectors: Floats, evidence: Evidence) -> UdTrees:
        """A sentence with no candidates hangs from its first word, by the first labels after `root`."""
        count = len(evidence.governors)
        if vectors.shape != (count, self._network.features.shape[1]):
            raise ValueError("the tagger's vectors do not fit the UD scorer")
        trees = UdTrees(np.ones(count, np.int16), np.ones(count, np.uint8), np.zeros(count, np.int16))
        _find_trees(
            self._network, self._penalties, np.ascontiguousarray(vectors), evidence, *self._room, trees
        )
        return trees


@math_kernel
def _find_trees(
    network: Network,
    penalties: Penalties,
    vectors: Floats,
    evidence: Evidence,
    room: Activations,
    chart: Chart,
    labelling: Labelling,
    heads: np.ndarray,
    trees: UdTrees,
) -> None:
    bounds = evidence.sentence_bounds
    for sentence in range(len(bounds) - 1):
        first, stop = np.int64(bounds[sentence]), np.int64(bounds[sentence + 1])
        if evidence.candidates.bounds[first] == evidence.candidates.bounds[stop]:
            if stop > first:
                trees.heads[first] = trees.relations[first] = 0
            continue
        length = stop - first
        encode(network, vectors, evidence, first, length, room)
        score_heads(network, evidence, first, length, room, heads)
        if not is_projective_tree(heads, length):
            find_tree(room.scores, length, chart, heads)
        score_labels(
            network, evidence, first, heads[:length], room, labelling.relation_logits, labelling.tag_logits
        )
        choose_labels(penalties, labelling, heads, trees.relations[first:stop], trees.tags[first:stop])
        for word in range(length):
            trees.heads[first + word] = (heads[word] + 1) * (heads[word] != word)
