"""Mending a dependency tree where its scheme, or a parser's slip, would give the wrong phrases."""

from ccgparse.english.verbs import SPEECH_VERBS, TAKING_A_HEARER, intransitives
from ccgparse.english.words import BEFORE_A_PARASITIC_GAP, PLACE_ADVERBS
from ccgparse.treebank.dependencies.punctuation import DASHES
from ccgparse.treebank.dependencies.tokens import AUXILIARIES, SUBJECTS, Token

_PREPOSITIONAL = ("prep", "dative")
_DETERMINERS = ("det", "poss")
_COMMON_NOUNS = ("NN", "NNS")


def mend(token: Token) -> None:
    if not token.dependents:
        _float_quantifier(token)
        return
    if token.relation == "cc" and token.find("pcomp", "pobj"):  # "instead of leaving"
        token.relation = "prep"
    _empty_auxiliaries(token)
    _join_titles(token)
    _retag_verb(token)
    _free_preposition(token)
    _find_list(token)
    if token.is_verb:
        _find_clusters(token)
        _raise_interrupting_verb(token)
        _take_for_clause(token)
        _take_place_adverb(token)
        _join_clauses(token)
        _lower_aside(token)
        _raise_subject_of_participle(token)
    elif token.tag in _COMMON_NOUNS and token.relation != "conj":
        _share_determiner(token)


def _retag_verb(token: Token) -> None:
    """A main verb with no subject is a command, one with a subject is finite, and a noun has no object."""
    is_main = token.head is None or (token.relation == "conj" and token.head.head is None)
    if not is_main or token.find(*AUXILIARIES, "mark"):
        return
    is_verb = token.tag in ("VB", "VBP") or (token.tag in ("NN", "NNP", "JJ") and token.find("dobj"))
    if not is_verb or (token.base == "be" and token.text != "be"):
        return
    if token.find(*SUBJECTS):
        token.leaf.label = "VBP"
    elif token.head is None or (token.head.tag == "VB" and not token.head.find(*SUBJECTS)):
        token.leaf.label = "VB"


def _empty_auxiliaries(verb: Token) -> None:
    """The teacher sometimes hangs a subject on the auxiliary."""
    for auxiliary in [token for token in verb.dependents if token.relation in AUXILIARIES]:
        for token in list(auxiliary.dependents):
            token.move(verb, token.relation)


def _float_quantifier(token: Token) -> None:
    """In "they were all inspected" and "they are both lawyers", the quantifier is an adverb."""
    head = token.head
    if token.text not in ("all", "both", "each") or head is None:
        return
    is_moved = token.relation == "appos" and head.relation in SUBJECTS and head.head is not None
    verb = head.head if is_moved else head
    subject = verb.find(*SUBJECTS) if verb else None
    if not (verb and subject) or subject is token or token.relation in ("dobj", "preconj", "det", "predet"):
        return
    first = verb.find(*AUXILIARIES) or verb
    is_predicate = token.relation == "attr" and not verb.find("acomp")
    if subject.index < first.index < token.index and not is_predicate:
        token.leaf.label = "RB"
        token.move(verb, "advmod")


def _join_titles(noun: Token) -> None:
    """In "president and CEO Ada Lee", the two titles modify one name."""
    name, later = noun.find("appos"), noun.conjuncts()
    if not (name and later and name.tag == "NNP") or noun.tag not in ("NN", "NNP"):
        return
    start = min(token.index for token in (name, *name.dependents))
    if later[-1].index + 1 == start and not any(t.find(*_DETERMINERS) for t in later):
        name.move(noun.head, noun.relation)
        for token in [t for t in noun.dependents if t.relation in _DETERMINERS or t.index > name.index]:
            token.move(name, token.relation)
        noun.move(name, "nmod")


