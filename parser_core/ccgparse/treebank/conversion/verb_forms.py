"""The feature that each verb phrase's S takes."""

from ccgparse.english.words import FUSED_CONTRACTIONS
from ccgparse.treebank.penn import PennTree

_FORMS = {"VB": "b", "VBG": "ng", "VBN": "pss", "TO": "to"}
_IS_OR_HAS = ("'s", "’s", "its", "hes", "shes", "thats", "theres")
_ALL_FORMS = ("dcl", "b", "pt", "pss", "ng", "to")


def verb_of(phrase: PennTree) -> PennTree | None:
    """The first verb that heads a verb phrase."""
    for child in phrase.children:
        if child.label.startswith(("VB", "MD", "TO")) and child.is_word:
            return child
    inner = phrase.child("HEADS") or phrase.child("VP")
    return verb_of(inner) if inner else None


def form_of(phrase: PennTree) -> str:
    marked = next((form for form in _ALL_FORMS if phrase.has(form)), None)
    verb = verb_of(phrase)
    return marked or _FORMS.get(verb.label if verb else "", "dcl")


def mark_forms(tree: PennTree) -> None:
    """Mark verb phrases whose form follows from their place, whatever the verb's tag says."""
    for parent in tree.phrases():
        for child in parent.children:
            if child.label == "VP" and (form := _required_form(parent, child)):
                child.mark(form)
            if child.label == "VP" and parent.label == "S" and _holds_its_subject(parent, child):
                child.mark("FUSED")


def _holds_its_subject(clause: PennTree, phrase: PennTree) -> bool:
    """As "theyre" does, for lack of its apostrophe."""
    is_fused = phrase.children[0].word.lower() in FUSED_CONTRACTIONS
    return is_fused and not any(child.has("SBJ") for child in clause.children)


def _required_form(parent: PennTree, phrase: PennTree) -> str | None:
    own = verb_of(phrase)
    tag = own.label if own else ""
    is_participle = tag in ("VBN", "VBD")
    governor = next((c for c in parent.children if c.label.startswith(("VB", "MD", "TO", "HEADS"))), None)
    if governor is None:
        if parent.label == "VP":
            return next((form for form in _ALL_FORMS[1:4] if parent.has(form) and _fits(form, tag)), None)
        return "pss" if is_participle and parent.label == "NP" else None
    word = governor.words()[-1]
    if is_participle:
        is_perfect = word.base == "have" or (word.text in _IS_OR_HAS and _is_active(phrase))
        return "pt" if is_perfect else "pss" if tag == "VBN" or word.base == "be" else None
    return "b" if tag in ("VBP", "") and (word.label in ("MD", "TO") or word.base == "do") else None


def _fits(form: str, tag: str) -> bool:
    return tag in (("VBP", "VB") if form == "b" else ("VBN", "VBD"))


def _is_active(phrase: PennTree) -> bool:
    verb = verb_of(phrase)
    has_object = any(child.label in ("NP", "SBAR") and not child.is_empty for child in phrase.children)
    return has_object or (verb is not None and verb.text in ("been", "got", "gone", "come", "become"))
