"""What both clients share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any, ClassVar, Generic, TypeVar

import httpx

from ccgparse.base.errors import InputError
from ccgparse.client.batches import RequestBatch, batches_of

PARSE_PATH = "v1/parse"
MODEL_PATH = "v1/model"
TOO_LARGE = 413
_CONNECT_SECONDS = 10

Http = TypeVar("Http", httpx.Client, httpx.AsyncClient)
Results = TypeVar("Results")  # an iterator, blocking or not, of sentences or of a list for each document


class BaseClient(ABC, Generic[Http, Results]):
    _http_class: ClassVar[type]

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        key: str | None = None,
        batch_size: int = 500,
        concurrency: int = 4,
        timeout: float = 300,
        retry_seconds: float = 120,
        **httpx_options: Any,
    ) -> None:
        """A call keeps up to `concurrency` requests open, each of up to `batch_size` sentences.

        A request that finds the server busy or starting is sent again for up to `retry_seconds`.
        Other keywords, such as `verify` and `headers`, go to httpx.
        """
        for name, count in (("batch_size", batch_size), ("concurrency", concurrency)):
            if count < 1:
                raise InputError(f"{name} must be at least 1, not {count}")
        headers = httpx.Headers(httpx_options.pop("headers", None), encoding="utf-8")
        headers["Content-Type"] = "application/json"
        if key:
            if not key.strip().isprintable():  # httpx's own complaint would quote the key
                raise InputError("the key holds a control character")
            headers["Authorization"] = f"Bearer {key.strip()}".rstrip()
        self._batch_size, self._concurrency, self._retry_seconds = batch_size, concurrency, retry_seconds
        self._http: Http = self._http_class(
            base_url=_address(url),
            headers=headers,
            timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            **httpx_options,
        )

    def stream(self, text: str | None = None, **request: Any) -> Results:
        """As `parse`, but lazily: it reads only `concurrency` batches ahead of the results taken."""
        if request.get("format") not in (None, "json"):
            raise InputError("parse and stream give Sentence objects: for another format, use render")
        return self._in_order(batches_of(text, request, self._batch_size))

    @abstractmethod
    def _in_order(self, batches: Iterator[RequestBatch]) -> Results: ...


def _address(url: str) -> httpx.URL:
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL as error:
        raise InputError(f"the server's address is malformed: {error}") from None
    if address.scheme not in ("http", "https") or not address.host:
        raise InputError("the server's address must begin with http:// or https://")
    return address
