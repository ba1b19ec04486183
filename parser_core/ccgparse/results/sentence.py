"""What the Python API and the client return."""

import json
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, Literal, NamedTuple

import orjson

from ccgparse.results.meaning import Argument, Drs, Predicate, Relation
from ccgparse.results.packed import each_packed, unpack_tree
from ccgparse.results.tree import Tree, tree_from_json


class Dependency(NamedTuple):
    """The word at `argument` fills slot `slot` of `category`, the category of the word at `head`."""

    head: int
    category: str
    slot: int
    argument: int
    long_range: bool


class Entity(NamedTuple):
    """A name, date or amount, which covers the words from `start` up to `end`."""

    label: str
    start: int
    end: int


class Tag(NamedTuple):
    """A category that a word may have."""

    category: str
    probability: float


class Sentence:
    """One sentence's result. It is held as JSON, and becomes Python objects when it is first read."""

    def __init__(self, record: bytes, category_names: Sequence[str] = ()) -> None:
        self._record = record  # a line of JSON, which packed trees may follow
        self._category_names = category_names  # those that a packed tree refers to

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

    @cached_property
    def entities(self) -> list[Entity]:
        return [Entity(**entity) for entity in self._field("entities")]

    @cached_property
    def multitags(self) -> list[list[Tag]]:
        """Each word's likely categories, best first."""
        return [[Tag(**tag) for tag in word] for word in self._field("multitags")]

    @cached_property
    def tree(self) -> Tree | None:
        """The derivation, or a tree that holds the fragments; None for any other failure."""
        offsets = self._fields.get("offsets")
        if packed := self._packed_trees():
            is_full = self.status == "parsed"
            return unpack_tree(packed[0], self._category_names, self.words, offsets, is_full=is_full)
        root = self._field("tree")
        return None if root is None else tree_from_json(root, offsets)

    @cached_property
    def relations(self) -> list[Relation]:
        return [Relation(**relation) for relation in self._field("relations")]

    @cached_property
    def predicates(self) -> list[Predicate]:
        def argument(fields: dict[str, Any]) -> Argument:
            return Argument(**fields)._replace(offsets=fields["offsets"] and tuple(fields["offsets"]))

        found = self._field("predicates")
        return [Predicate(**one | {"arguments": [*map(argument, one["arguments"])]}) for one in found]

    @cached_property
    def drs(self) -> Drs:
        return Drs.from_json(self._field("drs"))

    @cached_property
    def alternatives(self) -> list["Sentence"]:
        """The next best parses, in order, if `nbest` asked for them."""
        others = zip_longest(self._fields.get("alternatives", ()), self._packed_trees()[1:], fillvalue=b"")
        return [
            Sentence(b"%b\n%b" % (json.dumps(other).encode(), packed), self._category_names)
            for other, packed in others
        ]

    def to_dict(self) -> dict[str, Any]:
        """The object that the server and the command give for this sentence."""
        return orjson.loads(self._record.partition(b"\n")[0])

    def _repr_svg_(self) -> str | None:
        """A notebook shows this, or the text of `repr` if it is None."""
        tree = getattr(self, "tree", None)
        return None if tree is None else tree.to_svg()

    def __reduce__(self) -> tuple[type, tuple[bytes, Sequence[str]]]:
        """Without the objects that have been read, which can be made again."""
        return type(self), (self._record, self._category_names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(tuple(self._fields.get("words", ())))

    def __repr__(self) -> str:
        shown = (f"{key}={self._fields[key]!r}" for key in ("status", "words") if key in self._fields)
        return f"Sentence({', '.join(shown)})"

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return self.to_dict()

    def _packed_trees(self) -> list[bytes]:
        return list(each_packed(self._record.partition(b"\n")[2]))

    def _field(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"{name} was not asked for: name it in `fields`")
        return self._fields[name]
