"""Putting absorbed punctuation where the search's normal form has it.

A model learns its attachments from these derivations, so they must be ones that the search can build:
a comma or stop joins the largest phrase on its left, and quotes and brackets join what they enclose.
"""

from collections import defaultdict
from itertools import count

from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.normal_form import CLOSERS, OPENERS
from ccgparse.grammar.rules import Rule, unary_results


def place_marks(derivation: Derivation, quotes: dict[int, list[Derivation]]) -> Derivation:
    """Absorb the marks anew, with `quotes`, which stand after so many words. Gives each subtree its span."""
    return _Placing(derivation, quotes).result


class _Placing:
    def __init__(self, derivation: Derivation, quotes: dict[int, list[Derivation]]) -> None:
        self._quotes, self._seen = quotes, 0
        self._words: list[Derivation] = []
        self._marks: dict[int, list[Derivation]] = defaultdict(list)  # by the number of words before them
        core = self._without_marks(derivation)
        self._marks[len(self._words)] += quotes.get(self._seen, [])
        self._starts = count()
        # By place, the marks that go left and those that go right, each with the widest span of its host.
        self._after: dict[int, list[tuple[Derivation, int]]] = defaultdict(list)
        self._before: dict[int, list[tuple[Derivation, int]]] = defaultdict(list)
        self._pair_marks()
        self.result = self._with_marks(core)

    def _without_marks(self, tree: Derivation) -> Derivation:
        if not tree.children:
            self._take_quotes()
            self._words.append(tree)
            return Derivation.leaf(tree.category, tree.word, tree.pos, len(self._words) - 1)
        if len(tree.children) == 2:
            left, right = tree.children
            if right.category.is_punctuation and tree.category is left.category:
                host = self._without_marks(left)
                self._set_aside(right)
                return host
            if left.category.is_punctuation and tree.category is right.category:
                self._set_aside(left)
                return self._without_marks(right)
        return Derivation.node(
            tree.category, tuple(map(self._without_marks, tree.children)), tree.head_is_left
        )

    def _set_aside(self, mark: Derivation) -> None:
        for child in mark.children:
            self._set_aside(child)
        if not mark.children:
            self._take_quotes()
            self._marks[len(self._words)].append(mark)

    def _take_quotes(self) -> None:
        if quotes := self._quotes.get(self._seen):
            self._marks[len(self._words)] += quotes
        self._seen += 1

    def _pair_marks(self) -> None:
        length = len(self._words)
        opened: dict[str, list[tuple[int, int | None]]] = {"QU": [], "RB": []}
        for place in range(length + 1):
            marks = self._marks.get(place, [])
            cut = len(marks) if place else 0
            while 0 < place < length and cut and marks[cut - 1].category.atom in OPENERS:
                cut -= 1
            for mark in marks[:cut]:
                start, atom = 0, mark.category.atom
                if atom in CLOSERS and opened[atom[1:]]:
                    start, index = opened[atom[1:]].pop()
                    if index is not None:
                        self._before[start][index] = (self._before[start][index][0], place)
                # What stands before a closing mark is enclosed too.
                self._after[place] = [(other, max(least, start)) for other, least in self._after[place]]
                self._after[place].append((mark, start))
            for mark in marks[cut:]:
                if mark.category.atom in OPENERS:
                    opened[mark.category.atom[1:]].append((place, len(self._before[place])))
                self._before[place].append((mark, length))
            if place < length and self._words[place].pos == "-LRB-":  # as a head
                opened["RB"].append((place, None))

    def _with_marks(self, tree: Derivation) -> Derivation:
        before: list[Derivation] = []
        after: list[Derivation] = []
        if (self._before.get(tree.start) or self._after.get(tree.end)) and not _is_raised(tree):
            waiting = self._before[tree.start]
            while waiting and (tree.end <= waiting[0][1] or not tree.children):
                before.append(self._placed(waiting.pop(0)[0]))
            waiting = self._after[tree.end]
            while waiting and not tree.category.conj and (tree.start >= waiting[-1][1] or not tree.children):
                after.insert(0, waiting.pop()[0])
        category = tree.category
        if tree.children:
            tree = Derivation.node(category, tuple(map(self._with_marks, tree.children)), tree.head_is_left)
        else:
            tree = self._placed(tree)
        for mark in reversed(before):
            tree = Derivation.node(category, (mark, tree), False)
        for mark in after:
            tree = Derivation.node(category, (tree, self._placed(mark)), True)
        return tree

    def _placed(self, leaf: Derivation) -> Derivation:
        return Derivation.leaf(leaf.category, leaf.word, leaf.pos, next(self._starts))


def _is_raised(tree: Derivation) -> bool:
    return len(tree.children) == 1 and any(
        option.category is tree.category and option.rule is not Rule.TYPE_CHANGE
        for option in unary_results(tree.children[0].category)
    )
