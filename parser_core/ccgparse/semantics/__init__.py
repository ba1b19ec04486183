"""What a derivation means."""

from typing import Protocol

from ccgparse.derivations.results import FilledSlot
from ccgparse.grammar.derivation import Derivation


class ParsedSentence(Protocol):
    """What is read of a sentence that has a parse or fragments."""

    @property
    def words(self) -> list[str]: ...
    @property
    def pos(self) -> list[str]: ...
    @property
    def categories(self) -> list[str]: ...
    @property
    def dependencies(self) -> list[FilledSlot]: ...
    @property
    def trees(self) -> list[Derivation]: ...
    @property
    def has_arcs(self) -> bool: ...
