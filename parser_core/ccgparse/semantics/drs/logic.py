"""A structure as a first-order formula in TPTP's notation.

Every predicate takes a possible world first. A modal ranges over the worlds that are accessible, and a
proposition over those in which it holds. Names, the speaker and the like are constants. Senses are left
out, since two sentences may be given different ones for the same word.
"""

import re
from collections.abc import Sequence

from ccgparse.semantics.drs.clause_form import DISCOURSE, ROLES, Boxes, Clause

_ACTUAL = "actual"
_UNSAFE = re.compile(r"[^a-z0-9_]")
_PREDICATES = {"male": ["male", "person"], "female": ["female", "person"], "entity": [], "time": []}
_MODALS = {
    "POS": "(? [{0}] : (accessible({1},{0}) & {2}))",
    "NEC": "(! [{0}] : (accessible({1},{0}) => {2}))",
}


def formula(clauses: Sequence[Clause], *, is_asked: bool = False) -> str:
    """What a question presupposes of names is taken for granted, and the rest is to be proved."""
    return _Translation(clauses).whole(is_asked)


def _atom(prefix: str, text: str) -> str:
    """Any other character becomes its number between capitals, so no word can be taken for syntax."""
    return prefix + _UNSAFE.sub(
        lambda found: "_" if found[0] in "~-" else f"U{ord(found[0]):x}X", text.lower()
    )


def _all_of(parts: Sequence[str]) -> str:
    return "$true" if not parts else parts[0] if len(parts) == 1 else f"({' & '.join(parts)})"


class _Translation:
    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._boxes = boxes = Boxes(clauses)
        *self._presupposed, self._main = boxes.outermost()
        self._constants = {
            clause.arguments[0]: _atom("c_", clause.arguments[1][1:-1])
            for box in self._presupposed
            for clause in boxes.conditions[box]
            if clause.operator == "Name"
            and clause.arguments[1] != '"?"'
            and clause.arguments[0] in boxes.referents[box]
        }
        concepts = {(c.operator, c.arguments[1]) for c in clauses if c.is_concept}
        self._parts: dict[str, list[str]] = {}
        self._themes = {c.arguments[0]: c.arguments[1] for c in clauses if c.operator == "Theme"}
        self._copulas = {referent for lemma, referent in concepts if lemma == "be"}
        described = {c.arguments[0] for c in clauses if c.operator in ROLES - {"Theme", "Time"}}
        self._existentials = self._copulas - described  # "there is" adds nothing to its quantifier
        for clause in clauses:
            if clause.operator == "Part" and ("group", clause.arguments[0]) in concepts:
                self._parts.setdefault(clause.arguments[0], []).append(clause.arguments[1])
        self._worlds: dict[str, str] = {}
        self._bodies: dict[str, list[str]] = {}
        order = boxes.innermost_first()
        for box in reversed(order):
            world = self._worlds.setdefault(box, _ACTUAL)
            for clause in boxes.conditions[box]:
                is_elsewhere = clause.operator in (*_MODALS, "PRP")
                self._worlds |= {held: f"W{held}" if is_elsewhere else world for held in clause.boxes}
        for box in order:
            self._bodies[box] = [part for clause in boxes.conditions[box] for part in self._condition(clause)]

    def whole(self, is_asked: bool) -> str:
        named = [
            box for box in self._presupposed if self._constants.keys() >= set(self._boxes.referents[box])
        ]
        granted = [
            box for box in named if is_asked and all(self._is_closed(c) for c in self._boxes.conditions[box])
        ]
        claim = self._some([box for box in (*self._presupposed, self._main) if box not in granted])
        return f"({self._some(granted)} => {claim})" if granted else claim

    def _is_closed(self, clause: Clause) -> bool:
        return not clause.boxes and self._constants.keys() >= set(clause.referents)

    def _opened(self, box: str) -> list[str]:
        """The box with its segments, which are simply all true."""
        boxes = [box]
        for one in boxes:
            boxes += [c.arguments[0] for c in self._boxes.conditions[one] if c.operator == "DRS"]
        return boxes

    def _content(self, boxes: Sequence[str]) -> tuple[str, str]:
        opened = [inner for box in boxes for inner in self._opened(box)]
        referents = [
            one for box in opened for one in self._boxes.referents[box] if one not in self._constants
        ]
        return ",".join(map(self._term, referents)), _all_of(
            [part for box in opened for part in self._bodies[box]]
        )

    def _some(self, boxes: Sequence[str]) -> str:
        variables, body = self._content(boxes)
        return f"(? [{variables}] : {body})" if variables else body

    def _term(self, argument: str) -> str:
        if argument.startswith('"'):
            return _atom("c_", argument[1:-1])
        return self._constants.get(argument) or argument.upper()

    def _condition(self, clause: Clause) -> list[str]:
        operator, arguments, world = clause.operator, clause.arguments, self._worlds[clause.box]
        if not self._existentials.isdisjoint(arguments):
            return []
        if clause.is_concept:
            lemmas = _PREDICATES.get(operator, [operator])
            return [
                f"{_atom(arguments[0][1] + '_', lemma)}({world},{self._term(arguments[1])})"
                for lemma in lemmas
            ]
        if operator == "DRS" or operator in DISCOURSE:
            return []
        if not clause.boxes:
            return self._relation(operator, world, *arguments)
        inner = self._some([arguments[-1]])
        if operator == "IMP":
            variables, body = self._content([arguments[0]])
            return [f"(! [{variables}] : ({body} => {inner}))" if variables else f"({body} => {inner})"]
        if operator == "PRP":
            there = self._worlds[arguments[1]]
            return [f"(! [{there}] : (holds({self._term(arguments[0])},{there}) => {inner}))"]
        if operator in _MODALS:
            return [_MODALS[operator].format(self._worlds[arguments[0]], world, inner)]
        return [f"(~ {inner})" if operator == "NOT" else f"({self._some([arguments[0]])} | {inner})"]

    def _relation(self, operator: str, world: str, first: str, second: str) -> list[str]:
        """Each part of a group has the group's role, and "is" between two things equates them."""
        if second == '"?"':
            return []
        if operator == "Co-Theme" and first in self._copulas and first in self._themes:
            operator, first = "EQU", self._themes[first]
        if operator in ("EQU", "NEQ"):
            return [f"{self._term(first)} {'=' if operator == 'EQU' else '!='} {self._term(second)}"]
        others = self._parts.get(second, [second]) if operator in ROLES and first[0] in "es" else [second]
        return [
            f"{_atom('r_', operator)}({world},{self._term(first)},{self._term(other)})" for other in others
        ]
