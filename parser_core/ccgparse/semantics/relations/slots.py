"""What each slot of a lexical category means, by the category's shape alone."""

from enum import IntEnum, auto
from functools import cache

from ccgparse.grammar.category import Category

_VERB_FEATURES = frozenset({"dcl", "b", "ng", "pt", "pss", "to"})
_FRONTED_FEATURES = frozenset({"dcl", "q", "wq", "b", "intj", "frg", "adj", "pss"})  # never a subject's
_INVERTED_FEATURES = frozenset({"q", "inv"})


class Role(IntEnum):
    SUBJECT = auto()
    OBJECT = auto()
    SECOND_OBJECT = auto()
    PREPOSITIONAL = auto()
    UNSATURATED = auto()  # a verb phrase or a predicative adjective
    CLAUSE = auto()
    MODIFIED = auto()
    DETERMINED = auto()
    POSSESSOR = auto()
    ATTACHED = auto()  # of no slot: a rule made the word's phrase a modifier
    NONE = auto()


@cache
def slots_of(category: Category) -> tuple[tuple[Role, Category], ...]:
    """Each slot's role and argument. Slot 1, the innermost, comes first."""
    functors = _functors(category)
    subject = _subject_slot(category, [part.argument for part in functors])
    roles = [Role.SUBJECT if part.arity == subject else _role(part) for part in functors]
    # A modifier's own slots start at the phrase that it modifies.
    modified = max((i for i, role in enumerate(roles) if role is Role.MODIFIED), default=0)
    roles[:modified] = [Role.NONE] * modified
    for i in [i for i, role in enumerate(roles) if role is Role.OBJECT][:-1]:
        roles[i] = Role.SECOND_OBJECT
    return tuple((role, part.argument) for role, part in zip(roles, functors, strict=True))


def is_predicate(category: Category) -> bool:
    """Whether the category is a verb's or a predicative adjective's."""
    feature = category.target.feature
    return category.is_functor and (feature in _VERB_FEATURES | _INVERTED_FEATURES or feature == "adj")


def _functors(category: Category) -> list[Category]:
    return [*_functors(category.result), category] if category.is_functor else []


def _is_modifier(part: Category) -> bool:
    return part.is_modifier and part.target.feature not in _VERB_FEATURES


def _subject_slot(category: Category, arguments: list[Category]) -> int | None:
    if not is_predicate(category) or any(map(_is_modifier, _functors(category))):
        return None
    first = arguments[0]
    is_fronted = first.target.feature in _FRONTED_FEATURES or first.atom == "PP"
    if _functors(category)[0].slash == "\\" and not is_fronted:
        return 1
    # In a question, or after a quotation, the subject is the noun phrase before the verb, or else next to it.
    nouns = [part for part in _functors(category) if part.argument.atom == "NP"]
    return max((part.arity for part in [part for part in nouns if part.slash == "\\"] or nouns), default=None)


def _role(part: Category) -> Role:
    result, argument = part.parts
    if _is_modifier(part):
        return Role.MODIFIED
    if argument.atom == "N":
        return Role.DETERMINED
    if argument.atom == "NP":
        is_possessive = part.slash == "\\" and result.is_functor and result.argument.atom == "N"
        return Role.POSSESSOR if is_possessive else Role.OBJECT
    if argument.target.atom == "PP" and argument.arity <= 1:
        return Role.PREPOSITIONAL
    if argument.target.atom != "S" or not argument.target.feature:
        return Role.NONE
    has_subject = not argument.is_functor or argument.target.feature in ("dcl", "q", "inv")
    return Role.CLAUSE if has_subject else Role.UNSATURATED
