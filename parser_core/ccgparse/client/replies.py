"""What a reply means: results, a wait before another try, or an error."""

import json
import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx
import orjson

from ccgparse.base.errors import CcgError
from ccgparse.results.sentence import Sentence

_BUSY = (429, 503)
_USUAL_WAIT_SECONDS = 1.0
_SHORTEST_WAIT_SECONDS = 0.05
# Waits are lengthened by up to this share, so that requests refused together do not return together.
_JITTER = 0.25
_ITEM = re.compile(r"^(documents|sentences|tokens|constraints)\[(\d+)\]")


class ServerError(CcgError):
    """The server refused a request, or did not answer: then `status` is None.

    `code` and `field` are those of the server's error reply, if it sent one.
    """

    def __init__(
        self, message: str, status: int | None = None, code: str | None = None, field: str | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.field = status, code, field


@contextmanager
def reaching(url: httpx.URL) -> Iterator[None]:
    try:
        yield
    except httpx.RequestError as error:
        address = url.copy_with(userinfo=b"")
        raise ServerError(f"no answer from {address}: {str(error) or type(error).__name__}") from error


def seconds_to_wait(reply: httpx.Response, deadline: float) -> float | None:
    """None if the reply is final, or if the next try would come after `deadline` on the monotonic clock."""
    if reply.status_code not in _BUSY:
        return None
    asked = max(_retry_after(reply.headers.get("retry-after", "")), _SHORTEST_WAIT_SECONDS)
    left = deadline - time.monotonic()
    return None if asked > left else min(asked * (1 + _JITTER * random.random()), left)


def _retry_after(header: str) -> float:
    if header.isdecimal():
        return float(header)
    with suppress(ValueError):
        return parsedate_to_datetime(header).timestamp() - time.time()
    return _USUAL_WAIT_SECONDS


def check(reply: httpx.Response, start: int = 0) -> httpx.Response:
    """Raises the server's error. `start` turns an index in the batch into one in the caller's input."""
    if reply.is_success:
        return reply

    def renumbered(text: str) -> str:
        return _ITEM.sub(lambda item: f"{item[1]}[{start + int(item[2])}]", text)

    try:
        error = orjson.loads(reply.content)["error"]
        message, code, field = renumbered(error["message"]), error["code"], error["field"]
    except (ValueError, LookupError, TypeError):  # a proxy's errors are not ours
        message, code, field = f"the server answered {reply.status_code} {reply.reason_phrase}", None, None
    raise ServerError(message, reply.status_code, code, field and renumbered(field))


def _record(fields: object) -> bytes:
    try:
        return orjson.dumps(fields)
    except orjson.JSONEncodeError:  # it writes 255 levels at most, and a long sentence's tree can have more
        return json.dumps(fields).encode()


def results_in(reply: httpx.Response, by_document: bool) -> list[Any]:
    with _expecting_parses(reply):
        whole = orjson.loads(reply.content)
        return [*map(_sentences, whole["documents"])] if by_document else _sentences(whole)


def rendering_in(reply: httpx.Response, by_document: bool) -> str | list[str]:
    if not by_document:
        return reply.text
    with _expecting_parses(reply):
        documents = orjson.loads(reply.content)["documents"]
        return [one["output"] if "output" in one else _record(one).decode() for one in documents]


def _sentences(document: Any) -> list[Sentence]:
    return [Sentence(_record(fields)) for fields in document["sentences"]]


@contextmanager
def _expecting_parses(reply: httpx.Response) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError):
        message = "the reply holds no parses: is this the address of a ccgserve server?"
        raise ServerError(message, reply.status_code) from None
