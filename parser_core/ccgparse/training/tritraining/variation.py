"""Copies of tagged sentences in styles that the corpora lack, with the categories that follow by rule.

A style proposes a sentence, and the grammar checks it: it must parse with exactly those categories.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from ccgparse.grammar.category import parse_category
from ccgparse.training.tritraining.decoding import Decoder
from ccgparse.treebank.conversion.plans import LEFT, ConversionError, modifier_of
from ccgparse.treebank.conversion.shaping import SPEECH_VERBS
from ccgparse.treebank.conversion.verb_forms import bases
from ccgparse.treebank.tagged import TaggedSentence


class Row(NamedTuple):
    word: str
    pos: str | None
    category: str


class Style(NamedTuple):
    rewrite: Callable[[list[Row], list[Row], Random], list[Row]]  # of a sentence and another; [] if unfit
    share: float
    root: str | None = None


_COMMAND, _TRANSITIVE, _DETERMINER = r"S[b]\NP", r"(S[dcl]\NP)/NP", "NP[nb]/N"
_COPULAS = tuple(rf"(S[dcl]\NP)/(S[{form}]\NP)" for form in ("pss", "adj", "ng"))
_REPORTING = (r"(S[dcl]\NP)/S[dcl]", r"(S[dcl]\NP)/S[em]")
_RELATIVES = (r"(NP\NP)/(S[dcl]\NP)", r"(NP\NP)/(S[dcl]/NP)")
_COMMA, _OPEN, _CLOSE = Row(",", ",", ","), Row('"', "``", "LQU"), Row('"', "''", "RQU")
_SHORT = 16
_LONGEST_COMMAND = 20
_LONGEST_SUBJECT = 6


def variations(sentences: Sequence[TaggedSentence], decoder: Decoder) -> list[TaggedSentence]:
    chance = Random(0)
    rows = [[Row(w, p, c or "") for w, p, c in zip(*sentence[:3], strict=True)] for sentence in sentences]
    varied: list[TaggedSentence] = []
    for rewrite, share, root in _STYLES:
        drawn = [(own, other) for other, own in pairwise(rows) if chance.random() < share]
        proposed = [new for own, other in drawn if (new := rewrite(own, other, chance)) and new != own]
        columns = [TaggedSentence(*zip(*new, strict=True)) for new in proposed]
        parses = decoder.decode(
            [s.words for s in columns], [[{r.category: 1.0} for r in new] for new in proposed]
        )
        varied += [
            sentence
            for sentence, parse in zip(columns, parses, strict=True)
            if tuple(parse.categories) == sentence.categories and root in (None, parse.root)
        ]
    return varied


def _split_hyphens(rows: list[Row], *_: object) -> list[Row]:
    """As other tokenisers do. The last part keeps the category, and the others modify it."""
    split: list[Row] = []
    for row in rows:
        *parts, last = row.word.split("-")
        if parts and all(parts) and last:
            try:
                modifier = modifier_of(parse_category(row.category), LEFT).text
            except ConversionError:
                return []
            split += [new for part in parts for new in (Row(part, None, modifier), Row("-", "HYPH", ":"))]
            row = Row(last, None, row.category)
        split.append(row)
    return split


def _lower_case(rows: list[Row], *_: object) -> list[Row]:
    return [row._replace(word=row.word.lower()) for row in rows]


def _without_stop(rows: list[Row], *_: object) -> list[Row]:
    return rows[:-1] if rows[-1].category == "." else []


def _headline(rows: list[Row], _: list[Row], chance: Random) -> list[Row]:
    """No articles and no stop, and at times no copula; half of them in title case."""
    if len(rows) > _SHORT or rows[-1].word != "." or any(row.pos == "PRP" for row in rows):
        return []
    dropped = (_DETERMINER, *_COPULAS) if chance.random() < 0.5 else (_DETERMINER,)
    small = ("the", "a", "an", "is", "are", "was", "were")
    kept = [row for row in rows[:-1] if row.word.lower() not in small or row.category not in dropped]
    count = len(kept) if chance.random() < 0.5 else 1
    return [*map(_capitalised, kept[:count]), *kept[count:]]


def _command(rows: list[Row], *_: object) -> list[Row]:
    """The end of a sentence from an infinitive on."""
    if rows[-1].word == ".":
        for start in range(max(1, len(rows) - _LONGEST_COMMAND), len(rows) - 1):
            if rows[start].pos == "VB" and rows[start].word not in ("be", "have"):
                return [_capitalised(rows[start]), *rows[start + 1 :]]
    return []


def _noun_phrase(rows: list[Row], *_: object) -> list[Row]:
    """The end of a sentence from the noun phrase that its last relative clause modifies."""
    relative = max((i for i, row in enumerate(rows) if row.category in _RELATIVES), default=0)
    starts = [i for i in range(relative) if rows[i].category == _DETERMINER]
    return rows[starts[-1] : -1] if starts and len(rows) - starts[-1] <= _SHORT else []


def _report_last(rows: list[Row], _: list[Row], chance: Random) -> list[Row]:
    """From "She said that S." to "S, she said." or "S, said Ada.", mostly with quotation marks."""
    rows = [row for row in rows if row.category not in ("LQU", "RQU")]
    at = next((i for i, row in enumerate(rows) if row.category in _REPORTING), 0)
    if not at or rows[-1].word != "." or bases(rows[at].word).isdisjoint(SPEECH_VERBS - {"think", "know"}):
        return []
    subject, said = [_in_mid_sentence(rows[0]), *rows[1:at]], rows[at + 1 : -1]
    said = said[1:] if said and said[0].category in (",", ":", "S[em]/S[dcl]") else said
    if not said or any("S" in row.category for row in subject):
        return []
    if subject[0].pos != "PRP" and chance.random() < 0.5:
        report = [rows[at]._replace(category=r"(S[dcl]\S[dcl])/NP"), *subject]
    else:
        report = [*subject, rows[at]._replace(category=r"(S[dcl]\S[dcl])\NP")]
    quote = [_capitalised(said[0]), *said[1:], _COMMA]
    return [*([_OPEN, *quote, _CLOSE] if chance.random() < 0.7 else quote), *report, rows[-1]]


def _shared_object(rows: list[Row], other: list[Row], _: Random) -> list[Row]:
    """Right node raising: another sentence's subject and verb, "and", and this sentence."""
    verbs = [_transitive_verb(other), _transitive_verb(rows)]
    if not all(verbs) or len(rows) > _SHORT:
        return []
    return [*other[: verbs[0] + 1], Row("and", "CC", "conj"), _in_mid_sentence(rows[0]), *rows[1:]]


def _transitive_verb(rows: list[Row]) -> int:
    """The place of a transitive verb that follows a short subject, or 0."""
    at = next((i for i, row in enumerate(rows[:_LONGEST_SUBJECT]) if "S" in row.category), 0)
    return at if rows[at].category == _TRANSITIVE and "be" not in bases(rows[at].word) else 0


def _capitalised(row: Row) -> Row:
    return row if row.word == "n't" else row._replace(word=row.word[:1].upper() + row.word[1:])


def _in_mid_sentence(row: Row) -> Row:
    return row if row.pos in ("NNP", "NNPS") or row.word == "I" else row._replace(word=row.word.lower())


_STYLES = (
    Style(_split_hyphens, 0.3),
    Style(_lower_case, 0.03),
    Style(_without_stop, 0.02),
    Style(_headline, 0.4),
    Style(_command, 0.5, _COMMAND),
    Style(_noun_phrase, 0.4, "NP"),
    Style(_report_last, 1.0, "S[dcl]"),
    Style(_report_last, 1.0, "S[dcl]"),  # news is full of these, and the open corpora are not
    Style(_shared_object, 1.0, "S[dcl]"),
)
