"""What the Python API and the client return, and the one description of each field."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import pairwise
from operator import add, methodcaller
from typing import Any, Literal, NamedTuple

import orjson

from ccgparse.base.errors import InputError
from ccgparse.base.gc_pause import gc_paused
from ccgparse.derivations.analysis import LEMMAS, MEANINGS, PREDICATES, RELATIONS, UD
from ccgparse.derivations.results import MAX_WORD_BYTES, MAX_WORDS
from ccgparse.model.scores import ENTITIES, POS
from ccgparse.results.fields import Field, field
from ccgparse.results.meaning import Drs, Predicate, Relation
from ccgparse.results.tree import Tree, tree_from_json
from ccgparse.results.ud import UdWord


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

    # The keys of `json`, in the order in which they are written.
    status: Literal["parsed", "fragments", "empty", "too_long", "error"] = field(
        f"`too_long` is over {MAX_WORDS} words, or a word of over {MAX_WORD_BYTES} bytes.", is_usual=True
    )
    reason: str | None = field("Why there is no full parse.", is_usual=True)
    words: list[str] = field("Exactly as they were written.", is_usual=True)
    offsets: list[tuple[int, int]] | None = field(
        "Each word's start and end in code points, unless tokens were given.", is_usual=True
    )
    pos: list[str] = field("Penn Treebank tags.", requires=(POS,))
    lemmas: list[str] = field("As in Universal Dependencies.", requires=(POS, LEMMAS))
    entities: list[Entity] = field("Names, dates and amounts.", requires=(ENTITIES,))
    categories: list[str] = field("One for each word.", is_usual=True)
    root: str | None = field("The category of a full parse.", is_usual=True)
    score: float | None = field(
        "The log probability of the supertags and arcs, less the penalties.", is_usual=True
    )
    dependencies: list[Dependency] = field("The slots that are filled. Words count from 0.", is_usual=True)
    tree: Tree | None = field("The derivation, or a tree of the fragments.", read=methodcaller("_read_tree"))
    text: str = field(
        "The sentence as it was written, with a space for each character between its words.",
        read=methodcaller("_read_text"),
    )
    multitags: list[list[Tag]] = field("Each word's likely categories, best first.")
    ud: list[UdWord] = field("Universal Dependencies, with one entry for each word.", requires=(UD,))
    relations: list[Relation] = field("Grammatical relations.", requires=(POS,), reads=(RELATIONS,))
    predicates: list[Predicate] = field(
        "Who did what to whom, and who says so.", requires=(POS,), reads=(PREDICATES,)
    )
    drs: Drs = field("The meaning in logical form.", requires=(POS,), reads=(LEMMAS, ENTITIES, MEANINGS))

    def __init__(self, record: bytes) -> None:
        self._record = record

    @cached_property
    def alternatives(self) -> list["Sentence"]:
        """The next best parses, in order, if `nbest` asked for them."""
        return [Sentence(json.dumps(other).encode()) for other in self._json.get("alternatives", ())]

    def to_dict(self) -> dict[str, Any]:
        """The object that the server and the command give for this sentence."""
        return orjson.loads(self._record)

    def _repr_svg_(self) -> str | None:
        """A notebook shows this, or the text of `repr` if it is None."""
        tree = getattr(self, "tree", None)
        return None if tree is None else tree.to_svg()

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        """Without the objects that have been read, which can be made again."""
        return type(self), (self._record,)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sentence) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(tuple(self._json.get("words", ())))

    def __repr__(self) -> str:
        shown = (f"{key}={self._json[key]!r}" for key in ("status", "words") if key in self._json)
        return f"Sentence({', '.join(shown)})"

    def _read_text(self) -> str:
        """The words and their offsets give it too."""
        if "text" in self._json or not self._json.keys() >= {"words", "offsets"}:
            return self._json_of("text")
        return spaced(self.words, self.offsets)

    def _read_tree(self) -> Tree | None:
        with gc_paused():  # or the collector would walk JSON that is about to be dropped
            return tree_from_json(self._json_of("tree"), self._json.get("offsets"))

    @cached_property
    def _json(self) -> dict[str, Any]:
        return self.to_dict()

    def _json_of(self, name: str) -> Any:
        if name not in self._json:
            raise AttributeError(f"{name} was not asked for: name it in `fields`")
        return self._json[name]


FIELDS = {name: value for name, value in vars(Sentence).items() if isinstance(value, Field)}
DEFAULT_FIELDS = tuple(name for name in FIELDS if FIELDS[name].is_usual)


def spaced(words: Sequence[str], offsets: Sequence[Sequence[int]] | None) -> str:
    """The words as far apart as they were written. Given tokens have no offsets, and are a space apart."""
    if not offsets or offsets[0][0] < 0:
        return " ".join(words)
    gaps = (" " * (after[0] - before[1]) for before, after in pairwise(offsets))
    return words[0] + "".join(map(add, gaps, words[1:]))


def chosen_fields(names: Collection[str]) -> list[str]:
    """Checked, and in the order in which they are written."""
    if isinstance(names, str):
        raise InputError("fields must be a list of names, not one string")
    if not names:
        raise InputError(f"fields is empty: choose from {', '.join(FIELDS)}")
    for name in names:
        if not isinstance(name, str) or name not in FIELDS:
            raise InputError(f"unknown field {name!r}: choose from {', '.join(FIELDS)}")
    return [name for name in FIELDS if name in names]


class UsualSentence(Sentence):
    """What a parser gives when no fields are named: the usual ones and then `tree`, which `to_dict` omits.

    The tree is most of the record, so it is cut off unread. No JSON string can hold the marks that
    are sought, since a string's own quotes are escaped.
    """

    FIELDS = (*DEFAULT_FIELDS, "tree")

    @cached_property
    def alternatives(self) -> list[Sentence]:
        others = self._record.partition(b',"alternatives":[')[2].removesuffix(b"]}\n")
        return [*map(UsualSentence, others.replace(b',{"status":', b'\n{"status":').splitlines())]

    def to_dict(self) -> dict[str, Any]:
        usual = orjson.loads(self._record[: self._record.index(b',"tree":')] + b"}")
        if self._record.endswith(b"]}\n"):  # a tree is no list, so this one holds the alternatives
            usual["alternatives"] = [other.to_dict() for other in self.alternatives]
        return usual

    def _json_of(self, name: str) -> Any:
        if name != "tree":
            return super()._json_of(name)
        tree, has_others, _ = self._record.partition(b',"tree":')[2].partition(b',"alternatives":[')
        return orjson.loads(tree if has_others else tree[: tree.rindex(b"}")])
