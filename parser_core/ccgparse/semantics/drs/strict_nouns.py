"""How a noun phrase is to be taken in a proof: as a kind, as a group, or under a bound."""

from collections.abc import Sequence
from dataclasses import replace

from ccgparse.english import commitment as table
from ccgparse.english import function_words as english
from ccgparse.english.auxiliaries import BE
from ccgparse.english.words import NEGATIONS
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.words import Kind, Word

# An upper bound denies a lower one.
_DENIED = {
    **dict.fromkeys(["at most", "up to", "no more than"], "more than"),
    **dict.fromkeys(["under", "below", "less than", "fewer than"], "at least"),
}


def read_noun(head: Word, words: Sequence[Word]) -> None:
    phrase = head.phrase or [head]
    start = [word for word in phrase if word.places[0] <= head.places[-1] and word.kind is not Kind.SILENT]
    is_bare = not any(word.noun is head and word.kind is Kind.FUNCTION for word in phrase)
    counts = [word for word in start if word.kind is Kind.NUMBER or word.text in english.COUNTING]
    for word in counts:
        _read_count(word, head, is_bare=is_bare)
    _read_all(head, words)
    is_plain = head.kind is Kind.NOUN and not counts and not head.determiner
    head.is_generic = is_plain and is_bare and _is_said_of_a_kind(head, words)
    if phrase[0].text == "no" and phrase[0].before in ("with", "for") and head.kind is Kind.NOUN:
        # To ride with no helmet, or to leave for no reason, is still to do it.
        head.is_generic = words[phrase[0].places[0] - 1].category.target.atom in ("S", "PP")
    head.acts_together = _may_be_collective(head, words)


def _read_all(head: Word, words: Sequence[Word]) -> None:
    """ "All the owls hunt" and "the owls are all hunting" speak of every owl."""
    if not head.is_plural or not head.phrase:
        return
    first, end = head.phrase[0], head.phrase[-1].places[-1] + 1
    floating = [
        word
        for word in words[end : end + 2]
        if word.text in ("all", "each") and word.category.target.atom == "S"
    ]
    if (first.text, first.pos, first.after) == ("all", "PDT", "the"):
        head.determiner, first.kind = "all", Kind.SILENT
    elif first.text == "the" and floating and floating[0].before not in NEGATIONS:
        head.determiner, floating[0].kind = "all", Kind.SILENT


def _read_count(word: Word, head: Word, *, is_bare: bool) -> None:
    if word.operator in ("almost", "nearly"):
        word.operator = "Almost"
    elif (word.operator, word.value) == ("at least", "1") and word is not head:
        word.kind = Kind.SILENT
    elif not is_bare:
        return
    elif word.text == "little" and head.pos == "NN":
        head.outer += (replace(word, commitment=table.OPEN),)
    elif word.text == "few" or (word.value == "0" and not word.operator and word is not head):
        head.determiner, word.kind = "no", word.kind if word.text == "few" else Kind.SILENT
    elif word.operator in _DENIED:
        if head.kind is not Kind.NOUN or head.is_a_measure:
            head.outer += (replace(word, kind=Kind.ADVERB, lemma=word.operator, commitment=table.OPEN),)
        else:
            head.determiner, word.operator = "no", _DENIED[word.operator]


def _is_said_of_a_kind(head: Word, words: Sequence[Word]) -> bool:
    """As in "owls hunt" and "Tom likes owls", and not in "owls are hunting"."""
    verb = head.governor
    if verb is None:
        return False
    if not verb.tense and verb.kind is not Kind.VERB:  # "afraid of owls"
        return verb.pos == "IN" and words[verb.places[0] - 1].category.target.feature == "adj"
    is_inverted = frame_of(verb.category).core.feature in ("q", "inv") and "thr" not in verb.category.text
    if verb.places[0] < head.places[0] and not is_inverted:
        return verb.lemma in table.ABOUT_KINDS
    if "progressive" in verb.tense or (verb.text in BE and "PP" in verb.category.text):
        return False
    is_a_trait = verb.text in BE and "pss" not in verb.category.text
    return verb.tense in ("present", "future") or verb.after in NEGATIONS or is_a_trait


def _may_be_collective(head: Word, words: Sequence[Word]) -> bool:
    """As in "Ada and Tom met", "they weigh 150 kilos" and "they are a team"."""
    rest = words[head.places[-1] + 1 :]
    verb = next((at for at, word in enumerate(rest) if word.tense), len(rest))
    is_total = any(word.kind is Kind.NUMBER for word in rest[verb:])
    is_total |= any(word.before in ("are", "were") and word.text in english.ARTICLES for word in rest[verb:])
    return is_total or any(
        word.lemma in english.COLLECTIVE or word.text in english.COLLECTIVE for word in words
    )
