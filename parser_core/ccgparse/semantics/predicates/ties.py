"""Ties each word to the one above it, so that what is denied or only claimed can pass down."""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.graph.categories import Feature
from ccgparse.semantics.graph.lexicon import UNLISTED, joined
from ccgparse.semantics.graph.sentence import Link, Sentence, filler_of, mains_of, stands_for
from ccgparse.semantics.relations.slots import Role


@routine
def tie_words(s: Sentence) -> None:
    for at in range(len(s.words)):
        word = s.words[at]
        word.above = word.modal = word.particle = word.determiner = word.claimant = NONE
        word.phrase, word.phrase_end, word.opener = word.spelling, at, at
    at = 0
    while at < len(s.words) - 1:
        at = _find_fixed_phrase(s, at) + 1
    for at in range(len(s.words) - 2, -1, -1):
        s.words[at].is_half_helper = _is_half_helper(s, at)
        s.words[at].is_verb = _is_main_verb(s, at)
        if s.words[at].is_helper:
            _note_helper(s, at)
    for link in s.links:
        _follow(s, link)
    for word in s.words:
        above = s.words[word.above]
        if above.is_half_helper and word.tie == Role.UNSATURATED:
            is_yet_to = s.words[word.above + 1].spelling.is_yet
            word.modal = (
                word.above if above.modal == NONE and above.lemma.obliges and not is_yet_to else above.modal
            )


@routine
def _find_fixed_phrase(s: Sentence, start: int) -> int:
    """The longest that starts here. Returns its last word."""
    entry = longest = s.words[start].spelling
    at = last = start
    while entry.number != UNLISTED:
        at += 1
        entry = joined(s.lexicon, entry, s.words[at].spelling)
        if entry.is_fixed:
            longest, last = entry, at
    for word in s.words[start : last + 1]:
        word.phrase, word.phrase_end = longest, last
    return last


@routine
def _is_half_helper(s: Sentence, at: int) -> bool:
    word, following = s.words[at], s.words[filler_of(s, at, Role.UNSATURATED)]
    is_alone = filler_of(s, at, Role.OBJECT) == NONE and word.category.feature != Feature.PSS
    return (
        word.spelling.helps_with_to
        and is_alone
        and following.category.feature == Feature.TO
        and following.is_helper
    )


@routine
def _is_main_verb(s: Sentence, at: int) -> bool:
    word = s.words[at]
    if not word.category.is_predicate or word.is_helper or word.is_half_helper or is_question_tag(s, at):
        return False
    if word.spelling.is_do and word.category.feature == Feature.DCL and not word.category.has_several_roles:
        return False  # "but they did not"
    has_a_verbs_category = word.category.feature != Feature.ADJ and word.category.feature != Feature.TO
    return word.tag.is_verb or (
        has_a_verbs_category and (word.tag.is_open_class or word.lemma.of_to != UNLISTED)
    )


@routine
def is_question_tag(s: Sentence, at: int) -> bool:
    """Whether "didn't you?" or the like begins here, after a comma."""
    spelling, end = s.words[at].spelling, at + 1
    if (
        not (spelling.helps_a_bare_verb or spelling.helps_a_perfect)
        or not s.words[at - 1].spelling.text_adjunct
    ):
        return False
    while s.words[end].spelling.is_not or s.words[end].tag.is_pronoun:
        end += 1
    return end > at + 1 and s.words[end].spelling.is_question_mark


@routine
def _note_helper(s: Sentence, helper: int) -> None:
    for main in mains_of(s, helper):
        verb = s.words[main.word]
        verb.opener = min(verb.opener, helper)
        if s.words[helper].tag.is_modal:
            verb.modal = helper


@routine
def _follow(s: Sentence, link: Link) -> None:
    head, filler = s.words[link.head], s.words[link.filler]
    if link.role == Role.ATTACHED and is_parenthesis(s, link.head):
        _tie(s, link.filler, head.main, Role.CLAUSE.value)
    elif link.role == Role.MODIFIED or link.role == Role.ATTACHED:
        _tie(s, link.head, filler.main, link.role)
        if _is_particle(s, link.head, link.filler) and filler.particle == NONE:
            filler.particle = link.head
        is_quantifier = head.spelling.is_negative or head.spelling.is_one
        is_quantifier |= head.tag.is_determiner and link.head < link.filler  # a modifier, in "not every owl"
        if is_quantifier and head.category.makes_a_nominal and filler.determiner == NONE:
            filler.determiner = link.head
    elif head.is_helper and stands_for(s, link.head, filler.main):
        return
    elif link.role == Role.CLAUSE or link.role == Role.UNSATURATED or not link.is_long_range:
        if link.role == Role.DETERMINED:
            filler.determiner = link.head
        if link.role != Role.DETERMINED or head.category.modifies:
            _tie(s, link.filler, head.main, link.role)


@routine
def _tie(s: Sentence, below: int, above: int, role: int) -> None:
    for main in mains_of(s, below):
        word = s.words[main.word]
        if word.above == NONE and main.word != above and s.words[above].above != main.word:
            word.above, word.tie = above, role


@routine
def is_parenthesis(s: Sentence, at: int) -> bool:
    """Whether it heads a clause such as ", the mayor said," in the middle of what was said."""
    word = s.words[at]
    return (
        word.change != NONE and s.nodes[word.change].rule != Rule.TYPE_CHANGE and word.category.is_predicate
    )


@routine
def _is_particle(s: Sentence, at: int, verb: int) -> bool:
    word = s.words[at]
    if word.tag.is_particle:
        return True
    is_alone = word.last_link == word.first_link + 1 and word.phrase_end == at
    is_near = at == verb + 1 or filler_of(s, verb, Role.OBJECT) != NONE
    return word.spelling.is_particle and is_alone and is_near and at > verb


@routine
def governor_of(s: Sentence, at: int) -> int:
    """The word above, but for any prepositions between them."""
    above = s.words[at].above
    for _ in range(3):  # bounded, since a bad parse may hold a cycle
        word = s.words[above]
        if word.category.is_predicate or word.first_link == word.last_link or word.above == NONE:
            break
        above = word.above
    return above
