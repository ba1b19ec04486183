"""A word's arguments, and how they fill each other's gaps, by the grammar's own co-indexation."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from ccgparse.grammar.category import Category
from ccgparse.grammar.coindexation import WORD, lexical_template
from ccgparse.semantics.drs.discourse import NOBODY, Box, Referent
from ccgparse.semantics.drs.terms import Quantifier, Term, as_quantifier, empty, individual
from ccgparse.semantics.relations.slots import Role, slots_of

OWN = -1  # a gap for the word's own referent, or for what a modifier has from its host


class Slot(NamedTuple):
    category: Category
    role: Role
    fillers: tuple[int | None, ...]  # for its own arguments, outermost first: another slot, OWN or None

    @property
    def is_clause(self) -> bool:
        return self.category.target.atom == "S" and not _modifies(self.category)


class Frame(NamedTuple):
    slots: tuple[Slot, ...]  # outermost first
    core: Category  # what is left without them: an atom, or a modifier
    phrases: tuple[int, ...]  # the slots that are no clauses, in order of scope
    clauses: tuple[int, ...]


@cache
def frame_of(category: Category, *, subject_control: bool = False, is_silent: bool = False) -> Frame:
    """The silent word that makes a clause modify a noun always gives it that noun: "owls hunting"."""
    template = lexical_template(category, subject_control=subject_control)
    sizes, variables = template["size"].tolist(), template["variable"].tolist()

    def arguments(part: Category, at: int) -> list[tuple[Category, int]]:
        """Each with its place in the template."""
        return (
            [(part.argument, at + 1 + sizes[at + 1]), *arguments(part.result, at + 1)] if part.parts else []
        )

    core, every = category, arguments(category, 0)
    while core.is_functor and not _modifies(core):
        core = core.result
    count = category.arity - core.arity

    def filler(slot: int, gap: int) -> int | None:
        alike = (i for i, (_, at) in enumerate(every) if i != slot and variables[at] == variables[gap])
        is_own = variables[gap] == WORD or (is_silent and core.is_functor and core.target.atom != "S")
        found = next(alike, OWN if is_own else None)
        return OWN if found is not None and found >= count else found

    roles = [role for role, _ in reversed(slots_of(category))]
    slots = tuple(
        Slot(part, roles[i], tuple(filler(i, gap) for _, gap in arguments(part, at)))
        for i, (part, at) in enumerate(every[:count])
    )
    in_scope = sorted(range(count), key=lambda i: slots[i].role is not Role.SUBJECT)
    phrases = tuple(i for i in in_scope if not slots[i].is_clause)
    return Frame(slots, core, phrases, tuple(i for i in range(count) if i not in phrases))


def _modifies(category: Category) -> bool:
    """X|X, unless it is a verb, such as "help" in "help go"."""
    return category.is_modifier and category.target.feature in ("", "adj", "nb", "num")


Bound = dict[int, Referent]  # by slot, and OWN


class Arguments(NamedTuple):
    frame: Frame
    terms: Sequence[Term]

    def with_term(self, slot: int, term: Term, category: Category) -> "Arguments":
        slots, terms = list(self.frame.slots), list(self.terms)
        slots[slot], terms[slot] = slots[slot]._replace(category=category, fillers=()), term
        return Arguments(self.frame._replace(slots=tuple(slots)), terms)

    def first(self, atom: str) -> int | None:
        for i, slot in enumerate(self.frame.slots):
            if slot.category.atom == atom:
                return i
        return None

    def bind(self, box: Box, then: Callable[[Box, Bound], object], own: Referent = NOBODY) -> None:
        """Let each phrase take scope in turn."""
        phrases = self.frame.phrases

        def bind_from(place: int, box: Box, bound: Bound) -> object:
            if place == len(phrases):
                return then(box, bound)
            slot = phrases[place]
            return self.filled(slot, bound)(box, lambda box, x: bind_from(place + 1, box, bound | {slot: x}))

        bind_from(0, box, {OWN: own})

    def filled(self, number: int, bound: Bound) -> Quantifier:
        """An argument with its gaps filled. A filler that has not taken scope yet goes in as it is."""
        term, (category, _, fillers) = self.terms[number], self.frame.slots[number]
        for filler in fillers:
            gap, category = category.argument, category.result
            if filler in bound and gap.atom in ("NP", "PP"):
                term = term(individual(bound[filler]))
            elif filler is not None and filler != OWN and _fits(self.frame.slots[filler].category, gap):
                term = term(self.terms[filler])
            else:
                term = term(empty(gap))
        return as_quantifier(category, term)

    def fills_a_gap(self, slot: int) -> bool:
        return any(slot in other.fillers for other in self.frame.slots)


def _fits(filler: Category, gap: Category) -> bool:
    if filler.is_functor or gap.is_functor:
        return filler.is_functor and gap.is_functor and all(map(_fits, filler.parts, gap.parts))
    return (filler.atom == "N") == (gap.atom == "N")
