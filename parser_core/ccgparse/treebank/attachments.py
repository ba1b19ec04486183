"""Head-first arcs (Yoshikawa, Noji and Matsumoto 2017): a derivation's bracketing, as one number a word."""

from typing import NamedTuple

from ccgparse.grammar.derivation import Derivation, walk
from ccgparse.grammar.normal_form import CLOSERS, OPENERS


class _Phrase(NamedTuple):
    """Words are counted from the sentence's end. The marks at its edges have yet to find their place."""

    first: int
    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()
    composed: tuple[int, ...] = ()  # modifiers that belong on the phrase which this one will take


def head_first_arcs(derivation: Derivation) -> tuple[int, ...]:
    """Each word's distance back to its head, or 0 for the first word.

    A binary node joins the first word of its right child to the first word of its left child. Commas
    and stops are first moved to where the search puts them: on the largest phrase to their left. So is
    a modifier that was composed backward, since the search builds `A (B C)` only as `(A B) C`.
    """
    arcs: list[int] = []
    phrases: list[_Phrase] = []

    def attach(head: int, *words: int) -> None:
        for word in words:
            arcs[word] = head - word

    for part in reversed(list(walk(derivation))):
        if not part.children:
            phrases.append(_Phrase(len(arcs)))
            arcs.append(0)
        elif len(part.children) == 2:
            left, right = phrases.pop(), phrases.pop()
            if _absorbs(part, 1, unless=CLOSERS):
                marks = (*left.after, *right.before, right.first, *right.after)
                phrases.append(left._replace(after=marks))
            elif _absorbs(part, 0, unless=OPENERS):
                marks = (*left.before, left.first, *left.after, *right.before)
                phrases.append(right._replace(before=marks))
            else:
                is_applied = not (part.category.is_functor or part.category.conj)
                joined = (*left.after, *right.before, right.first, *(right.composed if is_applied else ()))
                attach(left.first, *joined)
                composed = (*left.composed, *joined) if _composes_a_modifier(part) else ()
                phrases.append(left._replace(after=right.after, composed=composed))
    first, before, after, _ = phrases.pop()
    attach(first, *after)
    for mark in reversed(before):  # nothing lies to their left, so they join the root
        attach(mark, first)
        first = mark
    return tuple(reversed(arcs))


def _absorbs(node: Derivation, side: int, unless: frozenset[str]) -> bool:
    """Whether the child on that side is a mark which leaves the other child's category as it is."""
    mark, host = node.children[side].category, node.children[1 - side].category
    return mark.is_punctuation and mark.atom not in unless and host is node.category


def _composes_a_modifier(node: Derivation) -> bool:
    """As in `S\\NP  S\\S`, where the modifier is of an atom that the left child has yet to become."""
    left, right = (child.category for child in node.children)
    return left.slash == right.slash == "\\" and not (right.conj or right.argument.is_functor)
