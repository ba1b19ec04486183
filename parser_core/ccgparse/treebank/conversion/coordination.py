"""Finding conjuncts, and planning their coordination."""

from ccgparse.english.words import CORRELATIVES
from ccgparse.grammar.category import Category
from ccgparse.treebank.conversion.planning import (
    CLAUSES,
    attach,
    complement,
    content,
    is_punctuation,
    mark,
    plan,
    plans,
)
from ccgparse.treebank.conversion.plans import CONJ, LEFT, Coordinate, Plan, Retyped, Word
from ccgparse.treebank.penn import PennTree, phrase

CONJUNCTIONS = ("CC", "CONJP")
NOUNS = ("NN", "NNS", "NNP", "NNPS", "NML", "FW", "SYM")
VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD", "TO")

_SEPARATORS = (",", ":")
_CONJUNCT_LABELS = {
    "S": (*CLAUSES, "FRAG"),
    "SQ": CLAUSES,
    "SINV": ("SINV",),
    "SBARQ": ("SBARQ",),
    "NP": ("NP",),
    "NML": ("NML", "NP"),
    "VP": ("VP",),
    "PP": ("PP",),
    "SBAR": ("SBAR",),
    "ADJP": ("ADJP", "JJ", "VBN"),
    "ADVP": ("ADVP",),
}
_NOT_CONJUNCT = ("ADV", "TMP", "PRP", "MNR", "VOC", "REPORT")
_DETERMINERS = ("DT", "PRP$", "PDT", "WDT", "WP$")


def group_conjuncts(tree: PennTree) -> None:
    """Give each coordination a phrase of its own, of whole conjuncts and the marks between them."""
    if tree.has("COORDINATED") or tree.label in ("CONJP", "QP", "PRN") or len(tree.children) < 3:
        return
    _group_heads(tree, VERBS if tree.label in ("VP", "SQ") else ("IN", "TO"))
    if tree.label in ("NP", "NML", "WHNP") and _is_flat(tree):
        _group_in_flat_noun_phrase(tree)
    elif tree.label in CLAUSES and any(child.has("SBJ") for child in tree.children):
        _group_heads(tree, ("VP",))
    else:
        _group_phrases(tree)


def _is_conjunction(tree: PennTree) -> bool:
    return tree.label in CONJUNCTIONS and tree.text not in (*CORRELATIVES, "not only")


def _is_flat(tree: PennTree) -> bool:
    heads = [child for child in tree.children if child.label == "NP" and not is_possessive(child)]
    return not heads or content(tree.children)[-1].label in NOUNS


def is_possessive(tree: PennTree) -> bool:
    return bool(tree.children) and (tree.children[-1].label == "POS" or is_possessive(tree.children[-1]))


def _group_heads(tree: PennTree, labels: tuple[str, ...]) -> None:
    """Heads that share their dependents, as in "bought and sold shares"."""
    children = tree.children
    start = next((i for i, child in enumerate(children) if child.label in labels), len(children))
    end, separated = start, False
    for index in range(start + 1, len(children)):
        child = children[index]
        if _is_conjunction(child) or child.label == ",":
            separated = True
        elif separated and child.label in labels:
            end, separated = index, False
        elif not (separated and child.label in ("ADVP", "RB")):
            break
    if end > start and end - start + 1 < len(children):
        label = "VP" if labels == ("VP",) else "HEADS"
        children[start : end + 1] = [_coordination(label, _runs(children[start : end + 1], ()), label)]


def _group_phrases(tree: PennTree) -> None:
    children = tree.children
    spoken = [index for index, child in enumerate(children) if not is_punctuation(child)]
    if not spoken:
        return
    start, end = spoken[0], spoken[-1] + 1
    if children[start].label in CONJUNCTIONS or children[start].text in CORRELATIVES:
        start += 1
    has_conjunction = any(map(_is_conjunction, children[start:end]))
    labels = _CONJUNCT_LABELS.get(tree.label, () if has_conjunction else ("",))
    if tree.label == "S" and tree.has("FINITE"):
        for child in children:
            child.mark(
                *(["ADV"] if child.label == "S" and child.child("VP") and _is_participial(child) else [])
            )
    runs = _runs(children[start:end], labels)
    is_pair = len(runs) == 3 and not has_conjunction and runs[1][-1].word == ","
    if tree.label == "NP" and is_pair and not runs[2][0].has("CONJUNCT"):
        appositive = runs[2][0] if len(runs[2]) == 1 else phrase("NP", runs[2])
        appositive.mark("APPOSITIVE")
        children[end - len(runs[2]) : end] = [appositive]
        return
    if len(runs) > 1:
        grouped = _coordination(tree.label, runs, "FRAG" if tree.label == "UCP" else tree.label)
        if (start, end) == (0, len(children)):
            tree.children = grouped.children
            tree.mark("COORDINATED")
        else:
            children[start:end] = [grouped]


