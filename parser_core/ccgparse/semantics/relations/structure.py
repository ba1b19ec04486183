"""The relations that no lexical category carries: those of coordination and of type-changing rules."""

from collections.abc import Sequence
from typing import NamedTuple

from ccgparse.english.words import ADDING
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.relations.notation import Relation

_CHANGES = (Rule.TYPE_CHANGE, Rule.LEFT_PUNCTUATION_CHANGE, Rule.RIGHT_PUNCTUATION_CHANGE)
_CONJUNCTIONS = (Rule.CONJUNCTION, Rule.UNLIKE_CONJUNCTION)
_PUNCTUATION = (Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION)


class Coordination(NamedTuple):
    coordinator: int
    conjuncts: tuple[int, ...]  # heads, or the coordinators of inner coordinations
    is_apposition: bool = False


class _Phrase(NamedTuple):
    heads: tuple[int, ...]  # those of all its conjuncts
    name: int  # the word that stands for it: its head, or its coordinator
    modifies_as: str = ""  # the relation that it bears, if a rule made it a modifier
    coordinator: int | None = None  # of X[conj]


class Structure:
    """Inner coordinations come before those that hold them."""

    def __init__(self, trees: Sequence[Derivation]) -> None:
        self._conjunctions: dict[int, str] = {}
        self.modifiers: list[Relation] = []
        self._coordinations: dict[int, Coordination] = {}
        self._marks: set[int] = set()
        for tree in trees:
            fold(tree, self._phrase)
        self.coordinations = list(self._coordinations.values())

    def _phrase(self, tree: Derivation, children: list[_Phrase]) -> _Phrase:
        if not children:
            if tree.category.is_punctuation:
                self._marks.add(tree.start)
            elif tree.category.atom == "conj":
                self._conjunctions[tree.start] = "and" if tree.word.lower() in ADDING else tree.word.lower()
            return _Phrase((tree.start,), tree.start)
        head, other = children[tree.head], children[-1 - tree.head]
        if tree.rule in _CHANGES:
            return head._replace(modifies_as=_changed_relation(tree))
        if tree.rule in _CONJUNCTIONS:
            return head._replace(coordinator=other.name)
        if tree.rule is Rule.COORDINATION:
            return self._coordinated(tree, *children)
        if len(children) == 2 and tree.rule not in _PUNCTUATION and other.modifies_as:
            self.modifiers += [Relation(other.modifies_as, h, d) for h in head.heads for d in other.heads]
        return head

    def _coordinated(self, tree: Derivation, left: _Phrase, right: _Phrase) -> _Phrase:
        """Both "A , B and C" and "A and B and C" are one list."""
        assert right.coordinator is not None
        whole = Coordination(right.coordinator, (left.name, right.name))
        is_mark = right.coordinator in self._marks
        is_repeated = self._conjunctions.get(right.coordinator, "") == self._conjunctions.get(right.name)
        if (is_mark or is_repeated) and right.name in self._coordinations:
            rest = self._coordinations.pop(right.name)
            whole = Coordination(rest.coordinator, (left.name, *rest.conjuncts))
        elif is_mark and tree.category.atom == "NP":
            whole = whole._replace(is_apposition=True)
        self._coordinations[whole.coordinator] = whole
        return _Phrase(left.heads + right.heads, whole.coordinator, left.modifies_as)


def _changed_relation(tree: Derivation) -> str:
    if not tree.category.is_modifier:
        return ""
    if tree.rule is not Rule.TYPE_CHANGE:
        return "ta"
    return "cmod" if tree.children[0].category.target.feature == "dcl" else "xmod"
