"""Finds a claim that the parse left outside the word that reports it, where it would stand as a fact."""

from ccgparse.english.commitment import NEEDING_A_CLAUSE
from ccgparse.english.verbs import TAKING_A_HEARER
from ccgparse.english.words import COORDINATORS, RELATIVE_WORDS
from ccgparse.grammar.category import Category
from ccgparse.grammar.derivation import Derivation, leaves, walk
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.drs.discourse import UnclearError
from ccgparse.semantics.relations.slots import Role, is_predicate, slots_of

_MARKS = frozenset([",", ":", ";", "-", "--", "–", "—", "(", ")", '"', "''", "”"])
_COMPLEMENTS = {Role.CLAUSE, Role.UNSATURATED}


def check_claims(parse: ParsedSentence) -> None:
    words, lemmas = leaves(parse.trees[0]), parse.lemmas
    main_verbs = _main_verbs(words)
    for at, word in enumerate(words):
        if _is_a_subject_clause(words, at):
            raise UnclearError('a clause with "that" was parsed as a relative clause')
        if _follows_a_quotation(word.category):
            is_loose = min(main_verbs, default=at) < _start_of_claim(parse.trees[0], at)
        elif lemmas[at].lower() in NEEDING_A_CLAUSE and is_predicate(word.category):
            start = _start_of_clause(words, at)
            is_beside_a_claim = start > 0 and any(not start <= verb <= at for verb in main_verbs)
            is_loose = is_beside_a_claim and _lacks_its_clause(parse, words, at, start)
        else:
            continue
        if is_loose:
            raise UnclearError(f'it is unclear what "{word.word}" is said of')


def _roles(category: Category) -> set[Role]:
    return {role for role, _ in slots_of(category)}


def _follows_a_quotation(category: Category) -> bool:
    return category.text.lstrip("(").startswith(r"S[dcl]\S[dcl]")


def _is_finite(word: Derivation) -> bool:
    return is_predicate(word.category) and word.category.target.feature == "dcl"


def _subordinates(word: Derivation) -> bool:
    return (
        Role.CLAUSE in _roles(word.category) and word.word not in _MARKS and not is_predicate(word.category)
    )


def _main_verbs(words: list[Derivation]) -> list[int]:
    """The finite verbs, less one for each conjunction or relative word."""
    found, is_subordinate = [], False
    for at, word in enumerate(words):
        if _is_finite(word):
            found += [] if is_subordinate else [at]
        is_subordinate = _subordinates(word) or (is_subordinate and not _is_finite(word))
    return found


def _is_a_subject_clause(words: list[Derivation], at: int) -> bool:
    """In "That Tom sang is unlikely", the parser may take "that" for a thing that Tom sang."""
    if at > 0 or len(words) < 2 or words[0].word.lower() != "that" or words[0].category.atom != "NP":
        return False
    return words[1].category.target.atom in ("N", "NP") and words[1].word not in RELATIVE_WORDS


def _start_of_claim(tree: Derivation, verb: int) -> int:
    """Of the phrase in which a verb such as "said" has been given what was said."""
    above = [node for node in walk(tree) if node.start <= verb < node.end]
    whole = (n for n in reversed(above) if not (_follows_a_quotation(n.category) or n.category.is_modifier))
    return next(whole, tree).start


def _start_of_clause(words: list[Derivation], at: int) -> int:
    """The word after the mark that sets it off. 0 if there is none, or a conjunction or verb is nearer."""
    finite = int(_is_finite(words[at]))
    for before in range(at - 1, 0, -1):
        if words[before].word in _MARKS:
            first, second = (word.word.lower() for word in [*words[before + 1 :], words[at]][:2])
            is_joined = first in COORDINATORS and "so" not in (first, second)
            return before + 1 if finite == 1 and not is_joined else 0
        finite += _is_finite(words[before])
        if _subordinates(words[before]) or words[before].category.target.feature == "to":
            break
    return 0


def _lacks_its_clause(parse: ParsedSentence, words: list[Derivation], at: int, start: int) -> bool:
    category, lemma = words[at].category, parse.lemmas[at].lower()
    slots = slots_of(category)
    given = [
        (slots[one.slot - 1][0], one.argument)
        for one in parse.dependencies
        if one.head == at and one.argument >= start and one.slot <= len(slots)
    ]
    roles = {role for role, _ in given}
    if _roles(category) & _COMPLEMENTS:
        return False
    if start == at:  # ", said Edwards", where the speaker was parsed as the object
        speakers = [words[filler] for role, filler in given if role is Role.OBJECT]
        is_known = any(one.pos == "NNP" for one in speakers) or "the" in parse.words[at + 1 : at + 2]
        return lemma == "say" or (lemma == "report" and is_known)
    if category.target.feature == "adj":
        return words[start].pos == "PRP" and not any(map(str.isalnum, parse.words[at + 1 : at + 2]))
    if category.target.feature == "pss":
        is_told = lemma in TAKING_A_HEARER and Role.OBJECT not in roles
        return is_told or "it" in (word.lower() for word in parse.words[start:at])
    has_a_hearer = lemma in TAKING_A_HEARER and len(roles - {Role.SUBJECT}) == len(slots) - 1 == 1
    is_complete = Role.PREPOSITIONAL in roles and lemma != "say"
    return Role.SUBJECT in roles and not is_complete and (has_a_hearer or Role.OBJECT not in roles)
