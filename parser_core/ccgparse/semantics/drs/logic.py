"""A structure as a first-order formula in TPTP's notation.

Most predicates take a possible world first, and a tense is a function of that world. A modal ranges over the
worlds that are accessible for it. A proposition holds in just those worlds where its box is true.
"""

from collections.abc import Sequence

from ccgparse.english import function_words as english
from ccgparse.english.auxiliaries import CLIPPED
from ccgparse.english.commitment import CLOSED_UNDER_CONSEQUENCE
from ccgparse.semantics.drs import axioms
from ccgparse.semantics.drs.axioms import symbol
from ccgparse.semantics.drs.discourse import Box, Condition, Context, Referent, UnclearError
from ccgparse.semantics.drs.embedding import FAILS, HOLDS
from ccgparse.semantics.drs.words import Kind, Word

_ACTUAL = "actual"
_MODALS = {"POS": "(? [{0}] : ({1} & {2}))", "NEC": "(! [{0}] : ({1} => {2}))"}
# Conditions that are the same in every world. Each has the world and then its arguments.
_FORMS = {
    "EQU": "{1} = {2}",
    "LES": "less({1},{2})",
    "LEQ": "leq({1},{2})",
    "Exceeds": "less(degree({0},{1},{2}),degree({0},{1},{3}))",
    "Reaches": "leq(degree({0},{1},{2}),degree({0},{1},{3}))",
    "Someone": "someone({1})",
    "Plural": "plural({1})",
    "Single": "single({1})",
    HOLDS: "holds({1},{0})",
    FAILS: "(~ holds({1},{0}))",
}
_PEOPLE = ("male", "female", "person")


def _all_of(parts: Sequence[str]) -> str:
    return "$true" if not parts else parts[0] if len(parts) == 1 else f"({' & '.join(parts)})"


def _some(variables: Sequence[str], body: str) -> str:
    return f"(? [{','.join(variables)}] : {body})" if variables else body


def _is_pointed_at(referent: Referent) -> bool:
    """Some men are not the men, and a man is not that man."""
    noun = referent.definite
    return noun is not None and (
        noun.is_plural or noun.description.partition(" ")[0] in english.DEMONSTRATIVES
    )


def _standard_of(amount: Word, noun: Word) -> str:
    """Most tall sailors need not be most sailors. Of few members, few are from any one place."""
    words = noun.description.split()
    return " ".join(
        [
            amount.text,
            *(words[: words.index(noun.text) + 1] if amount.text == "few" and noun.text in words else words),
        ]
    )