def _is_participial(clause: PennTree) -> bool:
    return not clause.has("FINITE", "IMP") and not any(c.has("SBJ") for c in content(clause.children))


def _runs(children: list[PennTree], labels: tuple[str, ...]) -> list[list[PennTree]]:
    """Conjuncts and runs of marks, in turn. A comma parts two conjuncts only if both hold one of `labels`."""

    def has_conjunct(trees: list[PennTree]) -> bool:
        found = content(trees)
        return any(
            not labels or (t.label in labels and (t.label == "NP" or not t.has(*_NOT_CONJUNCT)))
            for t in found
        )

    runs: list[list[PennTree]] = [[]]
    index = 0
    while index < len(children):
        end = index
        while end < len(children) and children[end].label in _SEPARATORS:
            end += 1
        if end < len(children) and _is_conjunction(children[end]):
            end += 1
            parts = bool(content(runs[-1]) and content(children[end:]))
        else:
            stop = next((i for i in range(end, len(children)) if _is_mark(children[i])), len(children))
            is_colon = index < end and children[end - 1].word not in (",", ";") and labels == ("NP",)
            is_colon |= (
                end < len(children) and children[end].has("APPOSITIVE") and children[end - 1].word == ","
            )
            parts = (
                end > index and not is_colon and has_conjunct(runs[-1]) and has_conjunct(children[end:stop])
            )
        if parts:
            runs += [children[index:end], []]
        else:
            end = max(end, index + 1)
            runs[-1] += children[index:end]
        index = end
    return runs


def _is_mark(tree: PennTree) -> bool:
    return tree.label in _SEPARATORS or _is_conjunction(tree)


def _coordination(label: str, runs: list[list[PennTree]], conjunct_label: str) -> PennTree:
    children = []
    for index, run in enumerate(runs):
        if index % 2:
            children.append(phrase("MARKS", run))
        else:
            children.append(run[0] if len(run) == 1 else phrase(conjunct_label, run))
    return phrase(label, children, "COORDINATED")


def _group_in_flat_noun_phrase(tree: PennTree) -> None:
    """Tell "cats and small dogs" from "heart and lung disease"."""
    children = tree.children
    start = 0
    while start < len(children) and (children[start].label in _DETERMINERS or is_possessive(children[start])):
        start += 1
    end = len(children) - (children[-1].label == "POS")
    while end > start and children[end - 1].label in ("PP", "SBAR", "S", "VP", ",", ".", ":"):
        end -= 1
    body = children[start:end]
    is_list = all(child.label in (*NOUNS, "CD", *_SEPARATORS) for child in body)
    runs = _runs(body, ()) if is_list or any(map(_is_conjunction, body)) else []
    if len(runs) < 3:
        return
    first, last = runs[0], runs[-1]
    left_head = content(first)[-1].label
    are_nouns = (
        len(content(last)) == 1
        or not any(map(_is_conjunction, body))
        or left_head in ("NNS", "NNPS")
        or last[0].label in (*_DETERMINERS, "RB")
        or (len(first) > 1 and left_head in NOUNS and left_head == last[-1].label)
        or (left_head in NOUNS and last[0].label == "JJ")
        or last[1].label == "PRN" == last[-1].label
    )
    if are_nouns or not content(first[-1:]) or not content(last[:1]):
        children[start:end] = [_coordination("NML", runs, "NML")]
    else:
        modifiers = _coordination("NML", [first[-1:], *runs[1:-1], last[:1]], "NML")
        children[start:end] = [*first[:-1], modifiers, *last[1:]]


@plans("COORDINATION")
def plan_coordination(tree: PennTree) -> Plan:
    conjuncts = [complement(child) for child in tree.children[::2]]
    return coordinate(tree, conjuncts)


def coordinate(tree: PennTree, conjuncts: list[Plan]) -> Plan:
    result = conjuncts[-1]
    for conjunct, marks in zip(conjuncts[-2::-1], tree.children[-2::-2], strict=True):
        result = Coordinate(conjunct, [_plan_mark(child) for child in marks.children], result)
    return result


def _plan_mark(tree: PennTree) -> Plan:
    if is_punctuation(tree):
        return mark(tree)
    *before, last = tree.words()
    return attach(Word(last, CONJ), before, LEFT)


def plan_head(tree: PennTree, natural: Category) -> Plan:
    """A head word, or several that are coordinated."""
    if tree.is_word:
        return Word(tree, natural)
    if tree.has("COORDINATED"):
        return coordinate(tree, [plan_head(child, natural) for child in tree.children[::2]])
    if tree.label != "HEADS":
        return Retyped(plan(tree), natural)
    return attach(plan_head(tree.children[-1], natural), tree.children[:-1], LEFT)
