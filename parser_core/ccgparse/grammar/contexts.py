"""Which supertags can stand next to a constituent in a complete parse.

These are the FIRST, LAST, PRECEDE and FOLLOW sets of the grammar's states. The search adds what the
two neighbouring words must pay for a fitting tag to its outside bound.
"""

from collections.abc import Collection, Sequence

# A rule instance on state numbers: left child, right child or None, and result.
Triple = tuple[int, int | None, int]


def context_sets(
    rules: Sequence[Triple], roots: Collection[int], n_states: int, n_tags: int
) -> list[tuple[int, int, int, int]]:
    """Return four sets of tags for each state, as bits. Bit `n_tags` is the edge of the sentence.

    They are the tags that may come before and after the state when it is a left child, and then
    the same when it is a right child. States below `n_tags` are the tags themselves.
    """
    tags = [1 << state if state < n_tags else 0 for state in range(n_states)]
    first = _spread(tags, {(left, result) for left, _, result in rules})
    last = _spread(tags, {(left if right is None else right, result) for left, right, result in rules})

    before_right, after_left = [0] * n_states, [0] * n_states
    for left, right, _ in rules:
        if right is not None:
            before_right[right] |= last[left]
            after_left[left] |= first[right]

    # A child inherits its parent's neighbour on the side that they share.
    to_only = {(result, left) for left, right, result in rules if right is None}
    to_left = {(result, left) for left, right, result in rules if right is not None}
    to_right = {(result, right) for _, right, result in rules if right is not None}
    edge = [1 << n_tags if state in roots else 0 for state in range(n_states)]
    before = _spread([a | b for a, b in zip(edge, before_right, strict=True)], to_left | to_only)
    after = _spread([a | b for a, b in zip(edge, after_left, strict=True)], to_right | to_only)

    before_left, after_right = [0] * n_states, [0] * n_states
    for parent, child in to_left:
        before_left[child] |= before[parent]
    for parent, child in to_right:
        after_right[child] |= after[parent]
    columns = (_spread(sets, to_only) for sets in (before_left, after_left, before_right, after_right))
    return list(zip(*columns, strict=True))


def _spread(sets: Sequence[int], edges: Collection[tuple[int, int]]) -> list[int]:
    """Add each edge's source set to its target's until nothing changes."""
    spread = list(sets)
    while True:
        previous = spread.copy()
        for source, target in edges:
            spread[target] |= spread[source]
        if spread == previous:
            return spread
