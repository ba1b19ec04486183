"""Joined words that share their dependents, which a dependency tree hangs on only one of them."""

from ccgparse.english.verbs import intransitives
from ccgparse.treebank.dependencies.tokens import Token

_OF_CLAUSES = ("ROOT", "ccomp", "xcomp", "pcomp", "csubj", "advcl", "relcl", "acl", "parataxis")
_ALIKE = ({"VBD", "VBN"}, {"VB", "VBP"}, {"VBZ"}, {"VBG"})  # the teacher confuses the tags of a pair


def join_modals(first: Token, conjunction: Token, second: Token) -> None:
    """In "can and will finish", the two modals are one auxiliary."""
    verb = second.head
    if (first.tag, conjunction.tag, second.tag) != ("MD", "CC", "MD") or conjunction.dependents:
        return
    if verb is None or second.relation != "aux" or verb.index < second.index:
        return
    if verb.head is first:
        verb.take_place_of(first)
    elif first.head is not verb or first.dependents:
        return
    second.join([first, conjunction])


def share_object(verb: Token) -> None:
    """In "bought and sold shares", unlike "sank and blocked the channel", the two verbs have one object.

    In a list, call it for the later verbs first.
    """
    later = verb.find("conj")
    if later is None or verb.role not in _OF_CLAUSES or verb.find("auxpass"):
        return
    if not any({verb.tag, later.tag} <= tags for tags in _ALIKE):
        return
    start = later.joined[0].index if later.joined else later.index
    between = [t for t in (*verb.dependents, *later.dependents) if verb.index < t.index < start]
    if any(t.relation not in ("cc", "advmod") or t.dependents for t in between):
        return
    has_own_adverb = any(token.head is verb and token.relation != "cc" for token in between)
    if not has_own_adverb and _has_one_object(verb, later) and not _is_set_off(verb, between):
        later.leaf.label = verb.tag
        later.take_place_of(verb)
        later.join([verb, *sorted(between, key=lambda token: token.index)])


def _has_one_object(verb: Token, later: Token) -> bool:
    if own := verb.find("dobj"):
        return not later.find("dobj") and (own.index > later.index or own.index < verb.index)
    is_listed = verb.relation == "conj" and verb.head is not None and _is_bare(verb.head, verb)
    stands_alone = verb.base in intransitives() or verb.base == "try"  # "try and" is "try to"
    return later.find("dobj") is not None and (is_listed or not stands_alone)


def _is_bare(verb: Token, later: Token) -> bool:
    """Whether only a comma stands between a verb that needs an object and the next."""
    return later.index == verb.index + 2 and later.follows == "," and verb.base not in intransitives()


def _is_set_off(verb: Token, between: list[Token]) -> bool:
    """By a comma before the conjunction, which only a longer list has."""
    is_in_list = verb.relation == "conj" and verb.follows == ","
    return any(token.follows == "," for token in between) and not is_in_list
