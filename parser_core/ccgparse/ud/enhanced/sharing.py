"""Arguments that two words share, by coordination, control or raising."""

from ccgparse.base.kernels import routine
from ccgparse.ud.enhanced.derivation import may_be_subject
from ccgparse.ud.enhanced.markers import with_marker
from ccgparse.ud.enhanced.sentence import Sentence, add_arc, add_argument, subject_label


@routine
def share_arguments(s: Sentence, at: int) -> None:
    """A conjunct takes the first conjunct's subject, and its object if that follows them both."""
    word, first = s.words[at], s.words[s.words[at].head]
    if may_be_subject(s, first.subject, at) and not (word.subject or word.has_expletive):
        has_voice = s.known.labels[first.subject_label].has_voice
        add_argument(s, first.subject, at, subject_label(s, word) if has_voice else first.subject_label)
    is_extracted = first.object == first.antecedent and not word.pronoun
    if first.object and not word.object and (first.object > at or (is_extracted and word.tag.is_verb)):
        add_argument(s, first.object, at, s.known.added.obj)


@routine
def find_controller(s: Sentence, at: int) -> None:
    """An open complement's subject is its head's object or subject: the first that the derivation allows."""
    head, added = s.words[s.words[at].head], s.known.added
    if s.words[at].subject:
        return
    if may_be_subject(s, head.indirect_object, at):
        add_argument(s, head.indirect_object, at, added.nsubj_xsubj)
    elif may_be_subject(s, head.object, at):
        add_argument(s, head.object, at, added.nsubj_xsubj)
    elif may_be_subject(s, head.subject, at):
        is_clause = s.known.labels[head.subject_label].is_clausal_subject
        add_argument(s, head.subject, at, added.csubj_xsubj if is_clause else added.nsubj_xsubj)


@routine
def share_heads(s: Sentence, at: int) -> None:
    """A conjunct depends on the first conjunct's head, and on whatever shares that one as an argument."""
    word, first = s.words[at], s.words[s.words[at].head]
    for arc in range(first.n_arcs):
        head, label = s.arcs[word.head, arc, 0], s.arcs[word.head, arc, 1]
        relation = s.known.labels[label]
        # A relative clause of the first conjunct is its own.
        is_shared = (relation.is_subject or relation.is_object) and (
            s.words[s.words[head].clause].antecedent != word.head
        )
        if not relation.stays_on_first_conjunct and (head == first.head or is_shared):
            add_arc(s, at, head, with_marker(s, label, word.marker))
