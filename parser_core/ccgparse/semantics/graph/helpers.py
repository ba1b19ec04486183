"""CCG's heads are auxiliaries, "to" and complementisers. This finds the main verbs that they stand for."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.sentence import Link, Sentence, Word, filler_of, links_of
from ccgparse.semantics.relations.slots import Role


@routine
def find_main_verbs(s: Sentence) -> int:
    """Returns how many rows of `mains` it has filled."""
    for at in range(len(s.words) - 1):
        word = s.words[at]
        word.is_auxiliary = _is_auxiliary(s, at)
        for link in links_of(s, at):
            word.is_helper |= _introduces(word, link)
    end = 0
    for at in range(len(s.words) - 1):
        end = _list_mains(s, at, end)
    return end


@routine
def _is_auxiliary(s: Sentence, at: int) -> bool:
    word, spelling = s.words[at], s.words[at].spelling
    if not (word.category.is_predicate or word.is_condition) or filler_of(s, at, Role.OBJECT) != NONE:
        return False
    for link in links_of(s, at):
        if link.role == Role.UNSATURATED and (
            (link.slot.feature == Feature.B and spelling.helps_a_bare_verb)
            or (link.slot.feature == Feature.PT and spelling.helps_a_perfect)
            or (link.slot.feature == Feature.NG and spelling.is_be)
            or (link.slot.feature == Feature.PSS and spelling.helps_a_passive)
        ):
            return True
    return False


@routine
def _introduces(word: Word, link: Link) -> bool:
    if word.is_auxiliary:
        return link.role == Role.UNSATURATED
    return word.category.introduces and (link.role == Role.UNSATURATED or link.role == Role.CLAUSE)


@routine
def _list_mains(s: Sentence, at: int, start: int) -> int:
    """The rows from `start` serve as a queue of the words below this one. The helpers are then dropped."""
    word, mains = s.words[at], s.mains
    mains[start].word, mains[start].marker = at, NONE
    done, end = start, start + 1
    while done < end:
        helper, marker = mains[done].word, mains[done].marker
        for link in links_of(s, helper):
            if _introduces(s.words[helper], link) and not _is_listed(s, link.filler, start, end):
                mains[end].word = link.filler
                mains[end].marker = helper if marker == NONE and not s.words[helper].is_auxiliary else marker
                end += 1
        done += 1
    word.first_main = word.last_main = start
    word.main = at
    for row in range(start, end):
        verb, kept = mains[row].word, mains[word.last_main]
        if not s.words[verb].is_helper:
            word.main = verb if word.last_main == start else min(word.main, verb)
            kept.word, kept.marker = verb, mains[row].marker
            word.last_main += 1
    return word.last_main


@routine
def _is_listed(s: Sentence, word: int, start: int, end: int) -> bool:
    while start < end and s.mains[start].word != word:
        start += 1
    return start < end
