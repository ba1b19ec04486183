"""The terms of adjectives, adverbs, prepositions, relative pronouns and subordinating conjunctions."""

from collections.abc import Callable
from functools import partial

from ccgparse.english import function_words as english
from ccgparse.english.commitment import SUBORDINATORS
from ccgparse.english.words import NEGATIONS, RELATIVE_WORDS
from ccgparse.grammar.category import Category, atomic
from ccgparse.semantics.drs.discourse import NOBODY, Box, Referent
from ccgparse.semantics.drs.embedding import form_of, has_subject, open_proposition, proposition, settle
from ccgparse.semantics.drs.frames import Arguments, Bound
from ccgparse.semantics.drs.nominals import count, describe, determined
from ccgparse.semantics.drs.terms import (
    Modifier,
    Property,
    Quantifier,
    Relation,
    Term,
    both,
    identity,
    individual,
    lifted,
    nothing,
    operator,
    plain_modifier,
)
from ccgparse.semantics.drs.verbals import tensed
from ccgparse.semantics.drs.words import Kind, Word

_MARKERS = ("IN", "TO", "VBG", "VBN", "RP")  # with a phrase after them: "including", "given"
_INDEFINITE = ("a", "an", "some")
_SORTS = {Kind.VERB: "e", Kind.ADJECTIVE: "s", Kind.ADVERB: "s"}


def modifier(word: Word, arguments: Arguments) -> Term:
    frame = arguments.frame
    host = frame.core.result
    if word.kind is Kind.SILENT or (word.commitment and (not frame.slots or word.text == "no longer")):
        return identity
    if negating_or_quantifying := _operator(word, host):
        return negating_or_quantifying
    if (slot := arguments.first("N")) is not None:  # "every day", "whose owner", "$5 deal"
        noun = arguments.terms[slot]
        if word.kind is not Kind.FUNCTION:
            noun = both(partial(describe, word), noun)
        arguments = arguments.with_term(slot, determined(word, word.text, noun), atomic("NP"))
        return _with_arguments(word, arguments, host, is_said=True)
    if frame.clauses and (joining := _connective(word, arguments, host)):
        return joining
    if word.text == "of" and word.before in english.PLENTY and host.atom == "NP" and frame.phrases == (0,):
        amount = plain_modifier(host, partial(_measure_vaguely, word, "+"))
        return lambda _: amount(arguments.filled(0, {}))
    if frame.slots:
        return _with_arguments(word, arguments, host)
    return identity if _is_unsaid(word, host) else plain_modifier(host, partial(relate, word))


def _is_unsaid(word: Word, host: Category) -> bool:
    is_preposition = host.atom == "PP" and word.pos in _MARKERS
    return not word.is_strict and (
        is_preposition
        or (word.text in english.UNSAID and word.kind is not Kind.ADJECTIVE)
        or (word.kind is Kind.FUNCTION and word.text not in english.AMOUNTS)
    )


def _operator(word: Word, host: Category) -> Term | None:
    def at_a_time(box: Box) -> Box:
        box.tense_box = box
        return box

    def always(box: Box, _: Referent) -> Box:
        restrictor, scope = box.imply(word)
        scope.tense_box = restrictor
        return scope

    def every_part(phrase: Quantifier) -> Quantifier:
        def part_of(whole: Referent) -> Property:
            return lambda box, part: box.add(word, "PartOf", box.classify(word, part, "entity"), whole)

        return lambda box, then: phrase(
            box, lambda box, whole: determined(word, "all", part_of(whole))(box, then)
        )

    if word.commitment:
        return None
    if word.text in (*NEGATIONS, "no longer"):
        return operator(host, lambda box, _: box.inner(word, "NOT"))
    if word.text == "never":
        return operator(host, lambda box, _: at_a_time(box.inner(word, "NOT")))
    if word.text == "always" and host.target.atom == "S":
        return operator(host, always)
    return every_part if word.text == "all" and host.atom == "NP" and word.pos == "PDT" else None


def _measure_vaguely(word: Word, amount: str, box: Box, host: Referent) -> Referent:
    box.add(word, "Quantity", host, amount)
    return host


def relate(word: Word, box: Box, host: Referent) -> Referent:
    """What a word with no arguments says of the thing or event that it modifies."""
    if word.text in english.AMOUNTS and host.sort == "x":
        return _measure_vaguely(word, english.AMOUNTS[word.text], box, host)
    if word.kind is Kind.NUMBER:
        count(word, box, host)
    if word.kind is Kind.ORDINAL:
        describe(word, box, host)
    if word.kind in (Kind.NUMBER, Kind.ORDINAL, Kind.FUNCTION, Kind.SILENT):
        return host
    home = box.presuppose() if word.kind is Kind.NAME and word.pos != "JJ" and not word.is_strict else box
    describe(word, home, own := home.new(_SORTS.get(word.kind, "x")))
    box.link(word, "modifier", host, own)
    own.governor = host
    return own


