"""A structure as clauses, the boxes that they describe, and whether it is well formed."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ccgparse.english.words import word_set

ROLES = word_set(
    """Affector Agent Asset Attribute Beneficiary Causer ClockTime Co-Agent Co-Patient Co-Theme Colour Content
    ContentOf Context Creator DayOfMonth DayOfWeek Destination Duration Experiencer Finish Frequency Goal
    Instrument Location MadeOf Manner Material MonthOfYear Name Of Order Owner Part PartOf Participant Path
    Patient Pivot Product Quantity Recipient Result Role Source Start Stimulus Theme Time Title Topic Unit
    User Value YearOfCentury"""
)
COMPARISONS = word_set("EQU NEQ APX LES LEQ TPR TAB TIN SZP SXP SXN SXY STI SY1 SY2")
DISCOURSE = word_set("CONTINUATION CONTRAST EXPLANATION RESULT")
# Each operator's arguments: b is a box, and x a referent or a constant.
SIGNATURES = {
    **dict.fromkeys(ROLES | COMPARISONS, "xx"),
    **dict.fromkeys(["NOT", "POS", "NEC", "DRS"], "b"),
    **dict.fromkeys(["IMP", "DIS", *DISCOURSE], "bb"),
    "PRP": "xb",
    "REF": "x",
}
_SENSE = re.compile(r'"[nvar]\.[0-9]{2}"')


class Clause(NamedTuple):
    """A constant keeps its quotes. A concept's operator is its lemma, and its first argument its sense."""

    box: str
    operator: str
    arguments: tuple[str, ...]
    words: tuple[int, ...] = ()  # that it comes from

    @property
    def is_concept(self) -> bool:
        return len(self.arguments) == 2 and bool(_SENSE.fullmatch(self.arguments[0]))

    @property
    def signature(self) -> str:
        return "xx" if self.is_concept else SIGNATURES.get(self.operator, "")

    @property
    def boxes(self) -> list[str]:
        """Those that it holds."""
        return [name for name, kind in zip(self.arguments, self.signature, strict=False) if kind == "b"]

    @property
    def referents(self) -> list[str]:
        named = zip(self.arguments, self.signature, strict=False)
        return [name for name, kind in named if kind == "x" and not name.startswith('"')]


class Boxes:
    def __init__(self, clauses: Iterable[Clause]) -> None:
        self.referents: dict[str, list[str]] = defaultdict(list)
        self.conditions: dict[str, list[Clause]] = defaultdict(list)
        self.holders: dict[str, str] = {}
        self.homes: dict[str, list[str]] = defaultdict(list)  # the boxes that introduce each referent
        self.names: dict[str, None] = {}
        for clause in clauses:
            self.names |= dict.fromkeys([clause.box, *clause.boxes])
            self.holders |= dict.fromkeys(clause.boxes, clause.box)
            if clause.operator == "REF" and not clause.is_concept:
                self.referents[clause.box] += clause.referents
                for referent in clause.referents:
                    self.homes[referent].append(clause.box)
            else:
                self.conditions[clause.box].append(clause)

    def outermost(self) -> list[str]:
        """Of a well-formed structure: the presupposed boxes, each before its users, and then the main one."""
        order = TopologicalSorter(self._boxes_above()).static_order()
        return [box for box in order if box not in self.holders]

    def innermost_first(self) -> list[str]:
        """Of a well-formed structure: each box before the one that holds it."""
        held = {box: [name for clause in self.conditions[box] for name in clause.boxes] for box in self.names}
        return list(TopologicalSorter(held).static_order())

    def fault(self) -> str | None:
        """Why the structure is ill formed, if it is."""
        try:
            return next(self._faults(), None)
        except CycleError:
            return "a box is above itself"

    def _faults(self) -> Iterator[str]:
        for box, conditions in self.conditions.items():
            for clause in conditions:
                if len(clause.arguments) != len(clause.signature) or not clause.arguments:
                    yield f"{clause.operator} with these arguments is no operator"
            listed, related = (
                {name for c in conditions if c.operator in operators for name in c.boxes}
                for operators in (["DRS"], DISCOURSE)
            )
            if listed != related:
                yield f"the segments of {box} are not those of its discourse relations"
        yield from (f"{name} is both a box and a referent" for name in self.homes if name in self.names)
        direct, above = self._boxes_above(), dict[str, set[str]]()
        for box in TopologicalSorter(direct).static_order():
            above[box] = {box}.union(*(above[other] for other in direct[box]))
            for referent in (name for clause in self.conditions.get(box, ()) for name in clause.referents):
                if above[box].isdisjoint(self.homes.get(referent, ())):
                    yield f"{referent} is not introduced in {box} or above it"
        tops = {box for box in self.names if box not in self.holders}
        if sum(tops <= above[box] for box in tops) != 1:
            yield "there is not exactly one main box"

    def _boxes_above(self) -> dict[str, dict[str, None]]:
        """Directly. A presupposed box is above the whole of the outermost box that uses its referents."""
        above: dict[str, dict[str, None]] = {box: {} for box in self.names}
        tops = {box: self._top(box) for box in self.names}
        for box, conditions in self.conditions.items():
            for clause in conditions:
                for inner in (held := clause.boxes):
                    above[inner][box] = None
                if len(held) == 2 and clause.operator != "DIS":
                    above[held[1]][held[0]] = None
                for homes in (self.homes.get(referent, ()) for referent in clause.referents):
                    if homes and homes[0] not in self.holders and all(tops[h] != tops[box] for h in homes):
                        above[tops[box]][homes[0]] = None
        return above

    def _top(self, box: str) -> str:
        for _ in self.holders:  # bounded, in case of a loop
            if box not in self.holders:
                break
            box = self.holders[box]
        return box
