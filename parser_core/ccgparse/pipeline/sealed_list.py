"""A list that the front end can pass on in parts, without making the objects that its items hold."""

import pickle
from collections.abc import Iterator, Sequence
from typing import Any


class SealedList(Sequence):
    """Each item is pickled until it is read. A slice stays sealed."""

    def __init__(self, pickles: list[bytes]) -> None:
        self._pickles = pickles

    @classmethod
    def of(cls, items: Sequence) -> "SealedList":
        return cls([*map(pickle.dumps, items)])

    def __len__(self) -> int:
        return len(self._pickles)

    def __iter__(self) -> Iterator[Any]:
        return map(pickle.loads, self._pickles)

    def __getitem__(self, index: Any) -> Any:
        found = self._pickles[index]
        return SealedList(found) if isinstance(found, list) else pickle.loads(found)