def _connective(word: Word, arguments: Arguments, host: Category) -> Term | None:
    """For the conjunctions that put two clauses into boxes of their own."""
    if host.target.atom != "S" or host.is_modifier:
        return None

    def say_clause(box: Box, subject: Referent) -> None:
        clause = arguments.frame.clauses[0]
        arguments.bind(box, lambda box, bound: arguments.filled(clause, bound)(box, nothing), subject)

    def condition(box: Box, subject: Referent) -> Box:
        # In "will not go if it rains", the derivation may have the condition inside the negation.
        home = box if box.referents or box.conditions or word.text == "only if" else box.outside_negation
        # For a proof, a conditional is not true merely because what it supposes is false.
        cases = home.inner(word, "NEC", keeps_tense=True) if word.is_strict else home
        antecedent, consequent = cases.imply(word)
        if home is not box:
            consequent = box.moved_into(consequent)
        if word.text == "only if":
            say_clause(consequent, subject)
            return antecedent
        say_clause(
            antecedent.inner(word, "NOT", keeps_tense=True) if word.text == "unless" else antecedent, subject
        )
        return consequent

    def denial(box: Box, subject: Referent) -> Box:
        say_clause(box.inner(word, "NOT"), subject)
        return box

    def in_segments(_: Category, main: Quantifier, subject: Referent) -> Quantifier:
        def sentence(box: Box, then: Property) -> None:
            first, second = box.segments(word, english.DISCOURSE_RELATIONS[word.text])
            main(first, then)
            say_clause(second, subject)

        return sentence

    def order(box: Box, subject: Referent) -> Box:
        other = proposition(word, box, lambda box, _: say_clause(box, subject))
        main = settle(word, box, box.new("p", word), True)
        box.add(
            word,
            "Precedes",
            *(main, settle(word, box, other, word.clause_truth))[:: 1 if word.text == "before" else -1],
        )
        return box.inner(word, "PRP", main)

    if word.operator == "order":
        return operator(host, order)
    if word.text in english.CONDITIONS:
        return operator(host, condition)
    if word.text == "nor" or (word.text == "without" and not word.is_strict):
        return operator(host, denial)
    # For a proof, a reason is more than two facts.
    is_joining = word.text in english.DISCOURSE_RELATIONS and not (
        word.is_strict and word.text in SUBORDINATORS
    )
    return (lambda term: lifted(host, term, in_segments)) if is_joining else None


def _with_arguments(word: Word, arguments: Arguments, host: Category, *, is_said: bool = False) -> Modifier:
    """With `is_said`, the word has already been written as part of an argument."""
    frame = arguments.frame
    is_participle = word.pos[:2] == "VB" and arguments.first("PP") is not None  # "based on"
    is_marker = (
        is_said
        or word.kind is Kind.FUNCTION
        or word.text == "ago"
        or (word.pos in _MARKERS and not is_participle)
    )
    piped = next((i for i in frame.phrases if frame.slots[i].category.is_functor and frame.clauses), None)

    def say(bound: Bound, box: Box, modified: Referent) -> Referent:
        own = modified if is_marker else relate(word, box, modified)
        for slot in frame.phrases:
            if word.text == "whose":
                box.link(word, "owner", bound[slot], modified)
            elif not arguments.fills_a_gap(slot) and slot != piped:
                place(word, box, modified if is_marker else own, bound[slot], is_marker)
        for slot in frame.clauses:
            _say_clause(word, arguments, slot, bound, box, own, piped)
        return bound[frame.phrases[0]] if frame.phrases and is_marker else own

    def scope(box: Box, subject: Referent, then: Callable[[Box, Relation], object]) -> None:
        # "Did not sing with a friend" speaks of no friend, wherever the phrase is attached.
        if not frame.clauses and (word.text == "without" or (word.is_strict and word.after in _INDEFINITE)):
            then(box, lambda box, own: _say_within(word, arguments, box, partial(say, modified=own), own))
            return
        given = arguments if piped is None else arguments.with_term(piped, individual(NOBODY), atomic("NP"))
        given.bind(box, lambda box, bound: then(box, partial(say, bound)), subject)

    return Modifier(host, scope)


