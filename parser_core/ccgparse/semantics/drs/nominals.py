"""The terms of nouns, names, numbers, pronouns and determiners."""

from ccgparse.english import function_words as english
from ccgparse.english.numbers import BOUNDS
from ccgparse.grammar.category import atomic
from ccgparse.semantics.drs.discourse import NOBODY, Box, Context, Referent
from ccgparse.semantics.drs.embedding import complement, form_of, proposition, scope_of
from ccgparse.semantics.drs.frames import OWN, Arguments, Bound
from ccgparse.semantics.drs.terms import (
    Property,
    Quantifier,
    both,
    individual,
    nothing,
    restrict,
    unrestricted,
)
from ccgparse.semantics.drs.words import Kind, Word


def describe(word: Word, box: Box, referent: Referent) -> None:
    """Write what a noun, or any word in a noun's place, says of a referent."""
    if referent.box:
        referent.word = referent.word or word
    if word.kind is Kind.NUMBER:
        count(word, box, referent)
    elif word.kind is Kind.DATE:
        _date(word, box, referent)
    elif word.kind is Kind.ORDINAL:
        box.add(word, "Order", referent, word.value)
    elif word.kind is Kind.UNIT:
        box.add(word, "Unit", referent, word.lemma)
        box.classify(word, referent, "measure")
    elif word.text in english.QUANTIFIERS:
        box.classify(word, referent, english.QUANTIFIERS[word.text][1])
    elif word.text in english.AMOUNTS:
        box.add(word, "Quantity", referent, english.AMOUNTS[word.text])
    elif word.text == "one" and word.before in english.NEGATIVE:
        box.classify(word, referent, "person")
    elif word.kind not in (Kind.FUNCTION, Kind.SILENT):
        box.describe(word, referent)


def count(word: Word, box: Box, referent: Referent) -> None:
    if not word.operator:
        box.add(word, "Quantity", referent, word.value)
        return
    true, named = (box.classify(word, box.new(), "quantity") for _ in range(2))
    comparison, is_reversed = BOUNDS.get(word.operator, (word.operator, False))
    box.add(word, "Quantity", referent, true)
    box.add(word, comparison, *((named, true) if is_reversed else (true, named)))
    box.add(word, "EQU", named, word.value)


def _date(word: Word, box: Box, time: Referent) -> None:
    box.classify(word, time, "time")
    time.sort = "t" if time.box else time.sort
    if word.text not in english.DAYS:
        box.add(word, word.operator, time, word.value)
        return
    day = today = box.classify(word, box.new("t"), "day")
    box.add(word, "TIN", "now", today)
    if distance := english.DAYS[word.text]:
        day = box.classify(word, box.new("t"), "day")
        box.add(word, "TAB", *(today, day)[::distance])
    box.add(word, "TIN", time, day)


def noun(word: Word, arguments: Arguments) -> Property:
    """A noun that it takes, as "$" takes "5", speaks of the same thing. Other arguments are linked."""
    if (slot := arguments.first("N")) is not None:
        rest = noun(word, arguments.with_term(slot, individual(NOBODY), atomic("NP")))
        return both(rest, arguments.terms[slot])

    def say(box: Box, referent: Referent) -> None:
        describe(word, box, referent)
        if arguments.terms:
            arguments.bind(box, lambda box, bound: link_arguments(word, arguments, box, bound), referent)

    return say


def link_arguments(word: Word, arguments: Arguments, box: Box, bound: Bound) -> None:
    """To the word's own referent. A clause with a gap for that is a relative clause."""
    frame, own = arguments.frame, bound[OWN]
    for slot in frame.phrases:
        box.link(word, "complement", own, bound[slot])
    for slot in frame.clauses:
        category, _, fillers = frame.slots[slot]
        if OWN in fillers and (not word.is_strict or form_of(category) == "that"):
            arguments.filled(slot, bound)(box, nothing)
        else:
            complement(box, own, arguments, slot, bound)


