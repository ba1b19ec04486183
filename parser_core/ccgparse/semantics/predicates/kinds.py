"""Whether a phrase says when, where, how, why or how much."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.english.circumstances import Kind
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import Entry
from ccgparse.semantics.graph.sentence import Sentence, Word
from ccgparse.semantics.predicates.control import is_time


@routine
def kind_after(s: Sentence, preposition: Word, head: Word) -> int:
    entry = preposition.phrase
    if head.category.is_predicate:
        return _kind_of_clause(entry, s.words[head.opener]) or Kind.OTHER.value
    if head.category.feature == Feature.QEM:
        return Kind.OTHER.value
    if entry.adverb_kind != Kind.UNLISTED and entry.preposition_kind == Kind.UNLISTED and entry.stem:
        return entry.adverb_kind  # "of course"
    kind = entry.preposition_kind or Kind.OTHER.value
    if kind == Kind.CAUSE or kind == Kind.TIME:
        return kind
    if is_time(head):
        return Kind.TIME.value
    if head.entity.is_amount and (preposition.spelling.is_by or kind != Kind.MANNER):
        return Kind.AMOUNT.value
    if head.lemma.noun_kind != Kind.UNLISTED and head.lemma.noun_kind != Kind.AMOUNT:
        return head.lemma.noun_kind
    if kind == Kind.PURPOSE and (head.tag.is_name or head.tag.is_pronoun):  # "for Ada"
        return Kind.OTHER.value
    return Kind.OTHER.value if kind == Kind.PLACE and head.lemma.is_no_place else kind


@routine
def _kind_of_clause(conjunction: Entry, opener: Word) -> int:
    form = opener.category.feature
    if form == Feature.DCL or form == Feature.EM:
        return (
            Kind.CAUSE.value if conjunction.is_as and not opener.tag.is_past else conjunction.conjunction_kind
        )
    if form == Feature.TO and conjunction.preposition_kind == Kind.PURPOSE:  # "for her to see"
        return Kind.PURPOSE.value
    return Kind.OTHER.value if form == Feature.QEM else conjunction.participle_kind


@routine
def kind_alone(word: Word, head: Word) -> int:
    if word.category.feature == Feature.TO:
        return Kind.PURPOSE.value
    if word.category.is_predicate or word.is_helper or word.tag.is_interjection:
        return Kind.OTHER.value
    if is_time(head):
        return Kind.TIME.value
    if head.entity.is_amount:
        return Kind.AMOUNT.value
    listed = (
        word.phrase.adverb_kind
        or word.spelling.adverb_kind
        or word.phrase.preposition_kind
        or head.lemma.noun_kind
    )
    return listed or (Kind.MANNER.value if head.tag.is_adverb else Kind.OTHER.value)


@routine
def kind_of_object(verb: Word, noun: Word) -> int:
    """Those of "fell 3%" and "struck Friday" are modifiers. A true object has no kind."""
    if verb.lemma.changes and (noun.entity.is_amount or noun.lemma.noun_kind == Kind.AMOUNT):
        return Kind.AMOUNT.value
    is_day = noun.entity.is_time and noun.lemma.noun_kind == Kind.TIME and noun.determiner == NONE
    is_named = noun.tag.is_name or noun.spelling.adverb_kind == Kind.TIME
    return (
        Kind.TIME.value
        if is_day and is_named and not (verb.lemma.is_be or verb.lemma.spends)
        else Kind.UNLISTED.value
    )
