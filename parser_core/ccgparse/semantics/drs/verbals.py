"""The terms of the words that head a clause: verbs, adjectives, auxiliaries and question words."""

from functools import partial
from itertools import pairwise

from ccgparse.english import function_words as english
from ccgparse.english.commitment import of_complement
from ccgparse.grammar.category import Category, atomic
from ccgparse.semantics.drs.discourse import Box, Referent
from ccgparse.semantics.drs.embedding import close_proposition, complement, form_of
from ccgparse.semantics.drs.frames import OWN, Arguments, Bound, Frame
from ccgparse.semantics.drs.nominals import describe, determined
from ccgparse.semantics.drs.terms import Modifier, Property, Quantifier, both, individual
from ccgparse.semantics.drs.words import Kind, Word
from ccgparse.semantics.relations.slots import Role

_TENSES = {"past": "TPR", "present": "EQU", "future": "TPR"}
_KINDS = {Role.SUBJECT: "subject", Role.OBJECT: "object", Role.SECOND_OBJECT: "second object"}


def tensed(word: Word, box: Box, then: Property) -> Property:
    def mark(_: Box, event: Referent) -> None:
        if event.box:
            event.tense = f"{word.tense} {event.tense}".strip()

    if word.is_strict:
        return both(mark, then)
    if word.operator not in _TENSES:
        return then
    home = box.tense_box
    time = home.classify(word, home.new("t"), "time")
    home.add(word, _TENSES[word.operator], *(("now", time) if word.operator == "future" else (time, "now")))

    def at_that_time(box: Box, event: Referent) -> None:
        if event.box:
            box.add(word, "Time", event, time)
            event.time = event.time or time
        then(box, event)

    return at_that_time


def predicate(word: Word, arguments: Arguments) -> Quantifier:
    frame = arguments.frame

    def happen(box: Box, bound: Bound, then: Property) -> None:
        event = box.describe(word, box.new("e" if word.kind is Kind.VERB else "s"))
        for slot in frame.phrases:
            if kind := _link_kind(word, frame, slot):
                box.link(word, kind, event, bound[slot])
        for other, slot in pairwise(frame.phrases):  # "prevented Tom from leaving"
            close_proposition(word, box, event, bound[slot], bound[other])
        actual = [slot for slot in frame.clauses if _is_actual(word, frame.slots[slot].category)]
        for slot in actual:
            kind = f"{frame.slots[slot].category.target.feature} clause"
            arguments.filled(slot, bound)(box, partial(_link_clause, word, kind, event))
        then(box, event)
        for slot in frame.clauses:
            if slot not in actual:
                complement(box, event, arguments, slot, bound)

    def sentence(box: Box, then: Property) -> None:
        at_its_time = tensed(word, box, then)
        arguments.bind(box, lambda box, bound: happen(box, bound, at_its_time))

    return sentence


def _is_actual(word: Word, clause: Category) -> bool:
    """The Meaning Bank gives no box to a state, or to an event that does happen."""
    form = form_of(clause)
    is_implied = form != "that" and of_complement(word.lemma, form).if_affirmed
    return not word.is_strict and (form == "state" or bool(is_implied))


def _link_clause(word: Word, kind: str, event: Referent, box: Box, other: Referent) -> None:
    box.link(word, kind, event, other)


def _link_kind(word: Word, frame: Frame, slot: int) -> str | None:
    """Passives are undone, and an object that is only another verb's subject gets no role."""
    role = frame.slots[slot].role
    if role is Role.SUBJECT and frame.core.feature == "pss" and word.kind is Kind.VERB:
        return "object"
    clauses = [frame.slots[clause] for clause in frame.clauses if slot in frame.slots[clause].fillers]
    is_raised = word.lemma in english.RAISING_TO_OBJECT or any(
        c.category.target.feature == "dcl" for c in clauses
    )
    if role is Role.OBJECT and clauses and is_raised and not word.is_strict:
        return None
    return (
        "second object"
        if role is Role.OBJECT and frame.core.feature == "pss"
        else _KINDS.get(role, "complement")
    )


