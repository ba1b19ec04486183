"""Settling where each box belongs, so that the structure is well formed, and writing it as clauses."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from ccgparse.semantics.drs.clause_form import DISCOURSE, Clause
from ccgparse.semantics.drs.discourse import Box, Condition, Discourse, Referent

# A comment starts at a percent sign, and a constant ends at a quote, so they take their wide forms.
_IN_A_SYMBOL = str.maketrans(
    {"%": "％", '"': "＂"} | dict.fromkeys(map(chr, [*range(32), *range(127, 160)]), "\ufffd")
)


def clauses_of(discourse: Discourse) -> list[Clause]:
    writer = _Writer()
    for box in (*project(discourse), discourse.main):
        writer.write(box)
    return list(writer.clauses.values())


def project(discourse: Discourse) -> list[Box]:
    """The presuppositions that hold of the whole sentence. The others are moved to where they arose."""
    presupposed = [box for box in discourse.presupposed if box.conditions]
    while box := _unprojectable(discourse.main, presupposed):
        presupposed.remove(box)
        box.is_presupposed, home = False, box.above
        while home and home.above and not home.conditions and home in discourse.presupposed:
            home = home.above
        assert home
        _move(box, home)
    return presupposed


def _within(box: Box) -> Iterator[Box]:
    boxes = [box]
    while boxes:
        yield (box := boxes.pop())
        holding = [c.arguments for c in reversed(box.conditions) if isinstance(c.arguments[-1], Box)]
        boxes += [one for arguments in holding for one in arguments[::-1] if isinstance(one, Box)]


def _unprojectable(main: Box, presupposed: list[Box]) -> Box | None:
    """A presupposition stays where it arose if it uses a local referent, depends on itself or is not used."""
    needs: dict[Box, set[Box]] = {}
    for top in (main, *presupposed):
        boxes = set(_within(top))
        used = (
            one.itself.box
            for box in boxes
            for c in box.conditions
            for one in c.arguments
            if isinstance(one, Referent)
        )
        needs[top] = {home for home in used if home and home not in boxes}

    def reached(start: Box) -> set[Box]:
        found, waiting = set[Box](), [start]
        while waiting:
            waiting += (new := needs.get(waiting.pop(), set()) - found)
            found |= new
        return found

    used_by_main = reached(main)
    for box in reversed(presupposed):
        if (
            any(not home.is_presupposed for home in needs[box])
            or box not in used_by_main
            or box in reached(box)
        ):
            return box
    return None


def _move(source: Box, target: Box) -> None:
    for referent in source.referents:
        referent.box = target
    target.referents[:0], target.conditions[:0] = source.referents, source.conditions
    source.referents, source.conditions = [], []


class _Writer:
    def __init__(self) -> None:
        self.clauses: dict[tuple[str, str, tuple[str, ...]], Clause] = {}
        self._names: dict[Box | Referent, str] = {}
        self._counts = defaultdict[str, int](int)

    def write(self, top: Box) -> None:
        for box in _within(top):
            _clear_for_segments(box)
            referents = [one for one in box.referents if not one.same_as]
            if not (referents or box.conditions):
                referents.append(box.classify(None, Referent("x", box), "entity"))
            for referent in referents:
                self._add(box, Condition("REF", (referent,), referent.word))
            for condition in sorted(box.conditions, key=lambda c: c.word.places[:1] if c.word else ()):
                if condition.operator in DISCOURSE:
                    for segment in condition.arguments:
                        self._add(box, Condition("DRS", (segment,), None))
                    for pair in pairwise(condition.arguments):
                        self._add(box, condition._replace(arguments=pair))
                else:
                    self._add(box, condition)

    def _add(self, box: Box, condition: Condition) -> None:
        operator, arguments, word, _ = condition
        key = self._name(box, "b"), _symbol(operator), tuple([self._argument(box, one) for one in arguments])
        places = word.places if word else ()
        if earlier := self.clauses.get(key):
            places = tuple(sorted({*places, *earlier.words}))
        self.clauses[key] = Clause(*key, places)

    def _argument(self, box: Box, argument: Referent | Box | str) -> str:
        if isinstance(argument, Box):
            return self._name(argument, "b")
        if isinstance(argument, str):
            return f'"{_symbol(argument)}"'
        if (referent := argument.itself).box is None:
            return f'"{referent.sort}"'
        if referent.box is not box and not box.sees(
            referent
        ):  # what is out of reach becomes something that is merely there
            referent = Referent(referent.sort, box)
            self._add(box, Condition("REF", (referent,), None))
        return self._name(referent, referent.sort)

    def _name(self, named: Box | Referent, letter: str) -> str:
        if named not in self._names:
            self._counts[letter] += 1
            self._names[named] = f"{letter}{self._counts[letter]}"
        return self._names[named]


def _clear_for_segments(box: Box) -> None:
    """By convention a box with segments holds nothing else, so the rest goes into the first, if it can."""
    relations = [c for c in box.conditions if c.operator in DISCOURSE]
    if len(relations) == 1 and not box.is_presupposed and isinstance(first := relations[0].arguments[0], Box):
        is_shared = box.is_restrictor or box.is_followed
        if not is_shared and not any(c.operator in DISCOURSE for c in first.conditions):
            box.conditions.remove(relations[0])
            for held in (one for c in box.conditions for one in c.arguments if isinstance(one, Box)):
                held.above = first if held.above is box else held.above
            _move(box, first)
            box.conditions = relations


def _symbol(text: str) -> str:
    return text if text.isalnum() else "~".join(text.split()).translate(_IN_A_SYMBOL) or "_"
