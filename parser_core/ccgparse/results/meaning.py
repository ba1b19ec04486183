"""What a sentence means, as users get it."""

from dataclasses import dataclass
from html import escape
from typing import Any, Literal, NamedTuple, Self

from ccgparse.semantics.drs.clause_form import Clause
from ccgparse.semantics.drs.drawing import draw


class Argument(NamedTuple):
    """A phrase of the words from `start` up to `end`. A prepositional one is the preposition's object."""

    role: Literal["subject", "object", "indirect_object", "prepositional", "clausal"]
    head: int
    start: int
    end: int
    offsets: tuple[int, int] | None
    preposition: str | None = None


class Modifier(NamedTuple):
    """A phrase that says when, where, how, why or how much. Its other attributes are an argument's."""

    kind: Literal["time", "place", "manner", "cause", "purpose", "amount", "other"]
    head: int
    start: int
    end: int
    offsets: tuple[int, int] | None
    preposition: str | None = None


class Predicate(NamedTuple):
    """A verb with its phrases. Its lemma includes any particle. `source` says who claims a reported one."""

    verb: int
    lemma: str
    negated: bool
    modal: str | None
    arguments: list[Argument]
    stance: Literal["asserted", "possible", "conditional", "questioned", "commanded", "reported"]
    source: Argument | None
    modifiers: list[Modifier]
    offsets: tuple[int, int] | None


class Relation(NamedTuple):
    """A grammatical relation between two words. `marker` is a word that introduces the dependent."""

    type: str
    head: int
    dependent: int
    subtype: str | None
    marker: int | None


@dataclass(frozen=True)
class Drs:
    """A discourse representation structure. In Python, `str` draws its boxes."""

    clauses: tuple[Clause, ...]
    reason: str | None = None  # why it is partial

    @staticmethod
    def json_keys() -> dict[str, Any]:
        return {"partial": bool, "reason": str | None, "clauses": list[Clause]}

    @classmethod
    def from_json(cls, given: dict[str, Any]) -> Self:
        clauses = (
            Clause(c["box"], c["operator"], (*c["arguments"],), (*c["words"],)) for c in given["clauses"]
        )
        return cls(tuple(clauses), given["reason"])

    @property
    def partial(self) -> bool:
        return self.reason is not None

    def __str__(self) -> str:
        return (f"Partial: {self.reason}.\n" if self.reason else "") + draw(self.clauses)

    def _repr_html_(self) -> str:
        return f'<pre style="line-height: 1.15">{escape(str(self))}</pre>'
