"""Trees in the place of a scorer's, so that tests of what is written need no network."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np

from ccgparse.derivations.heads import find_heads
from ccgparse.derivations.results import NONE
from ccgparse.formats.writer import UdLegend
from ccgparse.ud.labels import label_names
from ccgparse.ud.trees import UdTrees

LABELS = SimpleNamespace(relations=["root", "dep"], tags=[("X", ""), ("NOUN", "Number=Plur")])
UD_LEGEND = UdLegend(label_names(LABELS.relations), LABELS.tags)


def plain_trees(analysis):
    """The derivation's heads, with later fragments under the first. All words but the root are nouns."""
    governors, bounds = find_heads(analysis).governors, analysis.batch.sentence_bounds
    heads = np.zeros(len(governors), np.int16)
    for first, last in pairwise(bounds):
        own = governors[first:last]
        if first < last:
            root = np.argmax(own == NONE)
            heads[first:last] = np.where(own == NONE, root, own - first) + 1
            heads[first + root] = 0
    return UdTrees(heads, (heads > 0).astype(np.uint8), (heads > 0).astype(np.int16))


def load(folder, tables):
    return plain_trees
