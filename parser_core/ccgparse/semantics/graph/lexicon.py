"""What kernels know of English words and fixed phrases, gathered from `english/` into one table."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.kernels import routine
from ccgparse.english import circumstances, commitment, function_words, words
from ccgparse.english.auxiliaries import AUXILIARIES, BE, BEFORE_TO, CONDITIONAL
from ccgparse.english.circumstances import Kind
from ccgparse.english.complements import TOUGH_ADJECTIVES
from ccgparse.english.truth_preserving import OF_CLAUSES, OF_DEGREE, OF_OCCASIONS
from ccgparse.english.verbs import NAMING_VERBS, SPEECH_VERBS, TAKING_A_HEARER
from ccgparse.semantics.graph.rows import Small, among, column, table_of
from ccgparse.semantics.relations.notation import Detail
from ccgparse.text.lemmas import straighten

_TEXT_ADJUNCTS = {
    **dict.fromkeys(["(", "[", "-lrb-"], Detail.BRACK),
    **dict.fromkeys(["--", "-", "–", "—"], Detail.DASH),
    **{":": Detail.COLON, ";": Detail.COLON, ",": Detail.COMMA},
}
_COMMITTING = (commitment.ADJUNCTS, commitment.SUBORDINATORS, *commitment.COMPLEMENTS.values())
_BEFORE_A_PHRASE = (
    *(commitment.ADJUNCTS, commitment.SUBORDINATORS, circumstances.ADVERB_KINDS),
    *(circumstances.PREPOSITION_KINDS, circumstances.CONJUNCTION_KINDS, circumstances.PARTICIPLE_KINDS),
)
_SPEAKING_OF_CLAUSES = dict.fromkeys(OF_CLAUSES | OF_DEGREE, Kind.OTHER) | {
    word: Kind.OTHER for word, value in commitment.ADJUNCTS.items() if value != commitment.SUFFICIENT
}
_NEGATIVE = [word for word, (some, _) in function_words.QUANTIFIERS.items() if some == "no"]

# An entry gives a commitment by its place here. The first is that of a word that is not listed.
COMMITMENTS = [commitment.OPEN, *dict.fromkeys(value for table in _COMMITTING for value in table.values())]
UNLISTED = 0
_PARTING = "\udcff"  # which no word holds
_known = {"", "/", "+", "vs."}  # with the conjunctions that no table has


@cache
def _numbers() -> dict[str, int]:
    """A phrase comes after its stem, with only longer forms of that stem between them."""
    phrases = [phrase.split() for phrase in _known]
    parts = {word for phrase in phrases for word in phrase}
    stems = {" ".join(phrase[:length]) for phrase in phrases for length in range(len(phrase) + 1)}
    return {name: number for number, name in enumerate(sorted(parts | stems, key=str.split))}


def _in(*classes: Iterable[str]) -> Any:
    _known.update(members := frozenset().union(*classes))
    return among(members)


def _from(table: Mapping[str, int]) -> Any:
    _known.update(table)
    return column(lambda word: table.get(word, UNLISTED))


def _commitment(table: Mapping[str, commitment.Commitment]) -> Any:
    return _from({word: COMMITMENTS.index(value, 1) for word, value in table.items()})


class Entry:
    """Of a word or a phrase in lower case. All unknown words share the first."""

    number: int = column(lambda word: _numbers()[word])
    stem: int = column(lambda word: _numbers()[word.rpartition(" ")[0]])  # a phrase less its last word
    last: int = column(lambda word: _numbers()[word.rpartition(" ")[2]])
    text_adjunct: int = _from(_TEXT_ADJUNCTS)
    is_fixed: bool = _in(*_BEFORE_A_PHRASE)

    is_be: bool = _in(BE)
    helps_a_bare_verb: bool = _in(AUXILIARIES["b"])
    helps_a_perfect: bool = _in(AUXILIARIES["pt"])
    helps_a_passive: bool = _in(AUXILIARIES["pss"])
    opens_a_condition: bool = _in(CONDITIONAL)
    is_coordinator: bool = _in(words.COORDINATORS)
    means_and: bool = _in(words.ADDING)
    is_relative: bool = _in(words.RELATIVE_WORDS)
    is_rank: bool = _in(words.RANKS)
    is_not: bool = _in(words.NEGATIONS)
    is_negative: bool = _in(function_words.NEGATIVE, _NEGATIVE)
    is_nor: bool = _in(["neither", "nor"])
    is_or: bool = _in(["or"])
    is_by: bool = _in(["by"])
    is_with: bool = _in(["with"])
    is_it: bool = _in(["it"])
    helps_with_to: bool = _in(BEFORE_TO)
    is_going: bool = _in(["going", "gon"])
    is_question_mark: bool = _in(["?", "??", "???", "?!", "!?"])
    ends_a_sentence: bool = _in([".", "!", ";"])
    closes_a_bracket: bool = _in([")", "]", "-rrb-"])
    is_definite: bool = _in(function_words.DEFINITE, ["'s", "'"])
    is_universal: bool = _in(function_words.UNIVERSAL, ["everyone", "everybody", "everything"])
    is_any: bool = _in(["any", "anyone", "anybody", "anything", "whoever", "whatever"])
    is_one: bool = _in(["a", "an", "one"])
    is_particle: bool = _in(circumstances.PARTICLES)

    is_wh_adverb: bool = _in(["when", "where", "why", "how"])
    is_so: bool = _in(["so"])
    is_yet: bool = _in(["yet"])
    is_do: bool = _in(["do", "does", "did"])
    is_say: bool = _in(["say"])
    is_that: bool = _in(["that"])
    is_as: bool = _in(["as"])

    is_tough: bool = _in(TOUGH_ADJECTIVES, circumstances.JUDGING)
    advises: bool = _in(circumstances.ADVISING)
    raises: bool = _in(circumstances.RAISING)
    obliges: bool = _in(["have", "get", "ought"])
    uses: bool = _in(["use"])
    speaks: bool = _in(SPEECH_VERBS)
    needs_a_clause: bool = _in(commitment.NEEDING_A_CLAUSE, ["reveal"])  # whose clause stays asserted
    takes_a_hearer: bool = _in(TAKING_A_HEARER)
    names: bool = _in(NAMING_VERBS)
    changes: bool = _in(circumstances.VERBS_OF_CHANGE)
    spends: bool = _in(circumstances.SPENDING_TIME)
    is_light: bool = _in(circumstances.LIGHT_VERBS)
    has_object_control: bool = _in(circumstances.OBJECT_CONTROL)
    is_no_place: bool = _in(circumstances.NO_PLACES)
    adverb_kind: Small = _from(
        _SPEAKING_OF_CLAUSES | dict.fromkeys(OF_OCCASIONS, Kind.TIME) | circumstances.ADVERB_KINDS
    )
    preposition_kind: Small = _from(circumstances.PREPOSITION_KINDS)
    conjunction_kind: Small = _from(circumstances.CONJUNCTION_KINDS)
    participle_kind: Small = _from(circumstances.PARTICIPLE_KINDS)
    noun_kind: Small = _from(circumstances.NOUN_KINDS)

    hedges: bool = _in(commitment.MODALS)
    disclaims: bool = _in(commitment.DISCLAIMING)
    as_adjunct: Small = _commitment(commitment.ADJUNCTS)
    as_subordinator: Small = _commitment(commitment.SUBORDINATORS)
    of_that: Small = _commitment(commitment.COMPLEMENTS["that"])
    of_to: Small = _commitment(commitment.COMPLEMENTS["to"])
    of_bare: Small = _commitment(commitment.COMPLEMENTS["bare"])
    of_ing: Small = _commitment(commitment.COMPLEMENTS["ing"])
    of_state: Small = _commitment(commitment.COMPLEMENTS["state"])


@cache
def lexicon() -> list[Entry]:
    return table_of(Entry, _numbers())


def entries_of(spellings: list[str]) -> NDArray[np.int64]:
    """The number of each one's entry."""
    folded = straighten(_PARTING.join(spellings).lower()).split(_PARTING)
    return np.fromiter(map(_numbers().get, folded, repeat(UNLISTED)), np.int64, len(spellings))


@routine
def joined(entries: list[Entry], stem: Entry, last: Entry) -> Entry:
    """The entry of a phrase with one word more, or that of an unknown word."""
    at = stem.number + 1
    while stem.number != UNLISTED and at < len(entries) and entries[at].stem >= stem.number:
        if entries[at].stem == stem.number and entries[at].last == last.number:
            return entries[at]
        at += 1
    return entries[UNLISTED]