def _lower_aside(verb: Token) -> None:
    """A participle, or a clause between dashes, that parts a subject from its verb describes the subject."""
    subject = verb.find("nsubj", "nsubjpass")
    aside = next((token for token in verb.dependents if subject and token.index > subject.index), None)
    if not (subject and aside) or aside.index > verb.index or subject.find("conj"):
        return
    first = min((aside, *aside.dependents), key=lambda token: token.index)
    if aside.relation == "advcl" and aside.tag in ("VBG", "VBN") and not aside.find(*SUBJECTS, "mark"):
        if not any(token.tag[0] == "W" for token in aside.dependents):
            aside.move(subject, "acl")
    elif aside.relation == "parataxis" and aside.base not in SPEECH_VERBS:
        while first.dependents and first.dependents[0].index < first.index:
            first = first.dependents[0]
        if first.follows in (*DASHES, "("):
            aside.move(subject, "parataxis")


def _raise_subject_of_participle(verb: Token) -> None:
    """In "two threads, each sending messages", the subject is an appositive."""
    subject = verb.dependents[0] if verb.dependents else verb
    is_bare = verb.tag in ("VBG", "VBN") and not verb.find(*AUXILIARIES) and subject.tag[0] != "W"
    if is_bare and verb.relation in ("acl", "relcl") and subject.relation in SUBJECTS:
        subject.move(verb.head, "appos")
        verb.move(subject, "acl")


def _free_preposition(token: Token) -> None:
    """The scheme hangs the preposition of "of course" and "at all" on its object."""
    first = token.dependents[0]
    if first.text not in ("of", "at") or first.dependents or token.text in ("least", "most"):
        return
    if token.head and first.relation == token.relation == "advmod" and first.index + 1 == token.index:
        first.leaf.label, token.leaf.label = "IN", "NN" if first.text == "of" else token.tag
        first.move(token.head, "prep")
        token.move(first, "pobj")


def _find_list(noun: Token) -> None:
    """A run of appositives that are common nouns is a list with no conjunction."""
    run = [noun]
    for token in run:  # grows as it is read
        run += [other for other in token.dependents if other.relation == "appos" and other.tag == noun.tag]
    if len(run) > 2 and noun.tag in _COMMON_NOUNS:
        for token in run[1:]:
            token.relation = "conj"


def _take_place_adverb(verb: Token) -> None:
    """In "she is here", the adverb is the predicate."""
    if verb.base == "be" and not verb.find("attr", "acomp", "ccomp", "xcomp", "expl"):
        after = [token for token in verb.dependents if token.index > verb.index]
        if adverb := next((t for t in after if t.relation == "advmod" and t.text in PLACE_ADVERBS), None):
            is_inverted = adverb.text == "there" and not any(t.index < verb.index for t in verb.dependents)
            adverb.relation = "advmod" if is_inverted and adverb is after[0] else "acomp"


def _join_clauses(verb: Token) -> None:
    """The scheme hangs a clause on the conjunct before it, though that may be only a verb phrase."""
    marker, earlier = verb.find("mark"), verb.find("ccomp")
    if marker and earlier and marker.text == "so" and earlier.index < marker.index:
        marker.relation = "advmod"
    if not verb.find(*SUBJECTS):
        return
    for later in verb.conjuncts():
        before = later.head
        if not later.find(*SUBJECTS, *AUXILIARIES) and verb.is_finite and not verb.find(*AUXILIARIES):
            is_mistagged = later.tag == "VB" or (later.tag == "VBN" and later.find("dobj"))
            if is_mistagged and before is verb and not verb.find("xcomp", "ccomp"):
                later.leaf.label = verb.tag
        if before and before is not verb and later.find(*SUBJECTS) and not before.find(*SUBJECTS):
            for token in [t for t in before.dependents if t.relation == "cc" and t.index < later.index][-1:]:
                token.move(verb, "cc")
            later.move(verb, "conj")


