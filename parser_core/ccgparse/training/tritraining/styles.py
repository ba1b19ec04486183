"""Ways to rewrite a tagged sentence in a style that the corpora lack, with the categories that follow."""

from collections.abc import Callable
from itertools import takewhile
from random import Random
from typing import NamedTuple

from ccgparse.english.verbs import SPEECH_VERBS, bases
from ccgparse.grammar.category import parse_category
from ccgparse.treebank.conversion.plans import LEFT, ConversionError, modifier_of


class Row(NamedTuple):
    word: str
    pos: str | None
    category: str


class Style(NamedTuple):
    rewrite: Callable[[list[Row], list[Row], Random], list[Row]]  # of a sentence and another; [] if unfit
    share: float
    root: str | None = None
    draws_on: Callable[[list[Row]], object] = bool  # which sentences it is given


_COMMAND, _TRANSITIVE, _DETERMINER = r"S[b]\NP", r"(S[dcl]\NP)/NP", "NP[nb]/N"
_COPULAS = tuple(rf"(S[dcl]\NP)/(S[{form}]\NP)" for form in ("pss", "adj", "ng"))
_REPORTING = (r"(S[dcl]\NP)/S[dcl]", r"(S[dcl]\NP)/S[em]")
_RELATIVES = (r"(NP\NP)/(S[dcl]\NP)", r"(NP\NP)/(S[dcl]/NP)")
_COMMA, _OPEN, _CLOSE = Row(",", ",", ","), Row('"', "``", "LQU"), Row('"', "''", "RQU")
# A verb of saying and its tag, then any hearer and its tag.
_REPORTS = (
    *["said VBD"] * 10,
    *(
        "says VBZ",
        "says VBZ",
        "added VBD",
        "added VBD",
        "explained VBD",
        "wrote VBD",
        "warned VBD",
        "tweeted VBD",
    ),
    *("told VBD reporters NNS", "told VBD police NNS", "told VBD Parliament NNP", "told VBD CNN NNP"),
)
_SHORT = 16
_LONGEST_COMMAND = 20
_LONGEST_SUBJECT = 6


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


def _quotation(rows: list[Row], other: list[Row], chance: Random) -> list[Row]:
    """This sentence, as said by the subject of the other, at times with the other's last adjunct."""
    speaker = _subject(other)
    if not speaker or rows[-1].word != "." or any(row.category in ("LQU", "RQU") for row in rows):
        return []
    verb, tag, *hearer = chance.choice(_REPORTS).split()
    said = [Row(verb, tag, r"(S[dcl]\S[dcl])\NP")]
    if hearer:
        said = [Row(verb, tag, r"((S[dcl]\S[dcl])\NP)/NP"), Row(hearer[0], hearer[1], "N")]
    report = [*speaker, *said]
    if not hearer and speaker[0].pos != "PRP" and chance.random() < 0.35:
        report = [Row(verb, tag, r"(S[dcl]\S[dcl])/NP"), *speaker[: len(speaker) - (speaker[-1] == _COMMA)]]
    elif chance.random() < 0.7:
        report += _last_adjunct(other) or _last_adjunct(rows)
    quote = [*rows[:-1], _COMMA]
    return [*([_OPEN, *quote, _CLOSE] if chance.random() < 0.7 else quote), *report, rows[-1]]


def _subject(rows: list[Row]) -> list[Row]:
    """The noun phrase that starts a sentence, if the main verb follows it."""
    at = next((i for i, row in enumerate(rows[:_SHORT]) if "S" in row.category), 0)
    is_main_verb = rows[at].category.lstrip("(").startswith(r"S[dcl]\NP") and rows[at].pos != "WDT"
    if (
        not at
        or not is_main_verb
        or rows[0].pos in ("EX", "WP", "WDT")
        or rows[0].word in ("It", "This", "That")
    ):
        return []
    return [_in_mid_sentence(rows[0]), *rows[1:at]]


def _last_adjunct(rows: list[Row]) -> list[Row]:
    """A final phrase of time or place, as a modifier of a whole clause."""
    at = max((i for i, row in enumerate(rows) if "S" in row.category), default=0)
    if rows[at].category != r"((S\NP)\(S\NP))/NP" or rows[at].word not in (
        "in",
        "on",
        "at",
        "during",
        "after",
    ):
        return []
    return [rows[at]._replace(category=r"(S\S)/NP"), *rows[at + 1 : -1]]


