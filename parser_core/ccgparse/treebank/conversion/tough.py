"""Tough adjectives, whose subject is the object of their infinitive: "nets are easy to mend"."""

from ccgparse.english.complements import TOUGH_ADJECTIVES
from ccgparse.english.verbs import SPEECH_VERBS, intransitives
from ccgparse.english.words import FUSED_CONTRACTIONS
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS, VERBS
from ccgparse.treebank.conversion.planning import ADVERBIAL
from ccgparse.treebank.penn import PennTree, phrase, trace

_OBJECTS = ("NP", "S", "SBAR", "ADJP", "VP")


def restore_tough_gap(clause: PennTree) -> None:
    """Give a tough adjective's infinitive the operator and the gap that a tree without traces lacks."""
    host = clause
    while inner := host.child("VP"):
        host = inner
    adjective = host.child("ADJP")
    if adjective is None or not any(child.text in TOUGH_ADJECTIVES for child in adjective.children):
        return
    owner, at = adjective, len(adjective.children) - 1
    if adjective.children[-1].is_word:  # the infinitive may have been hung on the verb
        owner, at = host, host.children.index(adjective) + 1
    else:
        at = next((i for i, child in enumerate(adjective.children) if child.label in ("S", "SBAR")), at)
    infinitive = next((child for child in owner.children[at : at + 1] if child.label in ("S", "SBAR")), None)
    if infinitive is None or any(part.trace == "*T*" for part in infinitive.phrases()):
        return
    may_be_expletive = any(c.label == "NP" and c.text == "it" for c in (*clause.children, *host.children))
    may_be_expletive |= host.children[0].text in FUSED_CONTRACTIONS
    sites = _gap_sites(infinitive, may_be_expletive)
    for site, index in sites:
        site.children.insert(index, trace("NP", "*T*"))
    if sites:
        infinitive.functions = frozenset()
        parts = infinitive.children if infinitive.label == "SBAR" else [infinitive]
        owner.children.remove(infinitive)
        place = at if owner is adjective else len(adjective.children)
        adjective.children.insert(place, phrase("SBAR", [trace("WHNP", "0"), *parts]))


def _gap_sites(infinitive: PennTree, may_be_expletive: bool) -> list[tuple[PennTree, int]]:
    """Where each coordinated verb lacks its object, or nothing if one of them lacks none."""
    if infinitive.label == "SBAR" and infinitive.children[0].text != "for":
        return []
    to = (infinitive.child("S") or infinitive).child("VP")
    verb_phrase = to.child("VP") if to and to.child("TO") else None
    if verb_phrase is None:
        return []
    is_coordinated = verb_phrase.child(*CONJUNCTIONS) and not verb_phrase.child(*VERBS)
    conjuncts = [c for c in verb_phrase.children if c.label == "VP"] if is_coordinated else [verb_phrase]
    sites = [site for part in conjuncts if (site := _gap_site(part, may_be_expletive))]
    return sites if len(sites) == len(conjuncts) else []


def _gap_site(verb_phrase: PennTree, may_be_expletive: bool) -> tuple[PennTree, int] | None:
    children = verb_phrase.children
    for child in children:
        if child.label == "PP" and len(child.children) == 1:
            return child, 1
    verbs = [index for index, child in enumerate(children) if child.label in VERBS]
    if not verbs or any(child.label in _OBJECTS and not child.has(*ADVERBIAL) for child in children):
        return None
    base = children[verbs[-1]].base
    if may_be_expletive and (verbs[-1] + 1 < len(children) or base in SPEECH_VERBS | intransitives()):
        return None
    return None if base == "be" else (verb_phrase, verbs[-1] + 1)
