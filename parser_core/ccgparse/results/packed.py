"""Derivations as bytes after a record's line of JSON, so that a `Tree` costs nothing until it is read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ccgparse.derivations.results import NONE, ParseBatch
from ccgparse.formats.writer import Records, Writer, records_of
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.rules import Rule
from ccgparse.model.scores import Scores
from ccgparse.results.tree import FRAGMENTS, Offsets, Tree, offsets_of
from ccgparse.text.batch import TokenBatch

# A derivation is its size in bytes and then its nodes, children before their parent.
_SIZE_BYTES = 4
_NODE = np.dtype([("category", "<u4"), ("rule", "u1"), ("arity", "u1"), ("head", "u1")])
_RULE_NAMES = {rule.value: rule.name.lower() for rule in Rule}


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
        packed = nodes.tobytes()
        spans = pairwise((parses.node_bounds.astype(np.int64) * _NODE.itemsize).tolist())
        return records_of(
            line + (end - start).to_bytes(_SIZE_BYTES) + packed[start:end]
            for line, (start, end) in zip(self._json.write(batch, scores, parses).split(), spans, strict=True)
        )


def each_packed(packed: bytes) -> Iterator[bytes]:
    """The derivations that follow a line: the best parse's, and then those of its alternatives."""
    start = 0
    while start < len(packed):
        end = start + _SIZE_BYTES + int.from_bytes(packed[start : start + _SIZE_BYTES])
        yield packed[start:end]
        start = end


def unpack_tree(
    packed: bytes, names: Sequence[str], words: Sequence[str], offsets: Offsets, *, is_full: bool
) -> Tree | None:
    trees: list[Tree] = []
    for category, number, arity, head in np.frombuffer(packed[_SIZE_BYTES:], _NODE).tolist():
        name, rule = parse_category(names[category]).text, _RULE_NAMES[number]
        if arity:
            children = tuple(trees[-arity:])
            span = children[0].start, children[-1].end
            trees[-arity:] = [Tree(name, rule, *span, head, children, offsets=offsets_of(offsets, *span))]
        else:
            start = trees[-1].end if trees else 0
            trees.append(
                Tree(
                    name,
                    rule,
                    start,
                    start + 1,
                    word=words[start],
                    offsets=offsets_of(offsets, start, start + 1),
                )
            )
    if not trees:
        return None
    whole = offsets_of(offsets, 0, len(words))
    return trees[0] if is_full else Tree(None, FRAGMENTS, 0, len(words), children=tuple(trees), offsets=whole)
