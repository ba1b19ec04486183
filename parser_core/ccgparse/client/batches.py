"""Cuts a call's input into the bodies of requests."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, pairwise, zip_longest
from typing import Any, NamedTuple

import orjson

from ccgparse.base.errors import InputError

_MISSING = object()


class RequestBatch(NamedTuple):
    """`inputs` holds `text`, or lists that run side by side from item `start` of the caller's input."""

    inputs: Mapping[str, Any]
    options: Mapping[str, Any]
    start: int = 0

    @property
    def size(self) -> int:
        return 1 if "text" in self.inputs else len(next(iter(self.inputs.values())))

    def halves(self) -> Iterator["RequestBatch"]:
        for start, stop in pairwise((0, self.size // 2, self.size)):
            inputs = {name: items[start:stop] for name, items in self.inputs.items()}
            yield RequestBatch(inputs, self.options, self.start + start)

    def body(self) -> bytes:
        flags = orjson.OPT_NON_STR_KEYS | orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_PASSTHROUGH_DATACLASS
        try:
            return orjson.dumps({**self.inputs, **self.options}, _as_json, flags)
        except orjson.JSONEncodeError as error:
            raise InputError(f"the request cannot be written as JSON: {error}") from None


def batches_of(
    text: str | None,
    sentences: Iterable[str] | None,
    tokens: Iterable[Sequence[str]] | None,
    options: Mapping[str, Any],
    size: int | None,
) -> Iterator[RequestBatch]:
    """Checks the arguments at once, and reads the input lazily. With no `size` there is one batch."""
    if sum(given is not None for given in (text, sentences, tokens)) != 1:
        raise InputError("give exactly one of text, sentences and tokens")
    options = {name: value for name, value in options.items() if value is not None}
    if text is not None:
        if not isinstance(text, str):
            raise InputError(f"text must be a string, not {type(text).__name__}: for a list, use sentences=")
        return iter([RequestBatch({"text": text}, options)])
    columns: dict[str, Any] = {"tokens": tokens} if sentences is None else {"sentences": sentences}
    if "constraints" in options:
        columns["constraints"] = options.pop("constraints")
    for name, items in columns.items():
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
            raise InputError(f"{name} must be a list, not one {type(items).__name__}")
    return _cut(columns, options, size)


def _cut(
    columns: Mapping[str, Iterable], options: Mapping[str, Any], size: int | None
) -> Iterator[RequestBatch]:
    rows = zip_longest(*columns.values(), fillvalue=_MISSING)
    start = 0
    while (block := list(islice(rows, size))) or size is None:
        if block and any(value is _MISSING for value in block[-1]):
            raise InputError("constraints must have one entry for each sentence, which may be None")
        yield RequestBatch(
            {name: [row[i] for row in block] for i, name in enumerate(columns)}, options, start
        )
        if size is None:
            return
        start += len(block)


def _as_json(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return vars(value)
    raise TypeError