class Translation:
    def __init__(self, main: Box, presupposed: Sequence[Box]) -> None:
        self.said: set[int] = set()  # the places of the words that it holds
        self.definitions: dict[str, None] = {}
        self._variables: dict[Referent, str] = {}  # those in scope
        self._pronouns: dict[str, list[Referent]] = {}
        self._count, self._is_flat = 0, True
        boxes = [*presupposed, main]
        variables = [name for box in boxes for name in self._open(box)]
        parts = [part for box in boxes for part in self._conditions(box, _ACTUAL)]
        self.claim = _some(variables, _all_of(parts))
        if identities := [one for box in presupposed for one in self._identities(box)]:
            exact = _some(variables, _all_of([*identities, *parts]))
            # With boxes, the longer way would cost a prover too much.
            if not self._is_flat or any(_is_pointed_at(one) for box in presupposed for one in box.referents):
                self.claim = exact
            else:  # "The cook sings" claims that some cook does, and that one is whom others call the cook.
                self.definitions[f"({self.claim} => {exact})"] = None

    def _identities(self, box: Box) -> list[str]:
        return [
            f"{self._variables[one]} = {self._described(one)}"
            for one in box.referents
            if one.definite and one in self._variables
        ]

    def _described(self, referent: Referent) -> str:
        """Tom's "his dog" is not Bill's."""
        assert referent.definite
        others = (link.dependent.itself for link in referent.links if link.kind == "owner")
        owners = ",".join(self._term(one) for one in others if one.constant or one in self._variables)
        name = symbol("the_", referent.definite.description.removeprefix("the "))
        return f"{name}_OF{owners.count(',') + 1}({owners})" if owners else name

    def _open(self, box: Box) -> list[str]:
        for one in box.referents:
            if not (one.same_as or one.constant):
                self._variables[one] = self._variable(one.sort.upper())
        return [self._variables[one] for one in box.referents if one in self._variables]

    def _variable(self, letter: str) -> str:
        self._count += 1
        return f"{letter}{self._count}"

    def _conditions(self, box: Box, world: str) -> list[str]:
        parts = [self._condition(condition, box, world) for condition in box.conditions]
        return list(dict.fromkeys(filter(None, parts)))

    def _box(self, box: Box, world: str, consequent: Box | None = None) -> str:
        variables, body = self._open(box), _all_of(self._conditions(box, world))
        if consequent:
            body = f"({body} => {self._box(consequent, world)})"
        for one in box.referents:
            self._variables.pop(one, None)
        return f"(! [{','.join(variables)}] : {body})" if consequent and variables else _some(variables, body)

    def _condition(self, condition: Condition, home: Box, world: str) -> str:
        operator, arguments, word, tense = condition
        self.said.update(word.places if word else ())
        boxes = [one for one in arguments if isinstance(one, Box)]
        if not boxes:
            return self._atom(condition, home, f"{symbol('at_', tense)}({world})" if tense else world)
        self._is_flat = False
        if operator in ("NOT", "IMP"):
            inner = self._box(boxes[0], world, *boxes[1:])
            return f"(~ {inner})" if operator == "NOT" else inner
        if operator == "DIS":
            return f"({' | '.join(self._box(box, world) for box in boxes)})"
        assert word
        there = self._variable("W")
        inner = self._box(boxes[0], there)
        if operator == "PRP":
            arrow = "=>" if word.kind is Kind.VERB and word.lemma in CLOSED_UNDER_CONSEQUENCE else "<=>"
            return f"(! [{there}] : (holds({self._term(arguments[0])},{there}) {arrow} {inner}))"
        modal = (
            "if"
            if word.category.result.is_modifier or not word.operator
            else CLIPPED.get(word.text, word.lemma)
        )
        if modal == "if":
            self.definitions[axioms.ACTUAL_CASE] = None
        return _MODALS[operator].format(there, f"accessible({symbol('c_', modal)},{world},{there})", inner)

    def _atom(self, condition: Condition, home: Box, world: str) -> str:
        operator, arguments, word, _ = condition
        if operator.islower() and "_" not in operator:  # a concept of the grammar's own
            if operator not in ("person", "location", "group", "reason", "manner"):
                return ""
            operator, arguments = "Someone" if operator == "person" else f"is_{operator}", arguments[1:]
        first, last = arguments[0], arguments[-1]
        if "?" in (last, getattr(last, "sort", "")) and home.context is not Context.EMBEDDED:
            return ""  # any answer will do
        if operator == "Quantity" and last in ("+", "-") and word and isinstance(first, Referent):
            arguments = (
                first,
                _standard_of(word, first.word or word),
            )
        terms = [self._term(one) for one in arguments]
        self._define(operator, arguments, word)
        if operator in _FORMS:
            return _FORMS[operator].format(world, *terms)
        name = symbol("", operator)
        return f"{name}({world},{','.join(terms)})"

    def _define(self, operator: str, arguments: Sequence[object], word: Word | None) -> None:
        needed: list[str | None] = []
        if operator in ("LES", "LEQ", "Exceeds", "Reaches"):
            needed += axioms.ORDER
        if operator in ("Exceeds", "Reaches"):
            needed.append(axioms.holds_of_greater_degrees(str(arguments[0])))
        if operator in ("Quantity", "EQU") and isinstance(arguments[1], str):
            needed.append(axioms.place_among_numbers(arguments[1]))
        if (
            operator[:2] == "n_"
            and word
            and ("noun.person" in word.classes[:1] or word.lemma in english.PERSONS)
        ):
            needed.append(axioms.is_someone(symbol("n_", word.lemma)))
        self.definitions |= dict.fromkeys(filter(None, needed))

    def _term(self, argument: Referent | Box | str) -> str:
        if not isinstance(argument, Referent):
            return symbol("c_", str(argument))
        referent = argument.itself
        for word in filter(None, (argument.word, referent.word)):
            self.said.update(*(one.places for one in (word.phrase if word.is_generic else [word])))
        if referent.box and not referent.constant:
            if referent not in self._variables:
                raise UnclearError("a phrase refers to something outside its scope")
            return self._variables[referent]
        name = symbol("c_", referent.constant or referent.sort)
        is_pronoun = referent.word is not None and referent.word.text in english.PRONOUNS
        if is_pronoun:  # "he saw him" speaks of two
            alike = self._pronouns.setdefault(name, [])
            alike += [referent] * all(one.word is not referent.word for one in alike)
            name += "_AGAIN" * next(n for n, one in enumerate(alike) if one.word is referent.word)
        if referent.concept in _PEOPLE[: 2 if is_pronoun else 3] or referent.sort.startswith(
            ("speaker", "hearer")
        ):
            is_single = referent.sort not in ("speakers", "hearer")
            self.definitions[_all_of([f"someone({name})", *[f"single({name})"] * is_single])] = None
        return name
