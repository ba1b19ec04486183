"""Gives a reporting clause, such as ", police have said", the claims that the parse left outside it."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.sentence import Sentence, Word, filler_of
from ccgparse.semantics.relations.notation import Detail
from ccgparse.semantics.relations.slots import Role


@routine
def tie_loose_claims(s: Sentence) -> int:
    """Returns the last verb that was given one, or NONE."""
    reporter = NONE
    for at in range(len(s.words) - 1):
        word = s.words[at]
        if s.words[at + 1].spelling.closes_a_bracket:  # it speaks only of what is inside
            continue
        if word.category.follows_a_quotation and (word.lemma.speaks or word.lemma.needs_a_clause):
            start = min(at, max(filler_of(s, at, Role.SUBJECT), 0))
        elif word.lemma.needs_a_clause and _is_finite(s, word):
            start = _start_of_clause(s, at)
            if start == NONE or not (is_before_its_speaker(s, at) or _lacks_its_clause(s, at, start)):
                continue
        else:
            continue
        if _tie_claims(s, at, start):
            reporter = at
    return reporter


@routine
def _is_finite(s: Sentence, word: Word) -> bool:
    is_main = word.category.is_predicate and not word.is_helper
    return is_main and s.words[_finite_verb(s, word)].category.feature == Feature.DCL


@routine
def _finite_verb(s: Sentence, word: Word) -> int:
    """Its first helper, or itself. An adjective's is that of "be"."""
    is_after_be = word.category.feature == Feature.ADJ and s.words[word.above].lemma.is_be
    return s.words[word.above].opener if is_after_be else word.opener


@routine
def _sets_off(word: Word) -> bool:
    return word.spelling.text_adjunct != 0 or word.category.closes_a_quotation


@routine
def _start_of_clause(s: Sentence, at: int) -> int:
    """The word after the mark that sets it off. NONE if there is none, or a conjunction or verb is nearer."""
    is_bracketed = False  # as in ", the Red Cross (ICRC) said"
    for before in range(_finite_verb(s, s.words[at]) - 1, 0, -1):
        word = s.words[before]
        if is_bracketed or word.spelling.closes_a_bracket:
            is_bracketed = word.spelling.text_adjunct != Detail.BRACK
            continue
        if _sets_off(word):
            first = s.words[before + 1]
            is_joined = first.spelling.is_coordinator and not first.spelling.is_so
            return NONE if is_joined and not s.words[before + 2].spelling.is_so else before + 1
        if word.category.takes_a_clause or word.spelling.is_relative or word.category.feature == Feature.DCL:
            break
    return NONE


@routine
def _lacks_its_clause(s: Sentence, at: int, start: int) -> bool:
    word = s.words[at]
    subject = filler_of(s, _finite_verb(s, word), Role.SUBJECT)
    if subject < start or word.category.takes_a_clause or word.category.takes_a_verb_phrase:
        return False
    if word.category.feature == Feature.ADJ:
        is_last = _sets_off(s.words[at + 1]) or s.words[at + 1].spelling.ends_a_sentence
        return is_last and s.words[subject].tag.is_pronoun
    if word.category.feature == Feature.PSS:
        is_told = word.lemma.takes_a_hearer and filler_of(s, at, Role.OBJECT) < start
        return is_told or s.words[subject].spelling.is_it
    has_a_hearer = word.lemma.takes_a_hearer and s.words[at + 1].category.makes_a_nominal
    is_complete = word.category.takes_a_preposition and not word.lemma.is_say
    return not is_complete and (has_a_hearer or filler_of(s, at, Role.OBJECT) < start)


@routine
def is_before_its_speaker(s: Sentence, at: int) -> bool:
    """In ", said Edwards", where the speaker was parsed as the object."""
    word, speaker = s.words[at], s.words[filler_of(s, at, Role.OBJECT)]
    is_known = speaker.tag.is_name or s.words[speaker.determiner].spelling.is_definite
    is_plain = not (word.category.takes_a_clause or word.category.takes_a_verb_phrase)
    return word.lemma.is_say and is_plain and is_known and _sets_off(s.words[at - 1])


@routine
def _tie_claims(s: Sentence, verb: int, start: int) -> bool:
    """Whether it has any: the main clauses that begin before it, or else the first one after it."""
    top = s.words[verb].above if s.words[verb].category.feature == Feature.ADJ else verb
    first = start if _interrupts_a_clause(s, verb) else _start_of_quotation(s, verb)
    has_a_claim, is_tied = s.words[verb].category.follows_a_quotation, False
    for at in range(len(s.words) - 1):
        word = s.words[at]
        is_main = word.above == NONE or s.words[word.above].category.is_stop
        is_main |= word.tie == Role.CLAUSE and _sets_off(s.words[word.above])
        begins_before = at < start or NONE < filler_of(s, word.opener, Role.SUBJECT) < start
        is_its_own = at in (verb, top) or (word.lemma.speaks and at > verb)
        if is_main and not is_its_own and _is_finite(s, word):
            is_first = not has_a_claim and not s.words[word.coordinator].spelling.is_coordinator
            if at >= first and (begins_before or is_first):
                word.above, word.tie = verb, Role.CLAUSE.value
                s.words[top].above, is_tied = NONE, True
            has_a_claim = True
    return is_tied


@routine
def _interrupts_a_clause(s: Sentence, verb: int) -> bool:
    """Whether it stands after a conjunction or a subject, and so speaks only of what follows."""
    before, after = verb, verb
    while before > 0 and not _sets_off(s.words[before]):
        before -= 1
    while after < len(s.words) - 2 and not _sets_off(s.words[after]):
        after += 1
    previous, following = s.words[before - 1], s.words[after + 1].category
    subordinates = previous.category.takes_a_clause and previous.category.modifies and not _sets_off(previous)
    is_resumed = following.is_predicate and following.feature == Feature.DCL
    return is_resumed or subordinates or previous.category.is_conjunction


@routine
def _start_of_quotation(s: Sentence, verb: int) -> int:
    """Of one that holds the whole of the clause that the verb was given, or else 0."""
    subject = filler_of(s, filler_of(s, verb, Role.CLAUSE), Role.SUBJECT)
    for at in range(subject, 0, -1):
        if s.words[at].category.closes_a_quotation:
            break
        if s.words[at].category.opens_a_quotation:
            return at
    return 0
