"""The right label for each choice, as the Parallel Meaning Bank's two kinds of file give it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Protocol

from ccgparse.base.files import read_lines
from ccgparse.semantics.drs.clause_form import ROLES
from ccgparse.semantics.drs.discourse import Link, Referent
from ccgparse.semantics.drs.labelling import INVERSE
from ccgparse.semantics.drs.words import Kind, Word
from ccgparse.treebank.meaning_bank import Span, Structure

_NAME_TAGS = ("PER", "GPE", "GEO", "ORG", "ART", "HAP", "NTH", "CTC")
_FORMS = {"ROL": Kind.ROLE, "UOM": Kind.UNIT, "CON": Kind.NOUN} | dict.fromkeys(_NAME_TAGS, Kind.NAME)
_NOT_LINKS = ("Name", "Role", "Unit", "Quantity")

Offsets = Sequence[Sequence[int]]


class Concept(NamedTuple):
    lemma: str
    sense: str  # such as n.01
    form: Kind | None
    span: Span


class Answers(Protocol):
    @property
    def text(self) -> str: ...

    def concept(self, span: Span) -> Concept | None:
        """That of the unit which holds these characters."""

    def role(self, link: Link, offsets: Offsets) -> str | None: ...


def span_of(word: Word, offsets: Offsets) -> Span:
    """Of one of its tokens: a verb's first, and otherwise the last."""
    start, end = offsets[word.places[0 if word.letter != "n" else -1]]
    return start, end


def _overlaps(first: Span, second: Span) -> bool:
    return first[0] < second[1] and second[0] < first[1]


class ClauseAnswers:
    """From a gold structure whose clauses are aligned with the text."""

    def __init__(self, structure: Structure) -> None:
        self.text, self._clauses = structure.text, structure.clauses
        self._aligned = [
            (c, span) for c, spans in zip(structure.clauses, structure.spans, strict=True) for span in spans
        ]
        self._persons = {c.arguments[1]: c.arguments[0] for c in structure.clauses if c.operator == "Role"}

    def concept(self, span: Span) -> Concept | None:
        found = self._find(span)
        return found and found[0]

    def role(self, link: Link, offsets: Offsets) -> str | None:
        head, dependent = (self._name(end, offsets) for end in (link.head, link.dependent))
        for clause in self._clauses:
            if clause.operator in ROLES and clause.operator not in _NOT_LINKS:
                ends = tuple(self._persons.get(name, name) for name in clause.arguments)
                if ends in ((head, dependent), (dependent, head)):
                    return INVERSE * (ends[0] != head) + clause.operator
        return None

    def _find(self, span: Span) -> tuple[Concept, str] | None:
        """With its referent. A tense's time and a role's person give way to the word's own concept."""
        own = [(clause, place) for clause, place in self._aligned if _overlaps(span, place)]
        concepts = sorted(
            (pair for pair in own if pair[0].is_concept), key=lambda p: p[0].operator in ("time", "person")
        )
        if not concepts:
            return None
        (_, lemma, (sense, referent), _), place = concepts[0]
        operators = {clause.operator for clause, _ in own}
        marks = {"Name": Kind.NAME, "Unit": Kind.UNIT, "Role": Kind.ROLE}
        form = next((form for operator, form in marks.items() if operator in operators), Kind.NOUN)
        return Concept(lemma, sense.strip('"'), form if sense[1] == "n" else None, place), self._persons.get(
            referent, referent
        )

    def _name(self, referent: Referent, offsets: Offsets) -> str | None:
        if referent.box is None:
            return f'"{referent.sort}"'
        if not (referent.word and referent.word.places):
            return None
        span = span_of(referent.word, offsets)
        if referent.sort == "p":
            return next(
                (c.arguments[0] for c, own in self._aligned if c.operator == "PRP" and _overlaps(span, own)),
                None,
            )
        found = self._find(span)
        return found and found[1]


class _Row(NamedTuple):
    span: Span
    tag: str
    category: str
    sense: str
    roles: list[str]  # outermost first


class LayerAnswers:
    """From a table that gives each word's sense and roles."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.text, self._rows, end = lines[0].removeprefix("#").strip(), [], 0
        for token, _, tag, category, sense, roles in (line.rstrip("\n").split("\t") for line in lines[1:]):
            if (start := self.text.find(token.partition("~")[0], end)) >= 0:
                end = start + len(token)
                self._rows.append(_Row((start, end), tag, category, sense, roles.strip("[]").split(",")))

    def concept(self, span: Span) -> Concept | None:
        row = self._row(span)
        if not row or row.sense.count(".") < 2:
            return None
        lemma, letter, number = row.sense.rsplit(".", 2)
        return Concept(lemma, f"{letter}.{number}", _FORMS.get(row.tag), row.span)

    def role(self, link: Link, offsets: Offsets) -> str | None:
        word = link.marker or link.word
        row = self._row(span_of(word, offsets)) if word.places else None
        if not row or not ROLES.issuperset(row.roles) or set(row.roles) & {*_NOT_LINKS, "Attribute", "Time"}:
            return None
        if link.marker or link.kind == "owner":
            return row.roles[0] if len(row.roles) == 1 else None
        if word.kind is not Kind.VERB or link.kind not in ("subject", "object"):
            return None
        is_passive = word.category.target.feature == "pss"
        if is_passive != ("pss" in row.category) or (
            link.kind == "object" and not is_passive and len(row.roles) < 2
        ):
            return None
        return row.roles[-1 if link.kind == "subject" or is_passive else 0]

    def _row(self, span: Span) -> _Row | None:
        return next((row for row in self._rows if _overlaps(span, row.span)), None)


def read_layers(path: Path) -> Iterator[LayerAnswers]:
    blocks = groupby(read_lines(path), lambda line: bool(line.strip()))
    return (LayerAnswers(list(lines)) for filled, lines in blocks if filled)
