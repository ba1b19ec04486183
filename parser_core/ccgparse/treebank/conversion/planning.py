"""From a phrase to its plan: the table of planners, and the steps that they share."""

from collections.abc import Callable, Sequence

from ccgparse.grammar.category import Category, atomic, functor
from ccgparse.treebank.conversion.cleaning import PUNCTUATION
from ccgparse.treebank.conversion.plans import (
    ADJECTIVE,
    LEFT,
    NP,
    PP,
    RIGHT,
    Absorb,
    Bare,
    Changed,
    CommaChange,
    ConversionError,
    Gap,
    Modify,
    Plan,
    Retyped,
    Share,
    Take,
    Word,
)
from ccgparse.treebank.penn import PennTree, phrase

Planner = Callable[[PennTree], Plan]
Test = Callable[[PennTree], bool]

ADVERBIAL = ("ADV", "TMP", "LOC", "MNR", "PRP", "DIR", "EXT", "VOC", "BNF")
CLAUSES = ("S", "SQ", "SINV", "SBARQ")

_PLANNERS: dict[str, Planner] = {}
_AS_NOUN_PHRASE = ("NN", "CD", "PRP", "DT", "FW", "SYM", "LS", "WP", "WDT", "EX", "$", "#")


def plans(*labels: str) -> Callable[[Planner], Planner]:
    """Register the planner for phrases with these labels; "" stands for every other label."""

    def register(planner: Planner) -> Planner:
        _PLANNERS.update(dict.fromkeys(labels, planner))
        return planner

    return register


def plan(tree: PennTree) -> Plan:
    if tree.is_empty:
        return Gap(gap_category(tree))
    if is_punctuation(tree):
        return mark(tree)
    if tree.is_word:
        is_nominal = tree.label.startswith(_AS_NOUN_PHRASE)
        return plan(phrase("NP", [tree])) if is_nominal else Word(tree, ADJECTIVE)
    if tree.children[-1].has("SHARED"):
        return Share(plan(tree.children[0]), plan(tree.children[-1]), RIGHT)
    return _PLANNERS[
        "COORDINATION" if tree.has("COORDINATED") else tree.label if tree.label in _PLANNERS else ""
    ](tree)


def gap_category(trace: PennTree) -> Category:
    if trace.label == "VP":
        return functor(atomic("S", "b"), LEFT, NP)
    named = {"PP": PP, "ADJP": ADJECTIVE, "S": atomic("S", "dcl"), "SBAR": atomic("S", "em")}
    return named.get(trace.label, NP)


def is_punctuation(tree: PennTree) -> bool:
    return tree.label in PUNCTUATION


def content(trees: Sequence[PennTree]) -> list[PennTree]:
    return [tree for tree in trees if not is_punctuation(tree) and not tree.is_empty]


def mark(leaf: PennTree) -> Word:
    name = leaf.word if leaf.word in (",", ";") else leaf.label.strip("-")
    return Word(leaf, atomic(name))


def complement(tree: PennTree) -> Plan:
    """A phrase as the argument of a head."""
    planned = plan(tree)
    if tree.has("STRANDED"):
        return Retyped(planned, functor(PP, RIGHT, NP))
    if tree.has("SBJ") and planned.natural.target.feature == "ng":
        return Retyped(Changed(planned), NP)
    return planned


def adjunct(tree: PennTree) -> Plan:
    planned = plan(tree)
    if tree.label == "SBAR" and tree.has("BARE_RELATIVE"):
        return Changed(planned, binds=True)
    is_clausal = tree.label in (*CLAUSES, "VP", "ADJP", "RRC", "UCP", "FRAG", "PRN") or tree.has("BARE")
    return Changed(planned) if is_clausal and not isinstance(planned, Bare) else planned