def determined(word: Word, determiner: str, noun: Property) -> Quantifier:
    """`word` is the determiner, or else the noun."""
    head = word.noun or word
    determiner = head.determiner or determiner

    def quantifier(box: Box, then: Property) -> object:
        for adverb in head.outer:
            box = scope_of(adverb, box)
        is_definite = determiner in english.DEFINITE or word.pos == "PRP$"
        if head.is_generic:
            return unrestricted(then)(box, Referent(f"kind {head.description}", None, head))
        if is_definite and word.is_strict and (earlier := _mentioned(head, box)):
            noun(box, earlier)
            return then(box, earlier)
        restrictor = scope = box
        if is_definite or (head.kind is Kind.NAME and head is word and not determiner):
            restrictor = box.presuppose()
        elif determiner in english.UNIVERSAL or (determiner == "any" and _is_free_choice(word, box)):
            restrictor, scope = box.imply(word)
        elif determiner in english.NEGATIVE:
            restrictor = scope = box.inner(word, "NOT")
        referent = restrictor.new()
        if is_definite:
            referent.definite, referent.noun = head, noun if head.is_plural else None
        if word.pos == "PRP$":
            restrictor.link(word, "owner", referent, pronoun(word, box))
        noun(restrictor, referent)
        if determiner in ("which", "what"):
            restrictor.add(word, "Name", referent, "?")
        elif word.is_strict and word.pos != "PRP$" and determiner not in english.PLAIN_DETERMINERS:
            restrictor.add(word, "Quantity", referent, determiner)
        if restrictor.is_presupposed and not is_definite and not word.is_strict:
            return then(box, referent)  # what else is said of a name is not presupposed
        return restrict(restrictor, referent, then)(scope, referent)

    return quantifier


def _is_free_choice(word: Word, box: Box) -> bool:
    return word.is_strict and box.context is Context.PLAIN


def _mentioned(head: Word, box: Box) -> Referent | None:
    """In "if a farmer owns a donkey, the donkey is fed", no donkey is taken for granted."""
    for one in box.discourse.referents if len(head.phrase) == 2 else ():
        is_local = one.box and one.box.above and not one.box.is_presupposed
        if is_local and one.word and one.word is not head and one.word.lemma == head.lemma and box.sees(one):
            return one
    return None


def bare(head: Word, noun: Property) -> Quantifier:
    """A noun with no determiner, by its head word: a name is presupposed, and "nobody" brings its own."""
    return determined(head, english.QUANTIFIERS.get(head.text, ("", ""))[0], noun)


def possessed(word: Word, owner: Quantifier, noun: Property) -> Quantifier:
    def of(bound: Referent) -> Property:
        return both(noun, lambda box, referent: box.link(word, "owner", referent, bound))

    return lambda box, then: owner(box, lambda box, bound: determined(word, "the", of(bound))(box, then))


def pronoun(word: Word, box: Box) -> Referent:
    if word.text in english.SPEAKERS:
        is_several = word.is_strict and word.text.startswith(("we", "us", "our"))
        return Referent(english.SPEAKERS[word.text] + "s" * is_several, None, word)
    presupposed = box.presuppose()
    referent = presupposed.new("x", word)
    referent.concept = english.PRONOUNS.get(word.text, "entity")
    if word.is_strict:
        referent.constant = word.text if word.text in english.DEMONSTRATIVES else f"that {referent.concept}"
    else:
        presupposed.classify(word, referent, referent.concept)
    if word.text not in english.DEMONSTRATIVES:
        box.discourse.pronouns.append(referent)
    return referent


def noun_phrase(word: Word, arguments: Arguments) -> Quantifier:
    """For a category that gives NP without taking N: a pronoun, a free relative, or a noun by itself."""
    if arguments.frame.clauses and word.kind is Kind.FUNCTION:
        if not word.places:  # a gerund
            clause = arguments.filled(arguments.frame.clauses[0], {})
            return (lambda box, then: then(box, proposition(word, box, clause))) if word.is_strict else clause
        return determined(word, word.text if word.text in english.UNIVERSAL else "", noun(word, arguments))
    if word.kind is Kind.SILENT or word.pos == "EX" or word.category.feature in ("expl", "thr"):
        return individual(NOBODY)
    if not arguments.terms and (word.text in english.SPEAKERS or word.text in english.PRONOUNS):
        return lambda box, then: then(box, pronoun(word, box))
    return bare(word, noun(word, arguments))
