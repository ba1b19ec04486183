"""What kernels know of a category, of each of its slots, and of a word's tags."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

from ccgparse.grammar.category import Category
from ccgparse.semantics.graph.rows import Small, among, column
from ccgparse.semantics.relations.slots import Role, is_predicate, slots_of

_INTRODUCING = ("em", "bem", "for", "to")


class Feature(IntEnum):
    """Of a category's target."""

    OTHER, DCL, B, NG, PT, PSS, TO, ADJ, EM, BEM, FOR, QEM, Q, WQ, INV = range(15)


def _feature(category: Category) -> int:
    return Feature.__members__.get(category.target.feature.upper(), Feature.OTHER)


def _roles(category: Category) -> set[Role]:
    return {role for role, _ in slots_of(category)} - {Role.NONE}


def _has(role: Role) -> Any:
    return column(lambda category: role in _roles(category))


def _takes_subjectless_clause(category: Category) -> bool:
    """In "who she said left", `said` has a slot for the subject of `left`, which is not its object."""
    return is_predicate(category) and category.argument.text == r"S[dcl]\NP"


def _follows_a_quotation(category: Category) -> bool:
    return category.text.lstrip("(").startswith(r"S[dcl]\S[dcl]")


class Shape:
    """Of a category."""

    feature: Small = column(_feature)
    is_predicate: bool = column(is_predicate)
    is_modifier: bool = column(lambda category: category.is_modifier)
    is_noun_phrase: bool = column(lambda category: category.atom == "NP")
    is_conjunction: bool = column(lambda category: category.atom == "conj")
    is_punctuation: bool = column(lambda category: category.is_punctuation)
    is_stop: bool = column(lambda category: category.atom in (",", ".", ":", ";"))
    opens_a_quotation: bool = column(lambda category: category.atom == "LQU")
    closes_a_quotation: bool = column(lambda category: category.atom == "RQU")
    opens_a_sentence: bool = column(lambda category: category.text == "S/S")
    modifies_a_preposition: bool = column(lambda category: category.text == "PP/PP")
    introduces: bool = column(lambda c: c.target.feature in _INTRODUCING or c.text == "S[qem]/S[dcl]")
    makes_a_clause: bool = column(lambda category: category.target.atom == "S")
    makes_a_noun: bool = column(lambda category: category.target.atom == "N")
    makes_a_nominal: bool = column(lambda category: category.target.atom in ("N", "NP"))
    gives_a_noun_phrase: bool = column(lambda category: category.is_functor and category.result.atom == "NP")
    modifies: bool = _has(Role.MODIFIED)
    takes_a_clause: bool = _has(Role.CLAUSE)
    takes_a_verb_phrase: bool = _has(Role.UNSATURATED)
    takes_a_preposition: bool = _has(Role.PREPOSITIONAL)
    takes_subjectless_clause: bool = column(_takes_subjectless_clause)
    follows_a_quotation: bool = column(_follows_a_quotation)
    has_several_roles: bool = column(lambda category: len(_roles(category)) > 1)


def _of_wanted(of: Callable[[Category], object]) -> Any:
    return column(lambda slot: of(slot[1]))


class Slot:
    """Of a role and the category that it wants, as `slots_of` gives them."""

    role: Small = column(lambda slot: slot[0])
    feature: Small = _of_wanted(_feature)
    wants_a_clause: bool = _of_wanted(lambda wanted: wanted.target.atom == "S")
    wants_a_functor: bool = _of_wanted(lambda wanted: wanted.is_functor)
    is_expletive: bool = _of_wanted(lambda wanted: wanted.feature in ("thr", "expl"))


class Tag:
    """Of a Penn tag."""

    is_verb: bool = column(lambda tag: tag.startswith("VB"))
    is_open_class: bool = column(lambda tag: tag.startswith(("VB", "NN", "JJ", "FW", "UH", "POS", "GW")))
    is_past: bool = among(["VBD"])
    is_modal: bool = among(["MD"])
    is_determiner: bool = among(["DT", "PDT"])
    is_name: bool = among(["NNP", "NNPS"])
    is_number: bool = among(["CD", "$"])
    is_pronoun: bool = among(["PRP", "EX"])
    is_possessive: bool = among(["PRP$", "WP$"])
    is_expletive: bool = among(["EX"])
    is_preposition: bool = among(["IN", "TO"])
    is_interjection: bool = among(["UH"])
    is_particle: bool = among(["RP"])
    is_adverb: bool = among(["RB", "RBR", "RBS", "JJ", "JJR"])


class Entity:
    """Of an entity's label."""

    is_time: bool = among(["DATE", "TIME"])
    is_place: bool = among(["GPE", "LOC", "FAC"])
    is_amount: bool = among(["PERCENT", "MONEY", "QUANTITY"])