def _find_clusters(verb: Token) -> None:
    """In "sent tea to Al and milk to Jo", the scheme joins "milk" to "tea" or to the verb."""
    thing = verb.find("dobj")
    if thing is None or thing.index < verb.index:
        return
    later = [*thing.conjuncts(), *(t for t in verb.conjuncts() if not t.is_verb)]
    own = [t for t in verb.dependents if t.relation in _PREPOSITIONAL and t.index > thing.index]
    receiver = verb.find("dative")
    if receiver and receiver.index < thing.index and not own:
        last, are_alike = thing, all(map(_ends_in_object, later))
    elif own:
        last, are_alike = own[0], all(_ends_in(token, own[0].text) for token in later)
    else:
        return
    if not later or not are_alike or last.index > later[0].index:
        return
    for token in (thing, *later):
        for other in [t for t in token.dependents if t.relation in ("cc", "conj") and t.index > last.index]:
            other.move(verb, other.relation)
    for token in later:
        token.cluster = [token.dependents.pop()]
        token.cluster[0].relation = last.relation


def _ends_in_object(noun: Token) -> bool:
    own = [token for token in noun.dependents if token.relation not in ("cc", "conj")]
    return any(token.relation == "dobj" and token.index > noun.index for token in own[-1:])


def _ends_in(noun: Token, preposition: str) -> bool:
    own = [token for token in noun.dependents if token.relation not in ("cc", "conj")]
    return any(
        t.relation in _PREPOSITIONAL and t.text == preposition and t.index > noun.index for t in own[-1:]
    )


def _raise_interrupting_verb(verb: Token) -> None:
    """In "who do you think will win", `think` is the main verb, and no aside."""
    aside, subject = verb.find("parataxis"), verb.find(*SUBJECTS)
    if not (aside and subject and aside.dependents and subject.index < aside.index < verb.index):
        return
    has_wh_word = any(token.tag.startswith("W") for token in (subject, *subject.dependents))
    is_unbroken = aside.dependents[0].index == subject.index + 1  # no comma sets it off
    if has_wh_word and is_unbroken and aside.base in SPEECH_VERBS:
        aside.move(verb.head, verb.relation)
        verb.move(aside, "ccomp")


def add_parasitic_gap(verb: Token) -> None:
    """In "what did you file without reading", the gerund lacks the same object as the verb."""
    for preposition in verb.dependents:
        gerund = preposition.find("pcomp") if preposition.text in BEFORE_A_PARASITIC_GAP else None
        if gerund and gerund.tag == "VBG" and all(t.relation in ("advmod", "prt") for t in gerund.dependents):
            is_transitive = gerund.base not in intransitives() | TAKING_A_HEARER
            gerund.gaps += ["dobj"] if is_transitive else []


def _take_for_clause(verb: Token) -> None:
    """The scheme calls the clause of "is easy for cats to climb" an adjunct."""
    adjective = verb.find("acomp")
    for clause in verb.dependents if adjective else ():
        marker = clause.find("mark") if clause.relation == "advcl" else None
        if adjective and marker and marker.text == "for" and marker.index == adjective.index + 1:
            clause.relation = "ccomp"


def _share_determiner(noun: Token) -> None:
    """In "its aims and methods", the nouns are joined under the determiner, and share what follows."""
    determiner, later = noun.find(*_DETERMINERS), noun.conjuncts()
    if not later:
        return
    amount = noun.dependents[0]
    if determiner is None and amount.text in ("many", "much") and amount.dependents:
        determiner, amount.relation = amount, "det"  # "how many cats and dogs"
    if determiner is None:
        return
    singular_only = determiner.text in ("a", "an", "each", "every", "this", "that")
    for token in later:
        if token.tag not in _COMMON_NOUNS[: 1 if singular_only else 2]:
            return
        if token.find(*_DETERMINERS, "predet", "nummod", "advmod", "neg", "case", *SUBJECTS):
            return
    for token in (noun, *later[:-1]):
        after = [t for t in token.dependents if token.index < t.index < later[-1].index]
        if any(other.relation not in ("cc", "conj") for other in after):
            return
    if noun.find("case") or (len(later) > 1 and later[-1].tag != noun.tag):
        return
    for token in (noun, *later):
        token.shares_determiner = True
    for shared in [token for token in later[-1].dependents if token.index > later[-1].index]:
        shared.move(noun, shared.relation)
