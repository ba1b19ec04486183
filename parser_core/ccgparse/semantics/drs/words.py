"""The units that have a meaning: single words, and the names, numbers and compounds of several."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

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

    @property
    def letter(self) -> str:
        return LETTERS.get(self.kind, "n")