def attach(
    head: Plan, dependents: Sequence[PennTree], side: str, is_complement: Test = lambda _: False
) -> Plan:
    """Join the phrases on one side of a head, given in the order of the text, nearest first."""
    queue = list(dependents[::-1] if side == LEFT else dependents)
    gaps: list[Plan] = []
    last_complement = max((i for i, tree in enumerate(queue) if is_complement(tree)), default=-1)
    index = 0
    while index < len(queue):
        tree, outer = queue[index], queue[index + 1] if index + 1 < len(queue) else None
        if tree.is_empty:
            gaps += [plan(tree)] if is_complement(tree) else []
        elif outer and not is_complement(outer) and (pair := _punctuated_adjunct(tree, outer, side)):
            head = Modify(head, pair, side)
            index += 1
        elif is_punctuation(tree):
            head = Absorb(head, mark(tree), side)
        elif is_complement(tree):
            head = Take(head, complement(tree), side, binds=tree.has("BINDS"))
        else:
            head = Modify(head, adjunct(tree), side)
        if index >= last_complement:  # a gap is the last argument, so that it is at the edge
            for gap in gaps:
                head = Take(head, gap, RIGHT)
            gaps = []
        index += 1
    return head


def surround(
    head: Plan, siblings: Sequence[PennTree], at: int, is_complement: Test = lambda _: False
) -> Plan:
    """Join the siblings on both sides of the head, which stands at index `at`: the right ones first."""
    return attach(attach(head, siblings[at + 1 :], RIGHT, is_complement), siblings[:at], LEFT)


def _punctuated_adjunct(inner: PennTree, outer: PennTree, side: str) -> Plan | None:
    """An adjunct that needs the punctuation mark beside it to become a modifier."""
    first, second = (outer, inner) if side == LEFT else (inner, outer)
    if side == RIGHT and inner.label in (",", ":") and outer.has("APPOSITIVE"):
        return Take(mark(inner), plan(outer), side)
    if second.label == "," and (first.has("REPORT") or (side == LEFT and _is_loose_noun_phrase(first))):
        return CommaChange(plan(first), mark(second), RIGHT)
    if side == RIGHT and first.label == "," and _is_loose_noun_phrase(second):
        return CommaChange(plan(second), mark(first), LEFT)
    if is_punctuation(inner) and not is_punctuation(outer) and not outer.is_empty:
        is_colon = inner.label == ":" and (outer.label == "NP" or _is_main_clause(outer))
        if is_colon or (_is_main_clause(outer) and not outer.has("REPORT")):
            return Take(mark(inner), plan(outer), side)
    return None


def _is_loose_noun_phrase(tree: PennTree) -> bool:
    if tree.label == "S" and not tree.has("FINITE", "IMP"):  # an absolute: "her legs crossed"
        return [child.label for child in content(tree.children)] in (["NP", "VP"], ["NP", "ADJP"])
    return tree.label == "NP" and not tree.is_empty and not tree.has("TMP", "LOC", "EXT", "MNR")


def _is_main_clause(tree: PennTree) -> bool:
    if tree.has("BARE") and not tree.has("BARE_RELATIVE", "BINDS"):
        return any(map(_is_main_clause, tree.children))
    is_clausal = tree.label in (*CLAUSES, "VP", "FRAG")
    is_condition = tree.label == "SINV" and tree.has("ADV") and tree.children[0].is_word
    return is_clausal and tree.has("FINITE", "IMP") and not tree.has("BARE_RELATIVE") and not is_condition


def head_index(tree: PennTree, *preferences: tuple[str, ...], last: bool = False) -> int:
    """The first (or last) child with a label of the earliest preference that any child has."""
    candidates = content(tree.children)[:: -1 if last else 1]
    if not candidates:
        if not tree.words():
            raise ConversionError("a trace stands for a head")
        return next(index for index, child in enumerate(tree.children) if not child.is_empty)
    for labels in preferences:
        for child in candidates:
            if child.label in labels:
                return tree.children.index(child)
    return tree.children.index(candidates[0])