def _object_relative(rows: list[Row], other: list[Row], chance: Random) -> list[Row]:
    """From "Owls hunt mice" to "mice that owls hunt", alone or as the subject of the other sentence."""
    verb = _transitive_verb(rows)
    noun = _noun_after(rows, verb)
    if not verb or not noun or noun[-1].pos not in ("NN", "NNS") or not (subject := _subject(rows)):
        return []
    pronoun = chance.choice(
        [[Row("that", "WDT", _RELATIVES[1])]] * 3 + [[Row("which", "WDT", _RELATIVES[1])], []]
    )
    bare = subject[-1:] if subject[-1].pos == "NNS" and chance.random() < 0.6 else subject
    relative = [*noun, *pronoun, *bare, rows[verb]]
    if (replaced := _subject(other)) and len(other) <= _SHORT:
        return [_capitalised(relative[0]), *relative[1:], *other[len(replaced) :]]
    return relative


def _shared_object(rows: list[Row], other: list[Row], _: Random) -> list[Row]:
    """Right node raising: another sentence's subject and verb, "and", and this sentence."""
    verbs = [_transitive_verb(other), _transitive_verb(rows)]
    if not all(verbs) or len(rows) > _SHORT:
        return []
    return [*other[: verbs[0] + 1], Row("and", "CC", "conj"), _in_mid_sentence(rows[0]), *rows[1:]]


def _short_shared_object(rows: list[Row], other: list[Row], chance: Random) -> list[Row]:
    """The same from longer sentences, cut after the object's noun."""
    verb = _transitive_verb(rows)
    noun = _noun_after(rows, verb)
    return _shared_object([*rows[: verb + 1], *noun, rows[-1]], other, chance) if noun else []


def _noun_list(rows: list[Row], other: list[Row], chance: Random) -> list[Row]:
    """A preposition's last object becomes a list of bare nouns, which look like one compound."""
    at = max((i for i, row in enumerate(rows) if row.pos == "IN"), default=0)
    nouns = [
        [row for row in _noun_after(source, i) if row.pos in ("NN", "NNS", "JJ")][-chance.randint(1, 2) :]
        for source in (rows, other)
        for i, word in enumerate(source)
        if word.pos == "IN" or word.category == _TRANSITIVE
    ]
    nouns = [noun for noun in nouns if noun and noun[-1].category == "N"][:4]
    if len(nouns) < 3 or not at or at + len(_noun_after(rows, at)) + 2 != len(rows):
        return []
    listed = [row for noun in nouns[:-1] for row in (*noun, _COMMA)]
    conjunction = Row(chance.choice(["and", "and", "or"]), "CC", "conj")
    return [*rows[: at + 1], *listed[: len(listed) - chance.randint(0, 1)], conjunction, *nouns[-1], rows[-1]]


def _noun_after(rows: list[Row], at: int) -> list[Row]:
    return list(takewhile(lambda row: row.category in (_DETERMINER, "N/N", "N"), rows[at + 1 :]))


def _transitive_verb(rows: list[Row]) -> int:
    """The place of a transitive verb that follows a short subject, or 0."""
    at = next((i for i, row in enumerate(rows[:_LONGEST_SUBJECT]) if "S" in row.category), 0)
    return at if rows[at].category == _TRANSITIVE and "be" not in bases(rows[at].word) else 0


def _capitalised(row: Row) -> Row:
    return row if row.word == "n't" else row._replace(word=row.word[:1].upper() + row.word[1:])


def _in_mid_sentence(row: Row) -> Row:
    return row if row.pos in ("NNP", "NNPS") or row.word == "I" else row._replace(word=row.word.lower())


STYLES = {
    "split hyphens": Style(_split_hyphens, 0.3),
    "lower case": Style(_lower_case, 0.03),
    "no stop": Style(_without_stop, 0.02),
    "headline": Style(_headline, 0.4),
    "command": Style(_command, 0.5, _COMMAND),
    "noun phrase": Style(_noun_phrase, 0.4, "NP"),
    "report last": Style(_report_last, 1.0, "S[dcl]"),
    "report last again": Style(_report_last, 1.0, "S[dcl]"),
    "shared object": Style(_shared_object, 1.0, "S[dcl]"),
    "quotation": Style(_quotation, 0.3, "S[dcl]"),  # news is full of these, and the open corpora are not
    "object relative": Style(_object_relative, 1.0),
    "short shared object": Style(_short_shared_object, 0.8, "S[dcl]", _transitive_verb),
    "noun list": Style(_noun_list, 0.5),
}
