"""A word of a dependency tree, which can be moved to another head."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ccgparse.treebank.penn import PennTree

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
AUXILIARIES = ("aux", "auxpass")


@dataclass(eq=False)
class Token:
    index: int
    leaf: PennTree
    relation: str
    head: Token | None = None
    dependents: list[Token] = field(default_factory=list)  # in the order of the text
    gaps: list[str] = field(default_factory=list)  # the relations of phrases that were moved away
    cluster: list[Token] = field(default_factory=list)  # the rest of the argument cluster that it opens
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

    def move(self, head: Token, relation: str) -> None:
        if self.head:
            self.head.dependents.remove(self)
        self.head, self.relation = head, relation
        head.dependents = sorted([*head.dependents, self], key=lambda token: token.index)
