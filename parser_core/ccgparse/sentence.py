"""What the Python API returns."""

from functools import cached_property
from typing import Any, Literal, NamedTuple

import orjson


class Dependency(NamedTuple):
    """The word at `argument` fills slot `slot` of `category`, the category of the word at `head`."""

    head: int
    category: str
    slot: int
    argument: int
    long_range: bool


class Sentence:
    """One sentence's result. It is held as JSON, and becomes Python objects when it is first read."""

    def __init__(self, record: bytes) -> None:
        self._record = record

    @property
    def status(self) -> Literal["parsed", "fragments", "empty", "too_long", "error"]:
        return self._field("status")

    @property
    def reason(self) -> str | None:
        """Why there is no full parse."""
        return self._field("reason")

    @property
    def words(self) -> list[str]:
        return self._field("words")

    @cached_property
    def offsets(self) -> list[tuple[int, int]] | None:
        """Each word's start and end in the string that was given; None for given tokens."""
        offsets = self._field("offsets")
        return None if offsets is None else [(start, end) for start, end in offsets]

    @property
    def categories(self) -> list[str]:
        return self._field("categories")

    @property
    def root(self) -> str | None:
        return self._field("root")

    @property
    def score(self) -> float | None:
        return self._field("score")

    @cached_property
    def dependencies(self) -> list[Dependency]:
        return [Dependency(**dependency) for dependency in self._field("dependencies")]

    @property
    def pos(self) -> list[str]:
        return self._field("pos")

    @property
    def lemmas(self) -> list[str]:
        return self._field("lemmas")

    def to_dict(self) -> dict[str, Any]:
        """The object that the server and the command give for this sentence."""
        return orjson.loads(self._record)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self._record == other._record

    def __hash__(self) -> int:
        return hash(self._record)

    def __repr__(self) -> str:
        shown = (f"{key}={self._fields[key]!r}" for key in ("status", "words") if key in self._fields)
        return f"Sentence({', '.join(shown)})"

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def _field(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"{name} was not asked for: name it in `fields`")
        return self._fields[name]
