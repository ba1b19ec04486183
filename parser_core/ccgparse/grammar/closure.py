"""Closing a set of lexical categories under the rules and the seen-rule filter."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from ccgparse.grammar.category import Category, parse_category, without_conj
from ccgparse.grammar.rules import Combination, Rule, combine, unary_results
from ccgparse.grammar.unification import without_features

Pair = tuple[Category, Category]

COMPOSITION = frozenset(rule for rule in Rule if rule.name.endswith("COMPOSITION"))
# These rules make no category larger than their inputs, so the closure stays finite without a filter.
_NEED_NO_EVIDENCE = frozenset(
    {
        Rule.FORWARD_APPLICATION,
        Rule.BACKWARD_APPLICATION,
        Rule.CONJUNCTION,
        Rule.COORDINATION,
        Rule.LEFT_PUNCTUATION,
        Rule.RIGHT_PUNCTUATION,
    }
)
_ALWAYS_NEED_EVIDENCE = COMPOSITION | {Rule.BACKWARD_CROSSED_SUBSTITUTION}
_MAX_DEGREE = 2


_VP, _ADVERB = r"(S\NP)", r"(S\NP)\(S\NP)"
_COMPLEMENTS = ("NP", "PP", "S", _VP)
# The compositions behind extraction, right node raising, adverb placement and argument clusters,
# which a small treebank may happen to lack.
_CORE_COMPOSITIONS = (
    *((f"{clause}/{_VP}", f"{_VP}/{gap}") for clause in ("S", _VP) for gap in _COMPLEMENTS),
    *((f"{clause}/{part}", f"{part}/NP") for clause in ("S", _VP) for part in ("S", "PP")),
    *((f"{_VP}/{gap}", _ADVERB) for gap in _COMPLEMENTS),
    (rf"({_VP}/NP)\({_VP}/NP/NP)", rf"{_VP}\({_VP}/NP)"),
    (rf"({_VP}/PP)\({_VP}/PP/NP)", rf"{_VP}\({_VP}/PP)"),
    (rf"{_VP}\({_VP}/NP)", _ADVERB),
)


class SeenRules:
    """Licenses composition and binary type-changing only on pairs like those of the training data.

    Pairs are compared without their features, so that one auxiliary composed with one transitive
    verb licenses them all. Where no pairs are known, only the core compositions are left, and every
    type-changing rule.
    """

    def __init__(self, pairs: Collection[tuple[str, str]]) -> None:
        self._knows_pairs = bool(pairs)
        self._shapes = {
            (_shape(parse_category(left)), _shape(parse_category(right)))
            for left, right in (*pairs, *_CORE_COMPOSITIONS)
        }

    def licenses(self, left: Category, right: Category, rule: Rule) -> bool:
        if rule in _NEED_NO_EVIDENCE or not (self._knows_pairs or rule in _ALWAYS_NEED_EVIDENCE):
            return True
        return (_shape(left), _shape(right)) in self._shapes

    def combine(self, left: Category, right: Category) -> list[Combination]:
        return [option for option in combine(left, right) if self.licenses(left, right, option.rule)]

    def outline(self, category: Category) -> Category:
        """What any two categories that unify have in common."""
        return _shape(category)


def close(lexicon: Sequence[Category], seen: SeenRules) -> dict[Pair, list[Combination]]:
    """Return every binary rule instance among the categories that the lexicon derives."""
    categories = list(dict.fromkeys(lexicon))
    known = set(categories)
    instances: dict[Pair, list[Combination]] = {}
    neighbours = _Neighbours(seen.outline)
    for category in categories:  # grows as it is read
        made = list(unary_results(category))
        for left, right in neighbours.add(category):
            if licensed := seen.combine(left, right):
                instances[left, right] = licensed
                made += licensed
        for option in made:
            if option.category not in known:
                known.add(option.category)
                categories.append(option.category)
    return instances


class _Neighbours:
    """Finds the pairs whose shapes could combine, which are few among all pairs."""

    def __init__(self, outline: Callable[[Category], Category]) -> None:
        self._outline = outline
        self._lefts: dict[object, list[Category]] = defaultdict(list)
        self._rights: dict[object, list[Category]] = defaultdict(list)

    def add(self, category: Category) -> list[Pair]:
        """Take in a category, and return its pairs with itself and with those before it."""
        as_left, as_right = self._keys(category, "/", "\\"), self._keys(category, "\\", "/")
        for key in as_left:
            self._lefts[key].append(category)
        pairs = [(left, category) for key in as_right for left in self._lefts[key]]
        pairs += [(category, right) for key in as_left for right in self._rights[key]]
        for key in as_right:
            self._rights[key].append(category)
        return list(dict.fromkeys(pairs))

    def _keys(self, category: Category, own_side: str, other_side: str) -> list[object]:
        """What a category seeks and offers on one side. Two neighbours may combine if they share a key."""
        shape = self._outline(category)
        keys: list[object] = [("conjunct", shape), ("mark", other_side)]
        if category.is_punctuation or category.atom == "conj":
            keys.append(("mark", own_side))
        if category.conj:
            return keys
        if shape.slash == "/":  # for substitution
            if own_side == "/":
                keys.append(("gapped", shape.result, shape.argument))
            elif shape.result.slash == "\\":
                keys.append(("gapped", shape.result.argument, shape.argument))
        if shape.slash == own_side:
            keys.append((own_side, shape.argument))
        for _ in range(_MAX_DEGREE + 1):
            keys.append((other_side, shape))
            if not shape.is_functor:
                break
            shape = shape.result
        return keys


def _shape(category: Category) -> Category:
    return without_features(without_conj(category))
