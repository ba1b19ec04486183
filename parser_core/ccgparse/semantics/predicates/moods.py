"""Whether a clause that nothing embeds states, asks or commands."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import UNLISTED
from ccgparse.semantics.graph.sentence import Sentence, Word, filler_of
from ccgparse.semantics.predicates.commitments import ASSERTED, COMMANDED, POSSIBLE, QUESTIONED
from ccgparse.semantics.predicates.ties import is_question_tag
from ccgparse.semantics.relations.slots import Role


@routine
def mood_of(s: Sentence, at: int) -> int:
    opener = s.words[at].opener
    form = s.words[opener].category.feature
    if _is_asked(s, at) or (form == Feature.Q and not _follows_an_adverb(s, opener)):
        return QUESTIONED
    if form == Feature.B:
        return COMMANDED
    return POSSIBLE if form == Feature.TO or form == Feature.FOR else ASSERTED


@routine
def is_inverted(word: Word) -> bool:
    return word.category.feature == Feature.Q or word.category.feature == Feature.INV


@routine
def _is_asked(s: Sentence, at: int) -> bool:
    """Whether a question mark follows that belongs to no tag, quotation or later question."""
    is_question = is_inverted(s.words[s.words[at].opener])
    for later in range(at + 1, len(s.words)):
        word = s.words[later]
        if word.spelling.is_question_mark:
            return True
        if word.spelling.ends_a_sentence or is_question_tag(s, later):
            break
        if not is_question and (is_inverted(word) or word.category.opens_a_quotation):
            break
    return False


@routine
def _follows_an_adverb(s: Sentence, opener: int) -> bool:
    """As after "not only", "never" and "at no time", where inversion asks nothing."""
    is_found = False
    for word in s.words[max(opener - 3, 0) : opener]:
        is_found |= word.spelling.is_negative or word.spelling.is_nor or word.spelling.is_as
        is_found |= word.tag.is_adverb and word.phrase.as_adjunct != UNLISTED
    return is_found


@routine
def quoter_of(s: Sentence, at: int) -> int:
    """For a word between quotation marks, the verb that quotes, or else a mark. For any other, NONE."""
    mark = NONE
    for other in range(len(s.words) - 1):
        category = s.words[other].category
        if other < at and (category.opens_a_quotation or category.closes_a_quotation):
            mark = other if category.opens_a_quotation else NONE
        elif other > at and (category.opens_a_quotation or category.closes_a_quotation):
            # It may have opened in an earlier sentence.
            mark = other if category.closes_a_quotation and s.words[other - 1].category.is_stop else mark
            break
    if NONE < filler_of(s, at, Role.SUBJECT) < mark < at:  # only some words are quoted
        return NONE
    for other in range(len(s.words) - 1):
        if mark != NONE and s.words[other].category.follows_a_quotation:
            return NONE if other == at else s.words[other].main
    return mark
