"""Works out, from the top of a sentence down, whether each clause is denied and who stands behind it."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import UNLISTED
from ccgparse.semantics.graph.sentence import Sentence, Word, filler_of, stands_for
from ccgparse.semantics.predicates.commitments import (
    ASSERTED,
    CONDITION,
    CONDITIONAL,
    FACTIVE,
    FALSE,
    OPEN,
    POSSIBLE,
    REPORTED,
    STANCES,
    TRUTHS,
    commitment_to,
    is_relative,
)
from ccgparse.semantics.predicates.moods import mood_of, quoter_of
from ccgparse.semantics.predicates.negation import is_denied_by_a_phrase, is_negative, is_only_some
from ccgparse.semantics.relations.slots import Role


@routine
def settle_stances(s: Sentence) -> None:
    s.words[NONE].is_settled = has_moved = True
    while has_moved:
        has_moved = False
        for at in range(len(s.words) - 1):
            word = s.words[at]
            if not word.is_settled and s.words[word.above].is_settled:
                _settle(s, at)
                word.is_settled = has_moved = True
    for word in s.words:
        if not word.is_settled:  # in a cycle, which only a bad parse has
            word.stance = POSSIBLE


@routine
def _settle(s: Sentence, at: int) -> None:
    """A word that heads no clause only passes on what holds above it."""
    word = s.words[at]
    above = s.words[word.above]
    word.stance, word.claimant, word.is_negated = above.stance, above.claimant, above.is_negated
    if not word.category.is_predicate or word.is_helper:
        return
    word.is_negated = False
    if word.above == NONE:
        word.stance, word.claimant = mood_of(s, at), quoter_of(s, at)
        if word.stance == ASSERTED:
            _take_for_granted(word)
    elif is_relative(above):
        _describe(s, word, word.above if above.above == NONE or above.tie != Role.MODIFIED else above.above)
    elif word.tie == Role.ATTACHED and not above.category.makes_a_clause and not _is_infinitive(s, word):
        _describe(s, word, word.above)
    else:
        _embed(s, at)
    _apply_adjuncts(s, at)
    word.is_negated |= is_denied_by_a_phrase(s, at)
    is_alternative = s.words[word.coordinator].spelling.is_or and not word.is_negated
    is_hedged = s.words[word.modal].spelling.hedges or is_only_some(s, filler_of(s, at, Role.SUBJECT))
    if word.stance == ASSERTED and (is_hedged or is_alternative or _follows_an_opening_that(s, at)):
        word.stance = POSSIBLE


@routine
def _is_infinitive(s: Sentence, word: Word) -> bool:
    return s.words[word.opener].category.feature == Feature.TO


@routine
def _take_for_granted(word: Word) -> None:
    word.stance = ASSERTED if word.claimant == NONE else REPORTED


@routine
def _describe(s: Sentence, word: Word, at: int) -> None:
    """A relative clause holds if the thing that it describes is known to exist."""
    noun = s.words[at]
    determiner = s.words[noun.determiner]
    is_set_off = s.words[at + 1].spelling.text_adjunct != 0
    is_definite = determiner.spelling.is_definite or determiner.tag.is_possessive or is_relative(noun)
    if noun.spelling.is_any or determiner.spelling.is_any:
        word.stance = CONDITIONAL
    elif _is_a_subject_clause(s, at):
        word.stance = POSSIBLE
    elif is_set_off or is_definite or noun.tag.is_name or noun.category.makes_a_clause:
        _take_for_granted(word)
    elif word.stance == ASSERTED and ((noun.is_negated and noun.tie != Role.SUBJECT) or is_negative(s, at)):
        word.stance = POSSIBLE


@routine
def _is_a_subject_clause(s: Sentence, at: int) -> bool:
    """In "That Tom sang is unlikely", the parser may take "that" for a thing that Tom sang."""
    following = s.words[at + 1]
    is_bare = not (following.spelling.is_relative or following.spelling.text_adjunct)
    return s.words[at].spelling.is_that and s.words[at].category.is_noun_phrase and is_bare


@routine
def _follows_an_opening_that(s: Sentence, at: int) -> bool:
    """The verb of "That the mayor left is unlikely". It goes by the words, as the parse is seldom right."""
    if at < 2 or not s.words[0].spelling.is_that:
        return False
    second, opener = s.words[1], s.words[at].opener
    for word in s.words[2:opener]:
        if word.category.is_predicate or word.spelling.text_adjunct:
            return False
    is_a_name = second.tag.is_name and s.words[opener - 1].tag.is_name  # not "That Harvard degree helped"
    if is_a_name or second.tag.is_pronoun or second.tag.is_possessive or second.spelling.is_definite:
        for word in s.words[at + 1 : -1]:
            if word.category.feature == Feature.DCL:
                return True
    return False


@routine
def _embed(s: Sentence, at: int) -> None:
    word = s.words[at]
    commitment, maker, is_denied = commitment_to(s, at)
    truth, above = TRUTHS[commitment, int(is_denied)], s.words[word.above]
    is_quoted = STANCES[commitment] == REPORTED
    if commitment == FACTIVE:
        _take_for_granted(word)
    elif truth != OPEN:
        word.is_negated = truth == FALSE
    elif is_quoted and not is_denied and (word.stance == ASSERTED or word.stance == REPORTED):
        word.stance, word.claimant, word.is_negated = REPORTED, maker, s.words[maker].lemma.disclaims
    else:
        word.stance = POSSIBLE if is_quoted else STANCES[commitment]
    form = s.words[word.opener].category.feature
    is_free = above.spelling.text_adjunct != 0 or above.spelling.is_coordinator
    is_direct = form == Feature.Q or (form == Feature.B and (is_free or above.category.follows_a_quotation))
    if is_direct and mood_of(s, at) != ASSERTED:
        word.stance = mood_of(s, at)


@routine
def _apply_adjuncts(s: Sentence, at: int) -> None:
    """An adverb or a conjunction that is not listed leaves the clause as it is."""
    word, applied = s.words[at], NONE
    for link in s.links:
        adjunct = s.words[link.head]
        if link.role != Role.MODIFIED or adjunct.phrase_end == applied or not stands_for(s, link.filler, at):
            continue
        applied = adjunct.phrase_end
        commitment = (
            CONDITION if adjunct.is_condition else adjunct.phrase.as_adjunct or adjunct.spelling.as_adjunct
        )
        if TRUTHS[commitment, 0] == FALSE:
            word.is_negated = adjunct.spelling.is_nor or not word.is_negated
        elif STANCES[commitment] == REPORTED:
            if word.claimant == NONE or adjunct.category.takes_a_preposition:
                word.claimant = link.head
            word.stance = REPORTED if word.stance == ASSERTED else word.stance
        elif commitment != UNLISTED and TRUTHS[commitment, 0] == OPEN:
            word.stance = STANCES[commitment] if word.stance in (ASSERTED, REPORTED) else word.stance
