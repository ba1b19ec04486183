"""Finds the subject of a verb where the categories give none, or the wrong one."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.english.circumstances import Kind
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import UNLISTED, joined
from ccgparse.semantics.graph.sentence import Sentence, Word, filler_of
from ccgparse.semantics.predicates.ties import governor_of
from ccgparse.semantics.relations.slots import Role

_LONGEST_CHAIN = 12


@routine
def subject_slot(s: Sentence, verb: int) -> tuple[int, Role]:
    """The word and the role whose fillers are the verb's subjects. The word is NONE if it has none."""
    role = Role.SUBJECT
    for _ in range(_LONGEST_CHAIN):
        controller, role = _controller(s, verb)
        if controller in (verb, NONE) or role != Role.SUBJECT:
            return controller, role
        verb = controller
    return NONE, role


@routine
def _controller(s: Sentence, verb: int) -> tuple[int, Role]:
    word, governor = s.words[verb], governor_of(s, verb)
    form, spender = s.words[word.opener].category.feature, spender_of(s, verb)
    if spender != NONE:
        if filler_of(s, spender, Role.SECOND_OBJECT) != NONE:  # "it took her a week"
            return spender, Role.OBJECT
        return NONE if s.words[filler_of(s, spender, Role.SUBJECT)].spelling.is_it else spender, Role.SUBJECT
    if joined(s.lexicon, s.words[governor].lemma, s.words[word.above].spelling).has_object_control:
        is_passive = s.words[governor].category.feature == Feature.PSS
        return governor, Role.SUBJECT if is_passive else Role.OBJECT
    before = s.words[word.opener - 1]
    if (
        form == Feature.TO
        and before.phrase.stem != UNLISTED
        and before.phrase.participle_kind == Kind.PURPOSE
    ):
        return governor_of(s, word.opener - 1), Role.SUBJECT  # "in order to"
    if form == Feature.TO and word.tie == Role.ATTACHED and not s.words[word.above].category.makes_a_clause:
        return _owner(s, verb, word.above)
    if _describes_by_a_preposition(s, word):  # "the cost of moving", "days after leaving"
        noun = s.words[word.above].above
        return (governor_of(s, noun), Role.SUBJECT) if is_time(s.words[noun]) else _owner(s, verb, noun)
    if _has_no_one_in_mind(s, verb, governor):
        return NONE, Role.SUBJECT
    subject, above = filler_of(s, verb, Role.SUBJECT), s.words[governor]
    if subject != NONE:
        is_shared = subject == filler_of(s, governor, Role.SUBJECT) and word.tie != Role.CLAUSE
        is_a_tool = above.lemma.uses and subject == filler_of(s, governor, Role.OBJECT)
        return governor if is_a_tool or (is_shared and form != Feature.DCL) else verb, Role.SUBJECT
    if filler_of(s, word.opener, Role.OBJECT) != NONE and form == Feature.FOR:  # "for her to leave"
        return word.opener, Role.OBJECT
    is_controlled = word.tie != Role.SUBJECT and (
        form == Feature.NG or form == Feature.TO or form == Feature.PSS
    )
    return governor if is_controlled and above.category.is_predicate else NONE, Role.SUBJECT


@routine
def _describes_by_a_preposition(s: Sentence, word: Word) -> bool:
    above, takes_no_subject = s.words[word.above], filler_of(s, word.above, Role.OBJECT) == NONE
    is_preposition = above.tag.is_preposition and above.category.takes_a_verb_phrase and takes_no_subject
    return is_preposition and above.category.makes_a_nominal and word.category.feature == Feature.NG


@routine
def _has_no_one_in_mind(s: Sentence, verb: int, governor: int) -> bool:
    """As in "it is said that", "we recommend waiting" and "it is hard to tell"."""
    word, above = s.words[verb], s.words[governor]
    form, subject = s.words[word.opener].category.feature, filler_of(s, verb, Role.SUBJECT)
    is_said = word.category.feature == Feature.PSS and word.lemma.of_that != UNLISTED
    if s.words[subject].spelling.is_it and word.category.takes_a_clause and (is_said or word.lemma.raises):
        return True
    if form == Feature.NG and above.lemma.advises:
        return filler_of(s, governor, Role.OBJECT) in (NONE, verb)
    is_it = subject == NONE or s.words[subject].spelling.is_it
    if not is_it or (form != Feature.TO and form != Feature.NG):
        return False
    if above.lemma.is_be or above.lemma.raises:
        is_judged = s.words[filler_of(s, governor, Role.UNSATURATED)].spelling.is_tough
        is_about_it = s.words[filler_of(s, governor, Role.SUBJECT)].spelling.is_it
        return is_judged or (is_about_it and (word.tie == Role.ATTACHED or word.above != governor))
    return above.spelling.is_tough


@routine
def _owner(s: Sentence, verb: int, noun: int) -> tuple[int, Role]:
    """An infinitive describes the noun. The first to leave leaves, but plans to leave do not."""
    word = s.words[noun]
    if is_ranked(s, noun) or s.words[verb].category.feature == Feature.PSS:
        return verb, Role.SUBJECT
    if filler_of(s, word.determiner, Role.POSSESSOR) != NONE:
        return word.determiner, Role.POSSESSOR
    return word.above if word.tie == Role.OBJECT and s.words[
        word.above
    ].lemma.is_light else NONE, Role.SUBJECT


@routine
def is_ranked(s: Sentence, noun: int) -> bool:
    """As in "the first man to leave"."""
    is_found = False
    for word in s.words[max(noun - 2, 0) : noun + 1]:
        is_found |= word.spelling.is_rank
    return is_found


@routine
def spender_of(s: Sentence, verb: int) -> int:
    """The "took" of "took a week to paint", or NONE."""
    word = s.words[verb]
    above, form = s.words[word.above], s.words[word.opener].category.feature
    spender = above.above if is_time(above) and above.tie != Role.SUBJECT else word.above
    if not s.words[spender].lemma.spends or not (form == Feature.TO or form == Feature.NG):
        return NONE
    is_spent = is_time(s.words[filler_of(s, spender, Role.OBJECT)])
    return spender if is_spent or is_time(s.words[filler_of(s, spender, Role.SECOND_OBJECT)]) else NONE


@routine
def is_time(word: Word) -> bool:
    return word.entity.is_time or (word.lemma.noun_kind == Kind.TIME and not word.category.is_predicate)
