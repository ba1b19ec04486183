"""Heads, dependency slots and co-indexation, derived from the shape of a category.

A template lists a category's parts in prefix order (the whole, its result, its argument) and gives
each a variable that stands for the part's head words. Parts with the same variable have the same head.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from ccgparse.grammar.category import Category, functor, without_conj
from ccgparse.grammar.unification import without_features

PART = np.dtype(
    [
        ("size", np.int16),  # the number of parts in this one, itself included
        ("variable", np.int16),
        ("slot", np.uint8),  # the word depends on this part's head through this slot; 0 for none
        ("long_range", np.bool_),  # whatever depends on this part is a long-range dependency
    ]
)
WORD = 0  # the variable of the word that has the category

_VERB_FEATURES = frozenset({"dcl", "b", "ng", "pt", "pss", "to"})
_EXPLETIVES = frozenset({"expl", "thr"})


@dataclass(eq=False)
class _Part:
    category: Category
    variable: int
    parts: list[_Part]
    slot: int = 0
    long_range: bool = False

    @property
    def result(self) -> _Part:
        return self.parts[0]

    @property
    def argument(self) -> _Part:
        return self.parts[1]

    def walk(self) -> Iterator[_Part]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def functors(self) -> list[_Part]:
        """This part and its successive results, while they take an argument."""
        return [self, *self.result.functors()] if self.parts else []

    def arguments(self) -> list[_Part]:
        """Outermost first."""
        return [part.argument for part in self.functors()]

    def share(self, source: _Part) -> None:
        for part, other in zip(self.walk(), source.walk(), strict=True):
            part.variable = other.variable


def lexical_template(category: Category, *, subject_control: bool = False) -> NDArray[np.void]:
    """The template of a word's category. `subject_control` gives "promise" in place of "persuade"."""
    whole = _fresh(without_conj(category), count(WORD + 1))
    _mark_head(whole)
    _fill_gaps(whole, subject_control)
    return _flatten(whole)


def change_template(old: Category, new: Category) -> NDArray[np.void]:
    """The template of a type-changing or type-raising rule, as that of a silent word `new/old`."""
    whole = _fresh(functor(without_conj(new), "/", without_conj(old)), count(WORD + 1))
    result, source = whole.parts
    if _same_shape(result, source):
        result.share(source)
    elif result.category.is_type_raised and _same_shape(result.argument.argument, source):
        result.result.share(result.argument.result)
        result.argument.argument.share(source)
        result.variable = source.variable
    elif result.parts and _same_shape(*result.parts):
        result.result.share(result.argument)
        result.variable = source.variable
        _link_to_modified(source, result.argument)
    else:
        for part in (result, *(outer.result for outer in result.functors())):
            part.variable = source.variable
    return _flatten(whole)


def _link_to_modified(source: _Part, modified: _Part) -> None:
    """A phrase that becomes a modifier finds its missing argument in the phrase that it modifies."""
    if not source.parts:
        return
    gap = source.argument
    if _is_nominal(gap):
        fillers = [part for part in (modified, *modified.arguments()) if _is_nominal(part)]
    else:
        fillers = [modified] if modified.category.target.atom == gap.category.atom else []
    if fillers:
        gap.variable = fillers[0].variable
        gap.long_range = source.category.slash == "/" or fillers[0] is not modified


def _mark_head(part: _Part) -> None:
    """The word heads each result of its category, up to one whose head comes from an argument."""
    part.variable = WORD
    if not part.parts:
        return
    category, (result, argument) = part.category, part.parts
    argument.slot = 0 if _has_no_subject_of_its_own(category) else category.arity
    if _is_modifier(category):
        result.share(argument)
    elif category.is_type_raised and not category.target.feature:
        result.share(argument.result)
        argument.argument.variable = WORD
    elif category.result.atom == "NP" and category.argument.atom == "N":
        result.variable = argument.variable
    else:
        _mark_head(result)


def _is_modifier(category: Category) -> bool:
    """X|X, unless it is a verb, such as "help" in "help go" or "said" after its quotation."""
    return category.is_modifier and category.target.feature not in _VERB_FEATURES


def _has_no_subject_of_its_own(category: Category) -> bool:
    """Infinitival "to" only hands its subject on, and "least" in "at least" has none."""
    return category.arity == 1 and category.target.feature in ("to", "asup")