def auxiliary(word: Word, arguments: Arguments) -> Quantifier:
    """It hands its other arguments to its clause, as "to" and complementisers do too."""
    clause = arguments.frame.clauses[0]

    def in_scope(box: Box, bound: Bound, then: Property) -> None:
        if word.operator in english.MODALS.values():
            box = box.inner(word, word.operator)
        if word.is_negated:
            box = box.inner(word, "NOT")

        def with_its_subject(box: Box, state: Referent) -> None:  # "it is wise to wait"
            for other in arguments.frame.clauses[1:]:
                if not arguments.fills_a_gap(other):
                    complement(box, state, arguments, other, bound)

        arguments.filled(clause, bound)(box, both(then, with_its_subject))

    def sentence(box: Box, then: Property) -> None:
        at_its_time = tensed(word, box, then)
        arguments.bind(box, lambda box, bound: in_scope(box, bound, at_its_time))

    return sentence


def question(word: Word, arguments: Arguments) -> Quantifier:
    """What is asked for has the constant "?" for its name, its quantity or its value."""
    frame, clause = arguments.frame, arguments.frame.clauses[-1]
    concept, role = english.QUESTIONS.get(word.text, ("entity", "Theme"))

    def unknown(box: Box, referent: Referent) -> None:
        box.add(word, "Name", box.classify(word, referent, concept), "?")

    if (slot := arguments.first("N")) is not None:
        asked = _which(word, arguments.terms[slot], unknown)
        arguments = arguments.with_term(slot, asked, atomic("NP"))
        for other in (i for i in frame.phrases if frame.slots[i].category.is_functor):  # "many"
            arguments = arguments.with_term(other, individual(Referent("?", None)), atomic("NP"))
    elif len(frame.clauses) > 1:  # "how old"

        def to_some_degree(box: Box, state: Referent) -> Referent:
            box.add(word, "Value", state, "?")
            return state

        degree = Modifier(frame.slots[0].category, lambda box, _, then: then(box, to_some_degree))
        arguments = arguments._replace(terms=[degree(arguments.terms[0]), *arguments.terms[1:]])

    def ask(box: Box, bound: Bound, then: Property) -> None:
        if frame.phrases:
            bound = bound | {OWN: bound[frame.phrases[-1]]}
        elif len(frame.clauses) == 1:
            unknown(box, own := box.new("x", word))
            bound = bound | {OWN: own}
            if OWN not in frame.slots[clause].fillers or word.pos == "WRB":
                then = both(lambda box, event: box.add(word, role, event, own), then)
        arguments.filled(clause, bound)(box, then)

    return lambda box, then: arguments.bind(box, lambda box, bound: ask(box, bound, then))


def _which(word: Word, noun: Property, unknown: Property) -> Quantifier:
    def more(box: Box, referent: Referent) -> None:
        if word.text == "whose":
            unknown(box, owner := box.new("x", word))
            box.link(word, "owner", referent, owner)
        else:
            box.add(word, "Quantity" if word.text == "how" else "Name", referent, "?")

    return determined(word, "", both(noun, more))


def other_clause(word: Word, arguments: Arguments) -> Quantifier:
    """For a word in a clause's place that is neither verb nor adjective, such as "home" or "yes"."""

    def say(box: Box, bound: Bound, then: Property) -> None:
        describe(word, box, own := box.new("x" if word.kind is not Kind.ADVERB else "s"))
        for slot in arguments.frame.phrases:
            box.link(word, _KINDS.get(arguments.frame.slots[slot].role, "complement"), own, bound[slot])
        for slot in arguments.frame.clauses:
            complement(box, own, arguments, slot, bound)
        then(box, own)

    return lambda box, then: arguments.bind(box, lambda box, bound: say(box, bound, then))
