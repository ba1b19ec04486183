"""Relative clauses: the noun is an argument inside its clause, and a relative pronoun only refers to it."""

from ccgparse.base.kernels import routine
from ccgparse.ud.enhanced.sentence import Sentence, add_arc, add_argument, subject_label

_MAX_DEPTH = 4  # of complements between a clause's head and its gap


@routine
def find_pronouns(s: Sentence) -> None:
    """A clause's pronoun is the first relative word between the antecedent and the clause's head."""
    for at in s.order:
        word, head = s.words[at], s.words[s.words[at].head]
        if word.relation.is_relative:
            word.antecedent, word.modifies_a_clause = word.head, word.relation.is_adverbial_relative
        elif word.relation.is_conjunct:
            word.antecedent, word.modifies_a_clause = head.antecedent, head.modifies_a_clause
        word.clause = at if word.antecedent else head.clause
    for at in range(1, len(s.words)):
        word = s.words[at]
        clause = s.words[word.clause]
        is_pronoun = word.spelling.is_relative and not (word.relation.is_mark or word.relation.is_determiner)
        if is_pronoun and clause.antecedent < at < word.clause and not clause.pronoun:
            clause.pronoun = at


@routine
def link_antecedent(s: Sentence, at: int) -> None:
    """For the head of a relative clause, or of a conjunct of one."""
    clause, added = s.words[at], s.known.added
    antecedent = s.words[clause.antecedent]
    if clause.pronoun:
        pronoun = s.words[clause.pronoun]
        label = added.obl if pronoun.relation.is_adverb else pronoun.label
        if clause.modifies_a_clause and pronoun.relation.is_subject:
            label = added.csubj
        elif clause.modifies_a_clause and pronoun.relation.is_object:
            label = added.ccomp
        add_argument(s, clause.antecedent, pronoun.head, label)
        pronoun.n_arcs = 0
        add_arc(s, clause.pronoun, clause.antecedent, added.ref)
    elif clause.relation.is_adverbial_relative:  # "that is why I left"
        add_arc(s, clause.antecedent, at, added.advmod)
    elif clause.relation.is_relative:
        _fill_gap(s, at, antecedent.spelling.is_adverbial_noun)


@routine
def _fill_gap(s: Sentence, at: int, may_be_adverbial: bool) -> None:
    """Where the derivation has found no gap, it is sought in the clause's innermost complement."""
    clause, added = s.words[at], s.known.added
    site = clause.gap or at
    if not clause.gap:
        for _ in range(_MAX_DEPTH):
            if s.words[site].complement and not s.words[site].object:
                site = s.words[site].complement
    word = s.words[site]
    if not (clause.subject or clause.has_expletive):
        site, label = at, subject_label(s, clause)
    elif word.relation.is_closed_complement and not word.subject:  # "the owl I think sang"
        label = subject_label(s, word)
    elif word.has_stranded_preposition:
        label = added.obl
    elif clause.gap and not word.has_copula and not word.has_passive_auxiliary:
        label = added.obj
    elif may_be_adverbial or word.object or word.has_passive_auxiliary or not word.tag.is_verb:
        site, label = at, added.obl
    else:
        label = added.obj
    add_argument(s, clause.antecedent, site, label)
