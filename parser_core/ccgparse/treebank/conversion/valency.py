"""Which phrases are complements of a verb or an adjective.

Treebanks mark this unevenly or not at all, so it is decided here, from the words, alike for all of them.
"""

from ccgparse.english.complements import (
    ADJECTIVE_PREPOSITIONS,
    ADJECTIVES_WITH_IN,
    OPENING_A_COMPLEMENT,
    SELECTED,
    SELECTED_WITHOUT_OBJECT,
    TAKING_OBJECT_AND_INFINITIVE,
    TAKING_QUESTIONS,
    VERBS_BY_PREPOSITION,
)
from ccgparse.english.verbs import TAKING_A_HEARER
from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, is_punctuation
from ccgparse.treebank.penn import PennTree

_NEVER_ALONE = ("NP", "ADJP", "VP", "UCP", "FRAG", *CLAUSES)


def verb_complements(verb: PennTree, after: list[PennTree]) -> list[PennTree]:
    """The complements among the phrases that follow a verb."""
    base = verb.base
    taken: list[PennTree] = []
    is_close, after_comma = True, False
    for tree in after:
        if tree.is_empty:
            is_taken = tree.trace == "*T*"
        elif is_punctuation(tree):
            is_close, after_comma = False, True
            continue
        else:
            is_taken = _is_complement(base, tree, taken, is_close, after_comma)
            is_close &= is_taken or tree.label in ("ADVP", "PRT", "RB", "PRN")
            after_comma = False
        if is_taken:
            taken.append(tree)
    return taken


def _is_complement(
    base: str, tree: PennTree, taken: list[PennTree], is_close: bool, after_comma: bool
) -> bool:
    if tree.has("PRD", "SECOND", "STRANDED", "EXTRAPOSED"):
        return True
    if tree.label != "ADVP" and holds_gap(tree):
        return not any(map(holds_gap, taken))  # a second gap is parasitic, in an adjunct
    if tree.has("REPORT"):
        return False
    if tree.label == "PP":
        if base == "be":
            return not taken and is_close and not tree.has("TMP")
        return is_close and _selects(base, tree, taken)
    if tree.label == "SBAR":
        if is_close and not taken and tree.words()[0].text == "that":  # whatever its function tag says
            return True
        is_told = len(taken) == 1 and taken[0].label == "NP" and base in TAKING_A_HEARER
        return _is_complement_clause(base, tree) and (is_told or not (after_comma and taken))
    if tree.label == "S" and not tree.has("FINITE", "IMP"):
        if after_comma and (taken or tree.has(*ADVERBIAL) or base != "be"):
            return False
        if tree.has("INFINITIVE") and base in ("use", "require", "need") and not taken:
            return True
        if any(other.label == "NP" for other in taken) and tree.has("INFINITIVE") and not tree.has("CLR"):
            return is_close and base in TAKING_OBJECT_AND_INFINITIVE
        return not tree.has(*ADVERBIAL)
    if tree.label in _NEVER_ALONE or tree.label.startswith(("NN", "JJ", "PRP", "CD")):
        return not tree.has(*ADVERBIAL) and not (after_comma and taken and not tree.has("FINITE"))
    return False


def _selects(base: str, phrase: PennTree, taken: list[PennTree]) -> bool:
    heads = [word for word in phrase.words()[:2] if word.label in ("IN", "TO")]
    if (
        not heads
        or phrase.has("TMP")
        or any(word.text in ("due", "prior", "such") for word in phrase.words()[:1])
    ):
        return False
    preposition = heads[0].text
    if any(other.label != "NP" for other in taken):
        return preposition in ("to", "into") and taken[-1].text.startswith("from ")
    return (
        preposition in SELECTED
        or (preposition in SELECTED_WITHOUT_OBJECT and not taken and not phrase.has("MNR"))
        or base in VERBS_BY_PREPOSITION.get(preposition, ())
    ) and phrase.words()[0].text not in ("according", "because", "instead")


def _is_complement_clause(base: str, clause: PennTree) -> bool:
    if clause.has("NOM"):
        return True
    if clause.has(*ADVERBIAL, "BARE_RELATIVE"):
        return False
    first = clause.words()[0]
    if clause.has("BARE") or first.text in OPENING_A_COMPLEMENT:
        return True
    return (first.text == "if" or first.label.startswith("W")) and base in TAKING_QUESTIONS


def holds_gap(tree: PennTree) -> bool:
    """Whether a gap inside is bound outside."""
    if tree.is_empty:
        return tree.trace == "*T*" and not tree.has("SBJ")
    return any(holds_gap(child) for child in tree.children if not child.word) and not _binds_gap(tree)


def _binds_gap(tree: PennTree) -> bool:
    return tree.has("BARE_RELATIVE", "BINDS") or any(
        child.label.startswith("WH") or child.has("SHARED", "BINDS") for child in tree.children
    )


def adjective_takes(adjective: str, tree: PennTree) -> bool:
    if tree.is_empty or tree.has("STRANDED") or holds_gap(tree):
        return True
    first = tree.words()[0].text
    if tree.label == "PP":
        return first in ADJECTIVE_PREPOSITIONS or (first == "in" and adjective in ADJECTIVES_WITH_IN)
    if tree.label == "SBAR":
        return tree.has("BARE", "BINDS") or first in (*OPENING_A_COMPLEMENT, "if")
    return tree.label in ("S", "NP") and not tree.has(*ADVERBIAL)