def _say_within(
    word: Word, arguments: Arguments, box: Box, say: Callable[..., object], own: Referent
) -> Referent:
    box = box.inner(word, "NOT") if word.text == "without" else box
    arguments.bind(box, lambda box, bound: say(bound, box), own)
    return own


def place(word: Word, box: Box, head: Referent, dependent: Referent, is_marker: bool = True) -> None:
    """Link a preposition's object to what it modifies."""
    if word.text == "ago":
        time = box.classify(word, box.new("t", word), "time")
        box.add(word, "TAB", time, dependent)
        box.add(word, "TAB", dependent, "now")
        dependent = time
    if word.is_strict and word.text == "of" and dependent.noun and _is_a_part(head):
        dependent.noun(box, head)  # one of the tenors is a tenor
    if (
        word.is_strict
        and word.text == "of"
        and head.word
        and not english.PROPORTIONS.isdisjoint(head.word.lemma.split("_"))
    ):
        box.add(word, "Among", head, head.word.description)
    box.link(word, "complement", head, located(word, box, dependent), word if is_marker else None)


def _is_a_part(referent: Referent) -> bool:
    word = referent.word
    return (
        word is not None
        and (word.kind is Kind.NUMBER or word.text in english.PARTITIVES)
        and word.after == "of"
    )


def located(word: Word, box: Box, thing: Referent) -> Referent:
    """The place that a preposition such as "under" makes of a thing, or else the thing."""
    if word.text not in english.PLACES or word.is_strict or not thing.itself.box:
        return thing
    comparison, is_first = english.PLACES[word.text]
    location = box.classify(word, box.new("x", word), "location")
    box.add(word, comparison, *((location, thing) if is_first else (thing, location)))
    return location


def _say_clause(
    word: Word, arguments: Arguments, slot: int, bound: Bound, box: Box, host: Referent, piped: int | None
) -> None:
    clause, (category, _, fillers) = arguments.filled(slot, bound), arguments.frame.slots[slot]
    is_nominal = arguments.frame.core.target.atom != "S"
    if piped is not None:  # "the box in which it came"
        phrase = (
            arguments.terms[piped](individual(host))
            if arguments.frame.slots[piped].category.argument.atom == "NP"
            else None
        )
        clause(box, phrase.say_of if isinstance(phrase, Modifier) else nothing)
    elif category.target.feature == "to" or category.target.feature == "qem":
        box.link(word, "proposition", host, proposition(word, box, clause), word if word.places else None)
    elif (
        is_nominal
        and (word.text in RELATIVE_WORDS or not word.places)
        and not word.commitment
        and any(f is not None for f in fillers)
    ):
        clause(box, tensed(word, box, nothing))
    elif word.is_strict and not (is_nominal and word.text in english.QUESTIONS):
        _subordinate(word, arguments, slot, bound, box, host)
    elif word.text in ("before", "after") and not is_nominal:
        order = 1 if word.text == "before" else -1
        clause(box, lambda box, event: box.add(word, "TPR", *(host, event)[::order]))
    elif is_nominal and word.text in english.QUESTIONS:  # "the town where she lives"
        clause(box, lambda box, event: box.add(word, english.QUESTIONS[word.text][1], event, host))
    else:
        clause(box, lambda box, event: box.link(word, "clause", host, event, word if word.places else None))


def _subordinate(word: Word, arguments: Arguments, slot: int, bound: Bound, box: Box, host: Referent) -> None:
    """For a proof. A finite clause stands outside a negation: "he did not go because it rained" says why."""
    category = arguments.frame.slots[slot].category
    home = box if category.is_functor else box.outside_negation
    aspect = "progressive" * (not word.places and form_of(category) == "ing")
    content = proposition(word, home, arguments.filled(slot, bound), host, aspect)
    if has_subject(arguments, slot, bound) and category.target.feature != "em":
        settle(word, home, content, word.clause_truth)
    home.add(word, "Under", content, word.text)
    box.link(word, "clause", host, content, word)


def preposition(word: Word, arguments: Arguments) -> Quantifier:
    """For a category that gives PP."""
    frame = arguments.frame

    def phrase(box: Box, bound: Bound, then: Property) -> None:
        if frame.clauses and word.is_strict:
            then(box, open_proposition(word, box, arguments).marked(word))
        elif frame.clauses:
            arguments.filled(frame.clauses[0], bound)(box, lambda box, event: then(box, event.marked(word)))
        elif frame.phrases:
            then(box, located(word, box, bound[frame.phrases[0]]).marked(word))
        else:
            then(box, NOBODY if word.kind is Kind.FUNCTION else box.describe(word, box.new("s")))

    return lambda box, then: arguments.bind(box, lambda box, bound: phrase(box, bound, then), NOBODY)