def _fill_gaps(whole: _Part, subject_control: bool) -> None:
    """Co-index what the word's arguments still lack with the word's other arguments.

    Each gap, outermost first, takes the outermost unused argument of its shape. That one rule gives
    auxiliaries, raising, control, relative pronouns, wh-determiners and tough adjectives.
    """
    arguments = whole.arguments()
    takers = [part for part in whole.functors() if part.variable == WORD and part.result.variable == WORD]
    for taker in takers:
        clause = taker.argument
        if _is_modifier(clause.category) or not clause.parts:
            continue
        fillers = [part for part in arguments if part is not clause and not _is_closed(taker, whole)]
        if subject_control:
            fillers.reverse()
        for lacking in clause.functors():
            gap = lacking.argument
            filler = next((part for part in fillers if _can_fill(part, gap)), None)
            if filler is not None:
                fillers.remove(filler)
                gap.share(filler)
            elif lacking is clause and _stands_for_gap(whole.category, clause.category):
                gap.variable = WORD
            else:
                continue
            gap.long_range = True
    _pipe(whole)


def _is_closed(taker: _Part, whole: _Part) -> bool:
    """Whether none of the word's other arguments is what this one lacks."""
    result, argument = taker.category.parts
    feature = argument.target.feature
    if taker.category.slash == "\\":  # a quoted command before "said Ada", or "to err" before "is a sin"
        return argument.arity == 1 and argument.slash == "\\" and feature in ("b", "dcl", "to")
    if taker is not whole or not _is_modifier(result):
        return False
    if result.target.atom == "S":
        return feature == "dcl"  # "he left, which helped"
    return argument.slash == "\\" and feature == "ng"  # "the cost of repairing it"


def _can_fill(filler: _Part, gap: _Part) -> bool:
    if filler.category.feature in _EXPLETIVES and filler.category.feature != gap.category.feature:
        return False
    return _same_shape(filler, gap) or (_is_nominal(filler) and _is_nominal(gap))


def _stands_for_gap(category: Category, clause: Category) -> bool:
    """Whether the word is itself what the clause lacks, as "who" is in a question or a free relative."""
    is_wh_word = category.target.feature in ("wq", "qem") or category.target.atom == "NP"
    is_wh_word |= category.slash == "/" and _is_modifier(category.result) and clause.target.feature == "dcl"
    feature = clause.target.feature
    return is_wh_word and (feature in ("dcl", "q") or (clause.slash == "/" and feature in _VERB_FEATURES))


def _pipe(whole: _Part) -> None:
    """Pied piping: in "the box in which ...", the preposition's object is the modified noun."""
    category = whole.category
    if category.slash != "\\" or category.arity != 3 or not whole.argument.parts:
        return
    piped, clause, noun = whole.arguments()
    if not (_is_nominal(noun) and _is_nominal(piped.argument) and clause.category.target.atom == "S"):
        return
    piped.argument.variable, piped.argument.long_range = noun.variable, True
    if clause.parts and _same_shape(clause.argument, piped.result):  # "some of which sank"
        clause.argument.share(piped.result)
        clause.argument.long_range = True


def _is_nominal(part: _Part) -> bool:
    return part.category.atom in ("N", "NP")


def _same_shape(first: _Part, second: _Part) -> bool:
    return without_features(first.category) is without_features(second.category)


def _fresh(category: Category, variables: Iterator[int]) -> _Part:
    return _Part(category, next(variables), [_fresh(part, variables) for part in category.parts])


def _flatten(whole: _Part) -> NDArray[np.void]:
    rows = [(len(list(part.walk())), part.variable, part.slot, part.long_range) for part in whole.walk()]
    return np.array(rows, PART)


class TemplateStore:
    """Templates end to end in one array. A template is known by the index of its first part."""

    def __init__(self) -> None:
        self._starts: dict[bytes, int] = {}
        self._size = 0

    def add(self, template: NDArray[np.void]) -> int:
        start = self._starts.setdefault(template.tobytes(), self._size)
        if start == self._size:
            self._size += len(template)
        return start

    def parts(self) -> NDArray[np.void]:
        return np.frombuffer(b"".join(self._starts), PART)
