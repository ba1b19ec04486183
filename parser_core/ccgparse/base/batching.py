"""Cuts a caller's sentences or documents into batches, lazily."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
_CHARACTERS_PER_SENTENCE = 128


def batched(items: Iterable[T], size: int, *, are_documents: bool = False) -> Iterator[list[T]]:
    """Of `size` items, or of documents that hold about so many sentences."""
    iterator = iter(items)
    if not are_documents:
        yield from iter(lambda: [*islice(iterator, size)], [])
        return
    batch, sentences = [], 0
    for item in iterator:
        batch.append(item)
        sentences += 1 + (len(item) // _CHARACTERS_PER_SENTENCE if isinstance(item, str) else 0)
        if sentences >= size:
            yield batch
            batch, sentences = [], 0
    if batch:
        yield batch
