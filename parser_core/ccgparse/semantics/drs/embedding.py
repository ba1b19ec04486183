"""Clauses that stand under a word, which may or may not commit the speaker to them."""

from dataclasses import replace

from ccgparse.english.commitment import DENYING, PHASES, of_complement
from ccgparse.english.function_words import MAYBE
from ccgparse.grammar.category import Category
from ccgparse.semantics.drs.discourse import NOBODY, Box, Referent
from ccgparse.semantics.drs.frames import Arguments, Bound
from ccgparse.semantics.drs.terms import Quantifier, individual
from ccgparse.semantics.drs.words import Kind, Word

HOLDS, FAILS = "Holds", "Fails"  # said of a proposition, for a proof
_FORMS = {"to": "to", "for": "to", "b": "bare", "ng": "ing"}
_FORMS |= dict.fromkeys(["adj", "pss", "pt"], "state") | dict.fromkeys(["qem", "wq", "q"], "whether")


def form_of(clause: Category) -> str:
    """As the table of commitments names it."""
    return _FORMS.get(clause.target.feature, "that")


def proposition(
    word: Word, box: Box, clause: Quantifier, governor: Referent | None = None, aspect: str = ""
) -> Referent:
    def governed(_: Box, event: Referent) -> None:
        if event.box and event is not governor:
            event.governor, event.tense = event.governor or governor, f"{aspect} {event.tense}".strip()

    clause(box.inner(word, "PRP", referent := box.new("p", word), keeps_tense=True), governed)
    return referent


def settle(word: Word, box: Box, content: Referent, truth: bool | None) -> Referent:
    if word.is_strict and truth is not None:
        box.add(word, HOLDS if truth else FAILS, content)
    return content


def scope_of(word: Word, box: Box) -> Box:
    """The box for what a word such as "not", "allegedly" or "former" modifies."""
    assert word.commitment
    if word.commitment == DENYING:
        return box.inner(word, "NOT")
    if word.text in MAYBE and not word.is_strict:
        return box.inner(word, "POS")
    own, content = box.describe(word, box.new("s")), box.new("p", word)
    box.link(word, "proposition", own, content)
    settle(word, box, content, word.commitment.if_affirmed)
    return box.inner(word, "PRP", content, keeps_tense=True)


def has_subject(arguments: Arguments, slot: int, bound: Bound) -> bool:
    """A clause that has lost its subject must not be denied, which would deny it of everyone."""
    fillers = arguments.frame.slots[slot].fillers
    return all(one is not None and bound.get(one, NOBODY) is not NOBODY for one in fillers)


def complement(box: Box, head: Referent, arguments: Arguments, slot: int, bound: Bound) -> None:
    """A clause that a verb, an adjective or a noun takes. Call it when the head has all its modifiers."""
    word, form = head.word, form_of(arguments.frame.slots[slot].category)
    if word is None:
        return
    clause, commitment = arguments.filled(slot, bound), of_complement(word.lemma.replace("_", " "), form)
    aspect, is_bare = _aspect(word, form), _has_only(head, bound)
    exact = replace(word, kind=Kind.FUNCTION)  # what follows from a verb's clause may be so under it too
    if word.is_strict and form == "whether":
        box.link(word, "question", head, proposition(exact, box, clause, head))
        return
    content = proposition(word, box, clause, head, aspect)
    box.link(word, "proposition", head, content)
    if not word.is_strict or not has_subject(arguments, slot, bound):
        return
    settle(word, box, content, commitment.if_affirmed)
    outside = box.outside_negation
    # Not to manage to win on Monday is not to fail to win.
    is_whole = is_bare and all(map(outside.sees, bound.values()))
    is_presupposed = commitment.if_affirmed and commitment.if_denied and form == "that"
    if outside is not box and commitment.if_denied is not None and (is_whole or is_presupposed):
        settle(word, outside, proposition(exact, outside, clause, head, aspect), commitment.if_denied)


def open_proposition(preposition: Word, box: Box, arguments: Arguments) -> Referent:
    """As in "from leaving", whose subject and tense only the verb that takes it can give."""
    slot, gap = arguments.frame.clauses[0], Referent("whoever", None)
    category = arguments.frame.slots[slot].category
    if category.text == "S[ng]\\NP":
        arguments = arguments.with_term(slot, arguments.terms[slot](individual(gap)), category.result)
    content = proposition(preposition, box, arguments.filled(slot, {}), gap)
    content.gap = gap
    return content


def close_proposition(verb: Word, box: Box, event: Referent, phrase: Referent, controller: Referent) -> None:
    if not (phrase.marker and (gap := phrase.itself.gap)) or controller is NOBODY:
        return
    truth = of_complement(f"{verb.lemma} {phrase.marker.text}", "ing").if_affirmed
    if truth is not None:
        gap.same_as, gap.governor = controller, event
        settle(verb, box, phrase.itself, truth)


def _aspect(word: Word, form: str) -> str:
    """Who began to cross was crossing. Who enjoys crossing need not be crossing now."""
    if word.lemma not in PHASES and (form != "ing" or word.lemma in ("finish", "avoid")):
        return ""
    return "habitual progressive" if word.pos in ("VB", "VBP", "VBZ") else "progressive"


def _has_only(head: Referent, bound: Bound) -> bool:
    arguments = [one.itself for one in bound.values()]
    return all(link.dependent in arguments for link in head.links)
