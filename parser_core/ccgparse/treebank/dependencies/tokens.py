"""A word of a dependency tree, which can be moved to another head."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ccgparse.treebank.conversion.cleaning import PUNCTUATION
from ccgparse.treebank.penn import PennTree

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")


@dataclass(eq=False)
class Token:
    index: int
    leaf: PennTree
    relation: str
    follows: str = ""  # the word or mark before it
    head: Token | None = None
    dependents: list[Token] = field(default_factory=list)  # in the order of the text
    gaps: list[str] = field(default_factory=list)  # the relations of phrases that were moved away
    cluster: list[Token] = field(default_factory=list)  # the rest of the argument cluster that it opens
    joined: list[Token] = field(default_factory=list)  # the words before it that share its dependents
    shares_determiner: bool = False  # with its conjuncts

    @property
    def tag(self) -> str:
        return self.leaf.label

    @property
    def text(self) -> str:
        return self.leaf.word.lower()

    @property
    def base(self) -> str:
        return self.leaf.base

    @property
    def leaves(self) -> list[PennTree]:
        return [token.leaf for token in (*self.joined, self)]

    @property
    def role(self) -> str:
        """The relation that it has, or that its first conjunct has."""
        return self.head.role if self.relation == "conj" and self.head else self.relation

    @property
    def is_spoken(self) -> bool:
        return self.tag not in PUNCTUATION

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_finite(self) -> bool:
        return (self.find(*AUXILIARIES) or self).tag in ("VBD", "VBZ", "VBP", "MD")

    def conjuncts(self) -> list[Token]:
        """The later conjuncts, which the scheme hangs each on the one before."""
        found = (token for token in self.dependents if token.relation == "conj")
        return [each for token in found for each in (token, *token.conjuncts())]

    def find(self, *relations: str) -> Token | None:
        for token in self.dependents:
            if token.relation in relations:
                return token
        return None

    def ancestors(self) -> Iterator[Token]:
        token = self.head
        while token:
            yield token
            token = token.head

    def detach(self) -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head, self.relation = None, "ROOT"

    def move(self, head: Token | None, relation: str) -> None:
        self.detach()
        self.head, self.relation = head, relation
        if head:
            head.dependents = sorted([*head.dependents, self], key=lambda token: token.index)

    def take_place_of(self, other: Token) -> None:
        """Take over its head and its dependents, and leave it with neither."""
        self.move(other.head, other.relation)
        other.detach()
        for token in list(other.dependents):
            token.move(self, token.relation)

    def join(self, earlier: list[Token]) -> None:
        """These words become part of this one: they hang on it, but are not among its dependents."""
        self.joined[:0] = [word for token in earlier for word in (*token.joined, token)]
        for token in earlier:
            token.detach()
        for token in self.joined:
            token.head, token.relation, token.joined = self, "joined", []
