"""The units that have a meaning: single words, and the names, numbers and compounds of several."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from ccgparse.english.commitment import Commitment
from ccgparse.grammar.category import Category


class Kind(StrEnum):
    FUNCTION = "function"
    SILENT = "silent"  # part of a unit whose meaning another word carries
    NOUN = "noun"
    ROLE = "role"  # a noun for what a person does or is to another: teacher, sister
    UNIT = "unit"
    NAME = "name"
    NUMBER = "number"
    ORDINAL = "ordinal"
    DATE = "date"
    VERB = "verb"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"


# WordNet's letters for the classes of word.
LETTERS = {Kind.VERB: "v", Kind.ADJECTIVE: "a", Kind.ADVERB: "r"}


@dataclass(slots=True, eq=False)
class Word:
    places: tuple[int, ...]  # of the tokens that it stands for; none for a rule's silent word
    text: str  # in lower case
    lemma: str
    pos: str
    category: Category
    kind: Kind = Kind.FUNCTION
    entity: str = ""
    before: str = ""  # the text of its neighbours
    after: str = ""
    classes: Sequence[str] = ()  # what WordNet takes it for
    value: str = ""  # a number in digits, or a name's title
    operator: str = ""  # a number's bound, a date's part, or a verb's tense or modality
    is_negated: bool = False  # a modal that takes the negation after it as its own
    commitment: Commitment | None = None  # of a word that puts what it modifies into a box of its own
    noun: Word | None = None  # a determiner's
    # Of a noun that heads a phrase:
    phrase: Sequence[Word] = ()
    governor: Word | None = None  # the word whose subject or object it is
    determiner: str = ""  # one that stands among its modifiers, as "all" may
    outer: tuple[Word, ...] = ()  # adverbs that stand there too, and take scope over the determiner
    # Of a word that is read for a proof:
    is_strict: bool = False
    tense: str = ""  # with any aspect: "past progressive"
    clause_truth: bool | None = None  # of the clause that a conjunction opens
    is_generic: bool = False  # a noun that stands for its whole kind
    acts_together: bool = False  # a noun of which the sentence may say what holds of no single member

    @property
    def letter(self) -> str:
        return LETTERS.get(self.kind, "n")

    @property
    def is_plural(self) -> bool:
        return self.pos in ("NNS", "NNPS")

    @property
    def is_a_measure(self) -> bool:
        return any(name in ("n23", "n28") for name in self.classes[:1])  # WordNet's quantities and times

    @property
    def description(self) -> str:
        return " ".join(word.text for word in self.phrase or [self] if not word.category.is_punctuation)
