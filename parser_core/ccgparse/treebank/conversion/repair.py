"""Mending a tree's brackets, labels and subjects before it is converted."""

from itertools import pairwise

from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, content
from ccgparse.treebank.conversion.shaping import is_report
from ccgparse.treebank.penn import PennTree, phrase


def repair(tree: PennTree) -> None:
    """Mend what parser-made and older trees leave out, before traces are read."""
    for parent in list(tree.phrases())[::-1]:
        _lower_closing_brackets(parent)
        _lift_punctuation(parent)
    for parent in tree.phrases():
        _group_brackets(parent)
        _split_negated_conjunction(parent)
        children = parent.children
        if len(children) == 2 and children[1].label == "FW" and children[0].text == "in":
            parent.label, children[0].label = "PP", "IN"  # in vitro
        if parent.label == "PP" and len(children) == 2 and _is_in_order_to(parent):
            parent.label, children[1:] = "SBAR", children[1].children
            parent.mark("PRP")
        if parent.label in ("SBAR", "SBARQ") and len(children) > 1:
            first = children[0]
            if not first.is_empty and not first.label.startswith(("WH", "S")) and _starts_wh(first):
                label = "WHADVP" if first.words()[0].label == "WRB" else "WHNP"
                children[0] = phrase(label, first.children or [first])
        if parent.label in ("S", "SQ", "SINV") and not any(child.has("SBJ") for child in children):
            _mark_subject(parent)
        for child in children:
            if child.label == "VP":
                child.functions -= {"SBJ"}


def _is_in_order_to(tree: PennTree) -> bool:
    return tree.children[0].text == "in" and tree.text.startswith("in order to ")


def _lower_closing_brackets(parent: PennTree) -> None:
    """A closing bracket that follows a phrase goes inside it, if the bracket opened there."""
    kept: list[PennTree] = []
    for child in parent.children:
        home = _innermost_unclosed(kept[-1]) if kept and child.label == "-RRB-" else None
        (home.children if home else kept).append(child)
    parent.children = kept


def _innermost_unclosed(tree: PennTree) -> PennTree | None:
    """Among the phrases that end where `tree` does, the smallest with an opening bracket too many."""
    found = None
    while tree.children:
        labels = [child.label for child in tree.children]
        if labels.count("-LRB-") > labels.count("-RRB-"):
            found = None if ("-LRB-", "CC") in pairwise(labels) else tree  # "owls (and bats)" has no aside
        tree = tree.children[-1]
    return found


def _lift_punctuation(parent: PennTree) -> None:
    """A comma or colon that ends a phrase stands between it and the next."""
    for index, child in reversed(list(enumerate(parent.children))):
        while child.children and child.children[-1].label in (",", ":") and child.label != "PRN":
            if not content(child.children):
                break
            parent.children.insert(index + 1, child.children.pop())


def _split_negated_conjunction(parent: PennTree) -> None:
    """In "but not" and "but also", only `but` is the conjunction."""
    for index, child in reversed(list(enumerate(parent.children))):
        if child.label == "CONJP" and child.children[0].label == "CC":
            parent.children[index : index + 1] = child.children


def _starts_wh(tree: PennTree) -> bool:
    return tree.words()[0].label.startswith("W")


def _mark_subject(clause: PennTree) -> None:
    children = clause.children
    at = next(
        (i for i, c in enumerate(children) if c.label.startswith(("VP", "VB", "MD")) or c.has("PRD")), None
    )
    if at is not None:
        nearest = (
            children[at + 1 :] if children[at].is_word or clause.label == "SINV" else children[:at][::-1]
        )
        if subject := next((c for c in nearest if c.label == "NP" and not c.has(*ADVERBIAL, "PRD")), None):
            subject.mark("SBJ")


def _group_brackets(parent: PennTree) -> None:
    """Make each pair of brackets a PRN, and dissolve a PRN that only commas set off."""
    children = parent.children
    index = 0
    while index < len(children):
        child = children[index]
        if child.label == "PRN" and child.children and child.children[0].label not in ("-LRB-", ":"):
            for part in content(child.children):
                part.mark("REPORT" if is_report(part) else "ADV")
            children[index : index + 1] = child.children
            continue
        if child.label == "-LRB-":
            end = _closing_bracket(children, index)
            if parent.label == "PP" and children[0].is_word and (index, end) == (1, len(children) - 1):
                return  # in "shown in (A)" it is the object, and no aside
            if end and content(children[:index] + children[end + 1 :]):
                children[index : end + 1] = [phrase("PRN", children[index : end + 1])]
            elif (
                end and parent.label not in ("PRN", "LST", *CLAUSES, "FRAG") and not parent.has("SBJ", "ROOT")
            ):
                parent.children = [child, phrase(parent.label, children[index + 1 : end]), children[end]]
                parent.children = [*children[:index], *parent.children, *children[end + 1 :]]
                parent.label = "PRN"
                return
        index += 1


def _closing_bracket(children: list[PennTree], start: int) -> int | None:
    depth = 0
    for index in range(start, len(children)):
        depth += (children[index].label == "-LRB-") - (children[index].label == "-RRB-")
        if depth == 0:
            return index if index > start + 1 else None
    return None
