"""Normal-form constraints, which spare the search most derivations that repeat a reading.

They depend on how a constituent was built, so the search works on states: a category and a form.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from ccgparse.grammar.category import Category
from ccgparse.grammar.closure import COMPOSITION, Pair
from ccgparse.grammar.rules import Combination, Rule, unary_results


class Form(IntEnum):
    PLAIN = 0
    COMPOSED = 1  # by harmonic composition, in the direction of its outer slash
    RAISED = 2
    PUNCTUATED = 3  # has absorbed a comma or a stop on its right
    EDGED = 4  # a root that has absorbed a mark which only the sentence's edge explains
    SUBSTITUTED = 5  # has a parasitic gap, which only an extracted phrase fills


State = tuple[Category, Form]


class Production(NamedTuple):
    """A rule instance on states. `right` is None for a unary rule."""

    left: State
    right: State | None
    result: State
    rule: Rule
    head_is_left: bool


OPENERS = frozenset({"LRB", "LQU"})
CLOSERS = frozenset({"RRB", "RQU"})

_FORWARD_COMPOSITION = frozenset({Rule.FORWARD_COMPOSITION, Rule.GENERALISED_FORWARD_COMPOSITION})
_HARMONIC = _FORWARD_COMPOSITION | {Rule.BACKWARD_COMPOSITION}
FORWARD = _FORWARD_COMPOSITION | {Rule.FORWARD_APPLICATION}
BACKWARD = (COMPOSITION - FORWARD) | {Rule.BACKWARD_APPLICATION}


def productions(
    lexicon: Sequence[Category], instances: Mapping[Pair, Sequence[Combination]], roots: Collection[Category]
) -> list[Production]:
    """Return the rule instances in normal form, on every state that the lexicon reaches."""
    constraints = _Constraints(instances, roots)
    pairs_of: dict[Category, list[Pair]] = defaultdict(list)
    for pair in instances:
        for category in dict.fromkeys(pair):
            pairs_of[category].append(pair)

    states = [(category, Form.PLAIN) for category in dict.fromkeys(lexicon)]
    known = set(states)
    visited: dict[Category, list[State]] = defaultdict(list)
    found: list[Production] = []
    for state in states:  # grows as it is read
        category = state[0]
        visited[category].append(state)
        new = list(_unary(state))
        for left, right in pairs_of[category]:
            if left is category:
                new += (made for other in visited[right] for made in constraints.binary(state, other))
            if right is category:
                others = (other for other in visited[left] if other != state)
                new += (made for other in others for made in constraints.binary(other, state))
        for production in new:
            if production.result not in known:
                known.add(production.result)
                states.append(production.result)
        found += new
    return found


def _unary(state: State) -> Iterator[Production]:
    category, form = state
    for rule, result, _ in unary_results(category):
        if rule is Rule.TYPE_CHANGE:
            if form in (Form.PLAIN, Form.COMPOSED):
                yield Production(state, None, (result, Form.PLAIN), rule, True)
        elif form is not Form.EDGED:
            yield Production(state, None, (result, Form.RAISED), rule, True)


class _Constraints:
    def __init__(self, instances: Mapping[Pair, Sequence[Combination]], roots: Collection[Category]) -> None:
        self._instances = instances
        self._roots = roots
        self._compositions: dict[Category, list[Pair]] = defaultdict(list)
        for pair, options in instances.items():
            for option in options:
                if option.rule in _HARMONIC:
                    self._compositions[option.category].append(pair)

    def binary(self, left: State, right: State) -> Iterator[Production]:
        for option in self._instances[left[0], right[0]]:
            if option.rule is Rule.RIGHT_PUNCTUATION:
                form = self._absorb(left, right, mark_is_right=True)
            elif option.rule is Rule.LEFT_PUNCTUATION:
                form = self._absorb(right, left, mark_is_right=False)
            else:
                form = self._combine(left, right, option)
            if form is not None:
                yield Production(left, right, (option.category, form), option.rule, option.head_is_left)

    def _absorb(self, host: State, mark: State, *, mark_is_right: bool) -> Form | None:
        """Quotes and brackets join what they enclose; other marks join the largest phrase on their left."""
        (category, form), atom = host, mark[0].atom
        if form in (Form.RAISED, Form.SUBSTITUTED) or (mark_is_right and mark[1] is Form.PUNCTUATED):
            return None
        if atom in (CLOSERS if mark_is_right else OPENERS):
            if form is Form.PUNCTUATED:
                return Form.PLAIN if mark_is_right else None
            return form
        if mark_is_right and atom not in OPENERS:
            return form if form is Form.EDGED else Form.PUNCTUATED
        return Form.EDGED if category in self._roots else None

    def _combine(self, left: State, right: State, option: Combination) -> Form | None:
        forms = (left[1], right[1])
        if Form.EDGED in forms or right[1] is Form.PUNCTUATED:
            return None
        if Form.RAISED in forms and option.rule not in COMPOSITION:
            return None  # Hockenmaier and Bisk: only composition needs type-raising
        if option.rule is Rule.BACKWARD_CROSSED_SUBSTITUTION:
            # The adjunct's gap is inside a clause, or any preposition could share its object with the verb.
            return Form.SUBSTITUTED if right[1] is Form.COMPOSED and left[1] is not Form.PUNCTUATED else None
        if left[1] is Form.SUBSTITUTED or (right[1] is Form.SUBSTITUTED and option.rule not in FORWARD):
            return None
        primary = left if option.rule in FORWARD else right if option.rule in BACKWARD else None
        if primary and primary[1] is Form.COMPOSED and self._can_regroup(left[0], right[0], option):
            return None  # Eisner: the output of composition is not a primary functor
        return Form.COMPOSED if option.rule in _HARMONIC else Form.PLAIN

    def _can_regroup(self, left: Category, right: Category, option: Combination) -> bool:
        """Whether (A B) C can always be built as A (B C), or the mirror image for backward rules.

        The filter and the bound on composition's degree may have removed that derivation, and then
        Eisner's constraint would lose the reading.
        """
        if option.rule in FORWARD:
            return all(
                any(option.category in self._made(a, bc, FORWARD) for bc in self._made(b, right, FORWARD))
                for a, b in self._compositions[left]
            )
        return all(
            any(option.category in self._made(ab, c, BACKWARD) for ab in self._made(left, b, BACKWARD))
            for b, c in self._compositions[right]
        )

    def _made(self, left: Category, right: Category, rules: Collection[Rule]) -> list[Category]:
        return [option.category for option in self._instances.get((left, right), ()) if option.rule in rules]
