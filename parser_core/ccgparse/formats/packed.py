"""Adds each derivation to its JSON object as packed nodes, with no work in Python for a word."""

from itertools import pairwise

import numpy as np

from ccgparse.api.tree import PACKED_NODE, PACKED_TREE
from ccgparse.derivations.results import NONE, ParseBatch
from ccgparse.formats.writer import Records, Writer, records_of
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch

_NODE = np.dtype([("category", "<u4"), ("rule", "u1"), ("arity", "u1"), ("head", "u1")])
_RECORD = b'%%b,"%b":"%%b"}\n' % PACKED_TREE.encode()


class PackedTreeWriter:
    def __init__(self, json_writer: Writer) -> None:
        self._json = json_writer
        self.labels = json_writer.labels

    def write(self, batch: TokenBatch, scores: Scores, parses: ParseBatch) -> Records:
        nodes = np.empty(len(parses.node_category), _NODE)
        is_binary = parses.node_right != NONE
        nodes["category"], nodes["rule"] = parses.node_category, parses.node_rule
        nodes["arity"] = np.where(is_binary, 2, parses.node_left != NONE)
        nodes["head"] = is_binary & ~parses.node_head_is_left
        packed = nodes.tobytes().hex().encode()
        spans = pairwise((parses.node_bounds.astype(np.int64) * 2 * PACKED_NODE.size).tolist())
        data, bounds = self._json.write(batch, scores, parses)
        return records_of(
            _RECORD % (data[first : last - 2], packed[start:end])
            for (first, last), (start, end) in zip(pairwise(bounds.tolist()), spans, strict=True)
        )
