"""Cuts a call's input into the bodies of requests."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, pairwise
from typing import Any, NamedTuple

import orjson

from ccgparse.base.batching import batched
from ccgparse.base.errors import InputError

_LISTS = ("documents", "sentences", "tokens")
_ONE_EACH = "constraints must have one entry for each sentence, which may be None"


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


def batches_of(text: str | None, request: Mapping[str, Any], size: int | None) -> Iterator[RequestBatch]:
    """Checks the arguments at once, and reads the input lazily. With no `size` there is one batch."""
    options = {name: value for name, value in request.items() if value is not None}
    columns: dict[str, Any] = {name: options.pop(name) for name in _LISTS if name in options}
    if len(columns) + (text is not None) != 1:
        raise InputError("give exactly one of text, documents, sentences and tokens")
    if text is not None:
        if not isinstance(text, str):
            raise InputError(f"text must be a string, not {type(text).__name__}: for a list, use sentences=")
        return iter([RequestBatch({"text": text}, options)])
    if "constraints" in options:
        columns["constraints"] = options.pop("constraints")
    for name, items in columns.items():
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
            raise InputError(f"{name} must be a list, not one {type(items).__name__}")
    return _cut(columns, options, size)


def _cut(
    columns: Mapping[str, Iterable], options: Mapping[str, Any], size: int | None
) -> Iterator[RequestBatch]:
    (kind, items), constraints, start = next(iter(columns.items())), iter(columns.get("constraints", ())), 0
    for block in batched(items, size, are_documents=kind == "documents") if size else [list(items)]:
        inputs = {kind: block}
        if "constraints" in columns:
            inputs["constraints"] = [*islice(constraints, len(block) + (size is None))]
            if len(inputs["constraints"]) != len(block):
                raise InputError(_ONE_EACH)
        yield RequestBatch(inputs, options, start)
        start += len(block)
    if [*islice(constraints, 1)]:
        raise InputError(_ONE_EACH)


def _as_json(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return vars(value)
    raise TypeError
