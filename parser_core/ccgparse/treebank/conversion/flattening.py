"""Reshaping noun phrases into the form that CCGbank's analyses assume."""

from ccgparse.english.words import CORRELATIVES
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS, NOUNS, is_possessive
from ccgparse.treebank.conversion.planning import ADVERBIAL
from ccgparse.treebank.conversion.valency import holds_gap
from ccgparse.treebank.penn import PennTree

_PREMODIFIERS = (*NOUNS, "JJ", "JJR", "JJS", "VBN", "VBG", "CD", "ADJP", "PRN", "NP", "QP")


def flatten_noun_phrase(tree: PennTree) -> None:
    """CCGbank's nouns branch to the right, and modifiers after a noun attach above its determiner."""
    children = tree.children
    for index in range(len(children) - 1, 1, -1):
        if children[index].label in ("VP", "ADJP") and children[index - 1].label == "ADVP":
            children[index].children.insert(0, children.pop(index - 1))
    if any(child.label in CONJUNCTIONS for child in children) and tree.child("NP", "NML"):
        if children[0].label in ("DT", "PRP$", "JJ", "CD", "VBN") and children[0].text not in CORRELATIVES:
            for child in children:
                child.label = "NML" if child.label == "NP" and not is_possessive(child) else child.label
        return
    index = 0
    while index < len(children):
        child, later = children[index], children[index + 1 : index + 2]
        is_inner = child.label == "NML" or (child.label == "NP" and _is_inside_base(children, index))
        if is_inner and not is_possessive(child) and not _is_coordinated(child):
            is_head = not any(c.label in NOUNS for c in children[index + 1 :])
            is_name = _is_name(child) and any(c.label in ("NN", "NNS") for c in children[index + 1 :])
            if is_head or (all(c.label in _PREMODIFIERS for c in child.children) and not is_name):
                children[index : index + 1] = child.children
                continue
        if is_inner and _is_coordinated(child) and not is_possessive(child):
            child.label = "NML"
        if _is_base(child) and later and _is_name_in_apposition(later[0]) and not _names(later[0], child):
            name = later[0]
            while name.children[0].label == "NP" and not is_possessive(name.children[0]):
                name = name.children[0]
            name.children[:0] = children.pop(index).children
            continue
        index += 1
    for index, child in enumerate(children):
        if (
            index
            and child.label == "SBAR"
            and child.words()[0].text in ("that", "whether")
            and child.child("IN")
        ):
            child.mark("NOUN_COMPLEMENT")
        if index and child.label == "PP" and holds_gap(child):
            child.mark("NOUN_COMPLEMENT")
        if index == 1 and child.has("NOUN_COMPLEMENT") and _is_base(children[0]):
            children[:1] = children[0].children
            break


def _is_name(tree: PennTree) -> bool:
    """A name keeps its brackets before a common noun: "[New York] taxis"."""
    return len(tree.children) > 1 and all(word.label.startswith("NNP") for word in tree.words())


def _is_inside_base(children: list[PennTree], index: int) -> bool:
    """Whether an NP is only a part of a base noun phrase, as some treebanks bracket them."""
    if children[index].functions:
        return False
    before, after = children[:index], children[index + 1 : index + 2]
    has_premodifier = any(c.label in ("DT", "PRP$", "JJ", "VBN", "ADJP", "CD", *NOUNS) for c in before[-1:])
    return has_premodifier or any(c.label in (*NOUNS, "JJ", "VBG", "VBN") for c in after)


def _is_coordinated(tree: PennTree) -> bool:
    return any(child.label in (*CONJUNCTIONS, ",") for child in tree.children)


def _is_base(tree: PennTree) -> bool:
    is_plain = tree.label == "NP" and not tree.is_empty and not _is_coordinated(tree)
    return is_plain and tree.children[-1].label in NOUNS


def _names(name: PennTree, noun_phrase: PennTree) -> bool:
    """In "her friend Ada", unlike "friend Ada", the noun stays the head."""
    first = noun_phrase.children[0]
    is_determined = first.label in ("DT", "PRP$") or is_possessive(first)
    is_common = noun_phrase.children[-1].label in ("NN", "NNS")
    return is_determined and is_common and all(child.label.startswith("NNP") for child in name.children)


def _is_name_in_apposition(tree: PennTree) -> bool:
    is_plain = tree.label == "NP" and not tree.has(*ADVERBIAL) and not tree.is_empty
    return is_plain and tree.words()[0].label in (*NOUNS, "CD", "JJ", "VBG")
