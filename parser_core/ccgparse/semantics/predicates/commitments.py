"""What the word above a clause commits the speaker to, by the tables of `english/commitment.py`."""

import numpy as np

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.english import commitment
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import COMMITMENTS, UNLISTED, Entry, joined
from ccgparse.semantics.graph.sentence import Sentence, Word, filler_of
from ccgparse.semantics.predicates.control import is_ranked, spender_of
from ccgparse.semantics.predicates.ties import governor_of, is_parenthesis
from ccgparse.semantics.relations.slots import Role

# In the order of `Stance`.
ASSERTED, POSSIBLE, CONDITIONAL, QUESTIONED, COMMANDED, REPORTED = range(len(commitment.Stance))
FALSE, TRUE, OPEN = range(3)

# By a commitment's number: its truth where the word is affirmed and where it is denied, and its open stance.
TRUTHS = np.array([[OPEN if truth is None else truth for truth in one[:2]] for one in COMMITMENTS])
STANCES = np.array([[*commitment.Stance].index(one.open_stance) for one in COMMITMENTS])
FACTIVE, IMPLYING, SUFFICIENT, PREVENTING, CONDITION, QUESTIONING, REPORTING = (
    COMMITMENTS.index(getattr(commitment, name), 1)
    for name in ("FACTIVE", "IMPLYING", "SUFFICIENT", "PREVENTING", "CONDITIONAL", "QUESTIONING", "REPORTING")
)


@routine
def commitment_to(s: Sentence, at: int) -> tuple[int, int, bool]:
    """The commitment, the word that makes it, and whether that word counts as denied."""
    word = s.words[at]
    above, form = s.words[word.above], s.words[word.opener].category.feature
    if s.words[word.opener].is_condition:
        return CONDITION, word.above, False
    if form == Feature.QEM and s.words[word.opener].spelling.is_wh_adverb:
        return FACTIVE, word.above, False  # whoever asks why she left grants that she did
    if form == Feature.QEM or above.category.feature == Feature.QEM or above.category.feature == Feature.WQ:
        return QUESTIONING, word.above, False
    if spender_of(s, at) != NONE:
        return SUFFICIENT, word.above, above.is_negated
    before = s.words[word.opener - 1].phrase.as_subordinator
    if form == Feature.NG and before == PREVENTING:  # however "instead of" was parsed
        return PREVENTING, word.above, above.is_negated and above.category.makes_a_clause
    if word.tie == Role.ATTACHED or word.tie == Role.MODIFIED:
        return _to_modifier(s, word, form), word.above, False
    if above.category.is_predicate or above.category.makes_a_noun:
        if above.category.takes_a_clause and not above.is_verb and above.category.feature == Feature.DCL:
            return IMPLYING, word.above, False  # "only" in "not only did she win"
        return _to_complement(s, at, form), word.above, above.is_negated and above.category.is_predicate
    if above.spelling.is_with and filler_of(s, word.above, Role.OBJECT) != NONE and form != Feature.TO:
        return SUFFICIENT, word.above, False  # "with the police watching"
    governor = governor_of(s, at)
    selected = _by_form(joined(s.lexicon, s.words[governor].lemma, above.spelling), form)
    if selected != UNLISTED:
        return selected, governor, above.is_negated
    return _to_subordinate(above, s.words[word.opener]), word.above, above.is_negated and form == Feature.NG


@routine
def _to_modifier(s: Sentence, word: Word, form: int) -> int:
    """A participle happens along with what it modifies. An infinitive is only intended."""
    if form != Feature.TO and form != Feature.FOR:
        return SUFFICIENT
    above = s.words[word.above]
    if above.category.makes_a_clause:
        return UNLISTED
    return SUFFICIENT if is_ranked(s, word.above) else above.lemma.of_to


@routine
def _to_complement(s: Sentence, at: int, form: int) -> int:
    word = s.words[at]
    above = s.words[word.above]
    if above.lemma.is_be:
        if form == Feature.ADJ and word.tie == Role.UNSATURATED:
            return IMPLYING
        return _by_form(s.words[_predicate_of_be(s, word.above, at)].lemma, form)
    if above.category.follows_a_quotation or is_parenthesis(s, s.words[word.above].opener):
        return _by_form(above.lemma, form) or REPORTING
    if above.is_half_helper and s.words[word.above + 1].spelling.is_yet:
        return PREVENTING
    if above.spelling.is_going and form == Feature.TO:  # a plain future
        return IMPLYING
    if word.tie == Role.SUBJECT:
        return FACTIVE if _by_form(above.lemma, form) == FACTIVE else UNLISTED
    phrasal = joined(s.lexicon, above.lemma, s.words[above.particle].spelling)
    return _by_form(phrasal, form) or _by_form(above.lemma, form)


@routine
def _predicate_of_be(s: Sentence, be: int, clause: int) -> int:
    """It is "true" in "it is true that", and "fact" in "the fact is that"."""
    for role in (Role.UNSATURATED, Role.OBJECT, Role.SUBJECT):
        filler = filler_of(s, be, role)
        if filler != NONE and filler != s.words[clause].opener:
            return filler
    return NONE


@routine
def _to_subordinate(above: Word, opener: Word) -> int:
    if above.spelling.text_adjunct or above.spelling.is_coordinator or is_relative(above):
        return SUFFICIENT
    found = above.phrase.as_subordinator or above.spelling.as_subordinator
    # "Prices may rise after the bank cut its rate" takes the cut for granted.
    return FACTIVE if found == SUFFICIENT and opener.tag.is_past and opener.modal == NONE else found


@routine
def is_relative(word: Word) -> bool:
    """Whether it opens a relative clause, with a noun or without."""
    is_free = word.category.gives_a_noun_phrase and not word.category.modifies
    is_linking = word.spelling.is_relative or (word.category.makes_a_nominal and not word.tag.is_preposition)
    is_asking = word.category.feature == Feature.WQ or word.category.feature == Feature.QEM
    return (
        word.category.takes_a_clause
        and not (word.category.makes_a_noun or is_asking)
        and (is_free or is_linking)
    )


@routine
def _by_form(entry: Entry, form: int) -> int:
    if form == Feature.TO or form == Feature.FOR:
        return entry.of_to
    if form == Feature.B:
        return entry.of_bare
    if form == Feature.NG:
        return entry.of_ing
    if form == Feature.ADJ or form == Feature.PSS or form == Feature.PT:
        return entry.of_state
    return entry.of_that
