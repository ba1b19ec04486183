"""A verb's modifiers and prepositional phrases."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.english.circumstances import Kind
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.sentence import Link, Sentence, Word, filler_of, links_of, stands_for
from ccgparse.semantics.predicates.commitments import FALSE, TRUTHS, is_relative
from ccgparse.semantics.predicates.control import is_time
from ccgparse.semantics.predicates.kinds import kind_after, kind_alone
from ccgparse.semantics.predicates.spans import Listing, Span, put, span_of
from ccgparse.semantics.predicates.tables import DeepRole, Part
from ccgparse.semantics.predicates.ties import is_parenthesis
from ccgparse.semantics.relations.slots import Role


@routine
def list_modifiers(s: Sentence, out: Listing) -> None:
    for link in s.links:
        is_modifier = link.role == Role.MODIFIED or link.role == Role.ATTACHED
        if is_modifier and _reaches(s, link, out.verb) and not _is_left_out(s, link.head, out.verb):
            if link.role == Role.ATTACHED or s.words[link.head].is_condition:
                _put_alone(s, out, link.head)
            else:
                list_objects(s, out, link.head, Part.MODIFIER)
    _put_antecedent(s, out)


@routine
def _reaches(s: Sentence, link: Link, verb: int) -> bool:
    """Whether it modifies the verb or a helper, or the object in a way that must be meant of the verb."""
    word, modified = s.words[verb], s.words[link.filler]
    if stands_for(s, link.filler, verb):
        return True
    if s.words[word.above].is_half_helper and word.tie == Role.UNSATURATED:
        return stands_for(s, link.filler, word.above)
    if modified.above != verb or modified.tie != Role.OBJECT or link.head < link.filler or is_time(modified):
        return False
    modifier, noun = s.words[link.head], s.words[filler_of(s, link.head, Role.OBJECT)]
    is_placing = modifier.phrase.preposition_kind == Kind.PLACE or modifier.phrase.adverb_kind == Kind.PLACE
    is_dating = modifier.phrase.adverb_kind == Kind.TIME or (is_placing and is_time(noun))
    is_there = word.lemma.is_be and s.words[filler_of(s, word.opener, Role.SUBJECT)].tag.is_expletive
    return is_dating or (is_placing and is_there)


@routine
def _put_antecedent(s: Sentence, out: Listing) -> None:
    """The word above a clause may say when, where, how or why: "the day she left", "why she left"."""
    word = s.words[out.verb]
    clause = s.words[word.above] if s.words[word.above].is_half_helper else word
    at = clause.opener if s.words[clause.opener].spelling.is_wh_adverb else clause.above
    above, kind = s.words[at], s.words[at].lemma.noun_kind
    if above.spelling.is_wh_adverb and (above.category.modifies or not above.category.has_several_roles):
        kind = above.spelling.adverb_kind
        at = above.above if above.category.modifies and above.category.makes_a_nominal else at
    elif not above.category.makes_a_noun or kind == Kind.AMOUNT or not _completes_a_noun(s, word):
        return
    if kind != Kind.UNLISTED and at != NONE:
        put(out, Part.MODIFIER, kind, at, span_of(s, at, out.verb, False), Span(at, at))


@routine
def _completes_a_noun(s: Sentence, verb: Word) -> bool:
    is_infinitive = s.words[verb.opener].category.feature == Feature.TO
    return verb.tie == Role.CLAUSE or is_infinitive


@routine
def _is_left_out(s: Sentence, at: int, verb: int) -> bool:
    """What the lemma, `negated` or `source` says already, and what only joins sentences."""
    word = s.words[at]
    is_bare = word.last_link == word.first_link + 1
    is_denial = TRUTHS[word.phrase.as_adjunct, 0] == FALSE and word.phrase.adverb_kind != Kind.TIME
    is_joining = word.spelling.is_coordinator or word.spelling.text_adjunct != 0 or is_relative(word)
    if word.spelling.is_so and word.phrase_end == at:  # "so we can rest" gives a purpose
        is_joining = s.words[s.words[filler_of(s, at, Role.CLAUSE)].main].modal == NONE
    is_source = at == s.words[verb].claimant or is_parenthesis(s, at)
    return at == s.words[verb].particle or (is_bare and is_denial) or is_joining or is_source


@routine
def list_objects(s: Sentence, out: Listing, first: int, part: Part) -> None:
    """Of a preposition or a conjunction. A modifier that has none is listed itself."""
    last = _last_preposition(s, first)
    start = first - 1 if first > 0 and s.words[first].outer == first - 1 else first
    while start > 0 and s.words[start - 1].phrase_end == s.words[start].phrase_end:
        start -= 1
    preposition, clause = Span(start if last - start < 4 else last, last + 1), _clause_after(s, last)
    size = out.size[0]
    if clause != NONE:
        head = s.words[clause].main
        span = Span(last + 1 if last < clause else clause, span_of(s, clause, out.verb, True).end)
        _put_object(s, out, part, head, span, preposition)
    is_whole = part != Part.ARGUMENT and not s.words[last].spelling.is_by
    for link in links_of(s, last):
        is_object = link.role == Role.OBJECT and clause == NONE and (link.filler > last or link.is_long_range)
        if is_object and not (is_whole and out.size[0] > size):
            span = span_of(s, link.filler, out.verb, is_whole)
            _put_object(s, out, part, s.words[link.filler].main, span, preposition)
    if out.size[0] == size and part == Part.MODIFIER:
        _put_alone(s, out, first)


@routine
def _last_preposition(s: Sentence, at: int) -> int:
    """It is "of" in "instead of" and in "as a result of"."""
    for _ in range(3):
        inner = filler_of(s, at, Role.PREPOSITIONAL)
        if s.words[at].phrase_end > at and s.words[at].phrase.adverb_kind == Kind.UNLISTED:
            inner = s.words[at].phrase_end
        if inner <= at:
            break
        at = inner
    return at


@routine
def _clause_after(s: Sentence, at: int) -> int:
    for link in links_of(s, at):
        if link.role == Role.CLAUSE or link.role == Role.UNSATURATED:
            return link.filler
    is_in_order = s.words[at].phrase.participle_kind == Kind.PURPOSE
    return at + 1 if is_in_order and s.words[at + 1].category.feature == Feature.TO else NONE


@routine
def _put_object(s: Sentence, out: Listing, part: Part, head: int, span: Span, preposition: Span) -> None:
    last = s.words[preposition.end - 1]
    kind, is_clause = kind_after(s, last, s.words[head]), s.words[head].category.is_predicate
    is_by = last.spelling.is_by and s.words[out.verb].category.feature == Feature.PSS
    if part == Part.SOURCE:
        put(out, part, DeepRole.PREPOSITIONAL.value, head, span, preposition)
    elif is_by and not is_clause and kind != Kind.TIME and kind != Kind.AMOUNT:
        put(out, Part.ARGUMENT, DeepRole.SUBJECT.value, head, span, Span(head, head))
    elif part == Part.ARGUMENT and (is_clause or kind != Kind.TIME or not last.phrase.preposition_kind):
        put(out, part, DeepRole.PREPOSITIONAL.value, head, span, preposition)
    else:
        put(out, Part.MODIFIER, kind, head, span, preposition)


@routine
def _put_alone(s: Sentence, out: Listing, at: int) -> None:
    """An adverb, a noun phrase, an infinitive or a participle."""
    word = s.words[at]
    span = span_of(s, at, out.verb, word.category.is_predicate)
    noun = max(filler_of(s, at, Role.DETERMINED), filler_of(s, at, Role.OBJECT))
    head = word.main if noun == NONE or word.category.is_predicate or word.is_helper else noun
    is_later_conjunct = word.category.is_predicate and (
        word.coordinator != NONE and s.nodes[s.words[word.coordinator].coordination].head != at
    )
    kind = kind_alone(word, s.words[head])
    # An interjection or a name says nothing of the event, and a participle has a row of its own.
    if not is_later_conjunct and (
        kind != Kind.OTHER or (word.tag.is_adverb and not word.category.is_predicate)
    ):
        put(out, Part.MODIFIER, kind, head, span, Span(head, head))
