"""What denies a verb besides its adverbs: "nobody", "no student", "neither ... nor", "at no time"."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.sentence import Sentence, filler_of, links_of
from ccgparse.semantics.predicates.commitments import FALSE, TRUTHS
from ccgparse.semantics.predicates.moods import is_inverted
from ccgparse.semantics.relations.slots import Role


@routine
def is_denied_by_a_phrase(s: Sentence, verb: int) -> bool:
    word = s.words[verb]
    if _is_excluded(s, verb) or _is_excluded(s, word.opener):
        return True
    if is_inverted(s.words[word.opener]) and _follows_a_negative(s, word.opener):
        return True
    if word.lemma.is_be and s.words[verb + 1].category.opens_a_quotation and s.words[verb + 2].phrase.is_not:
        return True
    for link in links_of(s, verb):
        noun = filler_of(s, link.filler, Role.OBJECT) if link.role == Role.PREPOSITIONAL else link.filler
        is_nominal = noun != NONE and not link.slot.wants_a_clause
        if is_nominal and is_negative(s, noun) and not _denies_another(s, verb, link.filler):
            return True
    return False


@routine
def is_negative(s: Sentence, noun: int) -> bool:
    word = s.words[noun]
    first = noun if word.determiner == NONE else word.determiner
    is_not_one = s.words[first].spelling.is_one and _is_under_not(s, noun, first)
    return (
        word.spelling.is_negative or s.words[first].phrase.is_negative or is_not_one or _is_excluded(s, noun)
    )


@routine
def is_only_some(s: Sentence, noun: int) -> bool:
    """As in "not every owl" and "not many", which leave it open whether any did."""
    first = noun if s.words[noun].determiner == NONE else s.words[noun].determiner
    first -= first > 0 and s.words[first - 1].tag.is_determiner  # "not all the owls"
    return not is_negative(s, noun) and _is_under_not(s, noun, first)


@routine
def _is_under_not(s: Sentence, noun: int, first: int) -> bool:
    before = s.words[first - 1]
    is_its_own = before.above == noun or before.above == first or first == 1
    return before.phrase.is_not and is_its_own


@routine
def _denies_another(s: Sentence, verb: int, noun: int) -> bool:
    """In "nobody tried to leave" and "nobody who left", the negative belongs to the verb above."""
    word, holder = s.words[verb], s.words[noun].above
    return holder != verb and holder != NONE and s.words[holder].above != word.above


@routine
def _is_excluded(s: Sentence, conjunct: int) -> bool:
    """Whether it is joined by "nor", or follows "rather than"."""
    at = s.words[conjunct].coordinator
    coordinator = s.words[at].phrase
    return coordinator.is_nor or (at < conjunct and TRUTHS[coordinator.as_subordinator, 0] == FALSE)


@routine
def _follows_a_negative(s: Sentence, opener: int) -> bool:
    is_found = False
    for word in s.words[max(opener - 3, 0) : opener]:
        is_found |= word.phrase.is_negative or TRUTHS[word.phrase.as_adjunct, 0] == FALSE
    return is_found and not s.words[opener - 1].category.is_punctuation
