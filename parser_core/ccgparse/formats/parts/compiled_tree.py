"""The `tree` field, written from the arrays straight to bytes."""

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE, ParseBatch
from ccgparse.formats.parts.emit import Bytes, Phrases, phrases_of, put_json_string, put_natural, put_phrase
from ccgparse.grammar.rules import Rule
from ccgparse.text.batch import TokenBatch

ROOM_A_NODE = 128  # in bytes, without its category and its word

_CATEGORY, _END, _WORD, _FIRST_LEADS, _SECOND_LEADS, _FRAGMENTS, _NONE_LEADS, _FIRST_RULE = range(8)
TREE_PHRASES = phrases_of(
    [
        *('{"category":', ',"end":', ',"word":', ',"head":0,"children":[', ',"head":1,"children":['),
        *('{"category":null,"rule":"fragments","start":0,"end":', ',"head":null,"children":['),
        *(f',"rule":"{Rule(number).name.lower()}","start":' for number in range(max(Rule) + 1)),
    ]
)
_CLOSE_LIST, _CLOSE_OBJECT, _COMMA = b"]},"


def tree_scratch(n_nodes: int) -> NDArray[np.int32]:
    return np.empty((3, n_nodes + 1), np.int32)


@routine
def put_tree(
    out: Bytes,
    at: int,
    fixed: Phrases,
    categories: Phrases,
    batch: TokenBatch,
    parses: ParseBatch,
    sentence: int,
    scratch: NDArray[np.int32],
) -> int:
    """The stack holds the nodes still to write, and NONE where a list of children ends."""
    first, ends, roots, stack = parses.node_bounds[sentence], scratch[0], scratch[1], scratch[2]
    n_words = n_roots = 0
    for node in range(first, parses.node_bounds[sentence + 1]):  # a parent takes its children's place
        n_words += int(parses.node_left[node] == NONE)
        n_roots += 1 - int(parses.node_left[node] != NONE) - int(parses.node_right[node] != NONE)
        ends[node], roots[n_roots - 1] = n_words, node
    size = start = 0
    if parses.root[sentence] == NONE:
        at = put_natural(out, put_phrase(out, at, fixed, _FRAGMENTS), n_words)
        at = put_phrase(out, at, fixed, _NONE_LEADS)
        stack[0], size = NONE, 1
    for i in range(n_roots):
        stack[size + i] = roots[n_roots - 1 - i]
    size += n_roots
    while size:
        size -= 1
        node = stack[size]
        if node == NONE:  # the bracket replaces the last child's comma
            out[at - 1], out[at], out[at + 1] = _CLOSE_LIST, _CLOSE_OBJECT, _COMMA
            at += 2
            continue
        at = put_phrase(out, put_phrase(out, at, fixed, _CATEGORY), categories, parses.node_category[node])
        at = put_natural(out, put_phrase(out, at, fixed, _FIRST_RULE + parses.node_rule[node]), start)
        at = put_natural(out, put_phrase(out, at, fixed, _END), ends[node])
        left, right = parses.node_left[node], parses.node_right[node]
        if left == NONE:
            word = batch.sentence_bounds[sentence] + start
            at = put_phrase(out, at, fixed, _WORD)
            at = put_json_string(out, at, batch.text, batch.word_bounds[word], batch.word_bounds[word + 1])
            out[at], out[at + 1] = _CLOSE_OBJECT, _COMMA
            at, start = at + 2, start + 1
        else:
            first_leads = right == NONE or parses.node_head_is_left[node]
            at = put_phrase(out, at, fixed, _FIRST_LEADS if first_leads else _SECOND_LEADS)
            stack[size], stack[size + 1] = NONE, first + right
            size += 2 if right == NONE else 3
            stack[size - 1] = first + left
    return at - 1
