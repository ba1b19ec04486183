"""From CCG dependencies to grammatical relations, after Clark and Curran.

A slot's role gives the relation, under constraints on the word and on its argument's category. The
two schemes then differ in their heads. CCG's are auxiliaries, "to" and complementisers, where the
relations want the main verb.
"""

from ccgparse.base.kernels import routine
from ccgparse.derivations.results import NONE
from ccgparse.grammar.rules import Rule
from ccgparse.semantics.graph.categories import Feature, Shape
from ccgparse.semantics.graph.sentence import Link, Sentence, Word, filler_of, links_of, mains_of
from ccgparse.semantics.relations.notation import Detail, Type
from ccgparse.semantics.relations.relation_set import RelationSet, add, packed
from ccgparse.semantics.relations.slots import Role

_PLAIN = Detail.NONE.value
_MARKED = (Type.XCOMP, Type.CCOMP, Type.XMOD, Type.CMOD)


@routine
def map_links(s: Sentence, found: RelationSet) -> None:
    for link in s.links:
        word = s.words[link.head]
        if link.role == Role.ATTACHED:
            _relate(s, found, _changed_type(s, word), link.filler, link.head, _PLAIN)
        elif word.is_helper:
            if word.is_auxiliary:
                _map_auxiliary(s, found, link)
        elif link.role == Role.SUBJECT:
            detail = Detail.OBJ.value if word.category.feature == Feature.PSS else _PLAIN
            _relate(s, found, _subject_type(link), link.head, link.filler, detail)
        elif link.role == Role.MODIFIED:
            _map_modifier(s, found, link.head, link.filler)
        elif link.role == Role.DETERMINED:
            _map_determiner(s, found, link.head, link.filler)
        elif not _is_link_word(word):
            _map_complement(s, found, link)


@routine
def _relate(s: Sentence, found: RelationSet, type: Type, head: int, dependent: int, detail: int) -> None:
    """Between the main verbs that the two words stand for."""
    takes_marker = detail == _PLAIN and type in _MARKED
    for main in mains_of(s, head):
        for verb in mains_of(s, dependent):
            marker = verb.marker if takes_marker and verb.marker != NONE else detail
            add(found, packed(type.value, main.word, verb.word, marker))


@routine
def _map_auxiliary(s: Sentence, found: RelationSet, link: Link) -> None:
    for main in mains_of(s, link.head):
        add(found, packed(Type.AUX.value, main.word, link.head, _PLAIN))
    if link.role == Role.MODIFIED and s.words[link.head].is_condition:
        _relate(s, found, Type.CMOD, link.filler, link.head, _PLAIN)


@routine
def _map_determiner(s: Sentence, found: RelationSet, word: int, noun: int) -> None:
    if s.words[word].tag.is_possessive:
        _relate(s, found, Type.NCMOD, noun, word, Detail.POSS.value)
    elif filler_of(s, word, Role.POSSESSOR) == NONE:
        _relate(s, found, Type.DET, noun, word, _PLAIN)
    else:
        for link in links_of(s, word):
            if link.role == Role.POSSESSOR:
                _relate(s, found, Type.NCMOD, noun, link.filler, Detail.POSS.value)


@routine
def _map_modifier(s: Sentence, found: RelationSet, at: int, modified: int) -> None:
    word = s.words[at]
    if _is_link_word(word):
        mark = word.spelling.text_adjunct
        for link in links_of(s, at):
            if link.role != Role.MODIFIED and link.role != Role.DETERMINED:
                type, detail = (Type.TA, mark) if mark else (Type.CMOD, at)
                _relate(s, found, type, modified, link.filler, detail)
    elif word.is_condition:
        _relate(s, found, Type.CMOD, modified, at, _PLAIN)
    elif word.category.modifies_a_preposition and word.tag.is_preposition:
        _relate(s, found, Type.PCOMP, at, modified, _PLAIN)
    elif word.spelling.is_coordinator and word.category.opens_a_sentence:
        _relate(s, found, Type.CONJ, modified, at, _PLAIN)
    else:
        subtype = Detail.PRT.value if word.tag.is_particle else _PLAIN
        _relate(s, found, _modifier_type(word.category), modified, at, subtype)


@routine
def _map_complement(s: Sentence, found: RelationSet, link: Link) -> None:
    word, filler = s.words[link.head], link.filler
    is_be = word.spelling.is_be and (word.category.is_predicate or word.is_condition)
    is_object = link.role == Role.OBJECT or link.role == Role.SECOND_OBJECT
    if is_object and not is_be:
        type = Type.DOBJ if link.role == Role.OBJECT else Type.OBJ2
    elif is_object or link.role == Role.UNSATURATED:
        type = Type.XCOMP
    elif link.role == Role.PREPOSITIONAL:
        filler = filler if s.words[filler].outer == NONE else s.words[filler].outer
        type = _prepositional_type(word.category, s.words[filler].category, is_be)
    elif link.role != Role.CLAUSE:
        return
    elif word.category.gives_a_noun_phrase:
        type = Type.CMOD  # a free relative
    elif not link.slot.wants_a_functor or word.category.takes_subjectless_clause:
        type = Type.CCOMP
    else:
        return
    _relate(s, found, type, link.head, filler, _PLAIN)


@routine
def _subject_type(link: Link) -> Type:
    if not link.slot.wants_a_clause:
        return Type.NCSUBJ
    return Type.XSUBJ if link.slot.wants_a_functor else Type.CSUBJ


@routine
def _modifier_type(category: Shape) -> Type:
    """A modifier is named after what it takes besides the phrase that it modifies."""
    if category.takes_a_clause:
        return Type.CMOD
    if category.takes_a_verb_phrase:
        return Type.XMOD
    return Type.PMOD if category.takes_a_preposition else Type.NCMOD


@routine
def _prepositional_type(head: Shape, preposition: Shape, is_be: bool) -> Type:
    if not head.is_predicate and not head.makes_a_noun:
        return Type.PCOMP
    if preposition.takes_a_verb_phrase or is_be:
        return Type.XCOMP
    return Type.CCOMP if preposition.takes_a_clause else Type.IOBJ


@routine
def _changed_type(s: Sentence, word: Word) -> Type:
    change = s.nodes[word.change]
    if change.rule != Rule.TYPE_CHANGE:
        return Type.TA
    return Type.CMOD if s.nodes[change.left].category.feature == Feature.DCL else Type.XMOD


@routine
def _is_link_word(word: Word) -> bool:
    """A relative pronoun or a punctuation mark, which only ties what follows to what it modifies."""
    is_relative = word.spelling.is_relative and word.category.takes_a_clause
    is_mark = word.spelling.text_adjunct != 0 and word.category.has_several_roles
    return word.category.modifies and (is_relative or is_mark)
