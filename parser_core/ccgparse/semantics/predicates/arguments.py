"""A verb's arguments by their deep roles, and the source of a claim."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.english.circumstances import Kind
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.sentence import Link, Sentence, filler_of, links_of
from ccgparse.semantics.predicates.control import subject_slot
from ccgparse.semantics.predicates.kinds import kind_of_object
from ccgparse.semantics.predicates.loose_claims import is_before_its_speaker
from ccgparse.semantics.predicates.modifiers import list_objects
from ccgparse.semantics.predicates.spans import Listing, Span, put, span_of
from ccgparse.semantics.predicates.tables import DeepRole, Part
from ccgparse.semantics.relations.slots import Role


@routine
def list_arguments(s: Sentence, out: Listing) -> None:
    verb = s.words[out.verb]
    holder, role = subject_slot(s, out.verb)
    for link in links_of(s, holder):
        if link.role == role and not (link.slot.is_expletive or s.words[link.filler].tag.is_expletive):
            _put_argument(s, out, link, _deep_role(s, out.verb, Role.SUBJECT.value))
    for link in links_of(s, out.verb):
        kind = kind_of_object(verb, s.words[link.filler])
        if link.role == Role.PREPOSITIONAL:
            list_objects(s, out, link.filler, Part.ARGUMENT)
        elif link.role == Role.OBJECT and kind != Kind.UNLISTED:
            span = span_of(s, link.filler, out.verb, False)
            put(out, Part.MODIFIER, kind, link.filler, span, Span(span.end, span.end))
        elif link.role != Role.SUBJECT and link.role < Role.MODIFIED:
            _put_argument(s, out, link, _deep_role(s, out.verb, link.role))
    if filler_of(s, out.verb, Role.CLAUSE) == NONE:
        _put_claim(s, out)


@routine
def _put_claim(s: Sentence, out: Listing) -> None:
    """One that is tied to the verb though it fills no slot."""
    for at in range(len(s.words) - 1):
        word = s.words[at]
        if word.above == out.verb and word.tie == Role.CLAUSE:
            span = span_of(s, word.opener, out.verb, True)
            put(out, Part.ARGUMENT, DeepRole.CLAUSAL.value, at, span, Span(at, at))
            return


@routine
def _deep_role(s: Sentence, verb: int, role: int) -> DeepRole:
    """Of two objects the first is indirect, unless the second only says what it is called or made."""
    is_passive = s.words[verb].category.feature == Feature.PSS
    if role == Role.CLAUSE or role == Role.UNSATURATED:
        return DeepRole.CLAUSAL
    if role == Role.SUBJECT and not is_passive:
        return DeepRole.SUBJECT
    has_two = filler_of(s, verb, Role.OBJECT if is_passive else Role.SECOND_OBJECT) != NONE
    is_first = role == Role.SUBJECT or (role == Role.OBJECT and not is_passive)
    if s.words[verb].lemma.names or not has_two:
        return DeepRole.OBJECT if is_first or not has_two else DeepRole.CLAUSAL
    return DeepRole.INDIRECT_OBJECT if is_first else DeepRole.OBJECT


@routine
def _put_argument(s: Sentence, out: Listing, link: Link, role: DeepRole) -> None:
    """Each conjunct is an argument of its own, but joined verbs make one clause."""
    filler = s.words[link.filler]
    is_clause = role == DeepRole.CLAUSAL and s.words[filler.main].category.feature != Feature.ADJ
    span = span_of(s, link.filler, out.verb, is_clause)
    head, subject = filler.main, filler_of(s, link.filler, Role.SUBJECT)
    is_set_off = s.words[link.filler - 1].category.is_punctuation or s.words[out.verb + 1].category.is_stop
    if link.role == Role.CLAUSE and is_set_off and NONE < subject < out.verb < head:
        # Both halves of "The plant, she said, was closed".
        span = Span(min(span.start, span_of(s, subject, out.verb, True).start), span.end)
    if is_clause and (filler.category.feature == Feature.QEM or filler.category.feature == Feature.WQ):
        inner = max(filler_of(s, head, Role.CLAUSE), filler_of(s, head, Role.UNSATURATED))
        head = head if inner == NONE or filler.is_helper else s.words[inner].main
    if not (is_clause and _is_within_another(s, out, link, span)):
        put(out, Part.ARGUMENT, role.value, head, span, Span(head, head))


@routine
def _is_within_another(s: Sentence, out: Listing, link: Link, span: Span) -> bool:
    for other in links_of(s, link.head):
        is_earlier = other.role == link.role and other.filler < link.filler
        if is_earlier and span_of(s, other.filler, out.verb, True).end >= span.end:
            return True
    return False


@routine
def list_source(s: Sentence, out: Listing) -> None:
    """The subject of the verb that reports, the owner of a claim, or what follows "according to"."""
    at = s.words[out.verb].claimant
    claimant = s.words[at]
    if claimant.category.feature == Feature.PSS:
        for link in s.links:
            is_its_own = link.role == Role.MODIFIED and link.filler == at
            preposition = link.filler if link.role == Role.PREPOSITIONAL and link.head == at else link.head
            if (is_its_own or preposition != link.head) and s.words[preposition].spelling.is_by:
                _put_source(s, out, filler_of(s, preposition, Role.OBJECT), at)
    elif is_before_its_speaker(s, at):
        _put_source(s, out, filler_of(s, at, Role.OBJECT), at)
    elif claimant.category.is_predicate:
        holder, role = subject_slot(s, at)
        if not s.words[filler_of(s, holder, role)].spelling.is_it or claimant.is_verb:
            _put_source(s, out, filler_of(s, holder, role), at)
    elif claimant.category.makes_a_noun:
        is_pronoun = s.words[claimant.determiner].tag.is_possessive
        owner = claimant.determiner if is_pronoun else filler_of(s, claimant.determiner, Role.POSSESSOR)
        _put_source(s, out, owner, at)
    else:
        list_objects(s, out, at, Part.SOURCE)


@routine
def _put_source(s: Sentence, out: Listing, head: int, claimant: int) -> None:
    if head != NONE:
        put(
            out, Part.SOURCE, DeepRole.SUBJECT.value, head, span_of(s, head, claimant, True), Span(head, head)
        )
