"""Dependencies of a given derivation, such as a treebank's, through the parser's own extraction."""

from functools import cache

import numpy as np

from ccgparse.derivations.results import NONE, FilledSlot
from ccgparse.derivations.unifier import NODE, extract, new_workspace
from ccgparse.english.control import SUBJECT_CONTROL_STEM
from ccgparse.grammar.category import Category, with_conj, without_conj
from ccgparse.grammar.coindexation import TemplateStore, change_template, lexical_template
from ccgparse.grammar.derivation import Derivation, children_first
from ccgparse.grammar.rules import Rule, combine
from ccgparse.grammar.tables import NO_TEMPLATE
from ccgparse.grammar.unification import without_features

_lexical_template = cache(lexical_template)
_change_template = cache(change_template)


def dependencies_of(derivation: Derivation) -> list[FilledSlot]:
    """Return a derivation's dependencies, sorted by head, slot and argument.

    Each rule is recognised by the shapes of its categories, so the derivation need not be valid in
    our grammar. Where no rule fits, the node keeps its head child and links nothing to the other.
    """
    store = TemplateStore()
    rows: list[tuple[int, int, int, int, Rule, bool]] = []
    done: list[tuple[int, Category]] = []  # the subtrees that have no parent yet
    for tree in children_first(derivation):
        category = tree.category
        if not tree.children:
            is_promise = tree.word.lower().startswith(SUBJECT_CONTROL_STEM)
            template = store.add(_lexical_template(category, subject_control=is_promise))
            rows.append((NONE, template, NONE, NONE, Rule.LEXICAL, True))
        else:
            if len(tree.children) == 1:
                (left, source), right, rule, head_is_left = done.pop(), NONE, Rule.TYPE_CHANGE, True
            else:
                (right, second), (left, first) = done.pop(), done.pop()
                rule, head_is_left, category = _recognise(first, second, category, tree.head_is_left)
                source = first if head_is_left else second
            template = (
                store.add(_change_template(source, category)) if rule is Rule.TYPE_CHANGE else NO_TEMPLATE
            )
            rows.append((NONE, template, left, right, rule, head_is_left))
        done.append((len(rows) - 1, category))

    templates = store.parts()
    # A category of n characters has at most n parts.
    space = new_workspace(len(rows), max(len(tree.category.text) for tree in children_first(derivation)))
    found, _ = extract(space, templates, np.array(rows, NODE), np.array([0, len(rows)], np.int32))
    return [FilledSlot(head, slot, argument, bool(flag)) for head, slot, argument, flag in found.tolist()]


@cache
def _recognise(
    left: Category, right: Category, parent: Category, head_is_left: bool
) -> tuple[Rule, bool, Category]:
    """Return a binary node's rule, its head, and its category, with X[conj] where C&C writes X\\X."""
    first, second, whole = map(_shape, (left, right, parent))
    if _is_mark(left) and not (right.is_punctuation and whole is first):
        if whole is second:
            return Rule.CONJUNCTION, False, with_conj(parent) if right.conj else parent
        if whole.slash == "\\" and whole.result is whole.argument is second and not parent.conj:
            return Rule.CONJUNCTION, False, with_conj(right)
    if right.is_punctuation and left.conj and whole.is_modifier and whole.result is first:
        return Rule.RIGHT_PUNCTUATION, True, left
    if right.conj and first is second is whole:
        return Rule.COORDINATION, True, parent
    forward, backward = _degree(first, "/", second, whole), _degree(second, "\\", first, whole)
    if backward is not None and forward != 0:  # "is not" also has the shape of forward crossed composition
        return Rule.BACKWARD_COMPOSITION if backward else Rule.BACKWARD_APPLICATION, False, parent
    if forward is not None:
        return Rule.FORWARD_COMPOSITION if forward else Rule.FORWARD_APPLICATION, True, parent
    if whole is first and Rule.BACKWARD_CROSSED_SUBSTITUTION in [made.rule for made in combine(left, right)]:
        return Rule.BACKWARD_CROSSED_SUBSTITUTION, True, parent
    if _is_mark(left) != _is_mark(right):
        head_is_left = _is_mark(right)
    elif (first is whole) != (second is whole):
        head_is_left = first is whole
    if right.is_punctuation and first is whole:
        return Rule.RIGHT_PUNCTUATION, True, with_conj(parent) if left.conj else parent
    return Rule.TYPE_CHANGE, head_is_left, parent


def _degree(primary: Category, slash: str, secondary: Category, parent: Category) -> int | None:
    """The degree of the composition that gives `parent`, where application is degree 0."""
    if primary.slash != slash:
        return None
    degree = 0
    while secondary is not primary.argument:
        if not (secondary.is_functor and parent.is_functor and secondary.argument is parent.argument):
            return None
        secondary, parent, degree = secondary.result, parent.result, degree + 1
    return degree if parent is primary.result else None


def _is_mark(category: Category) -> bool:
    return category.is_punctuation or category.atom == "conj"


def _shape(category: Category) -> Category:
    return without_features(without_conj(category))
