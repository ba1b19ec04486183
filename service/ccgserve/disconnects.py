"""Stops a request's work when its client has gone."""

import asyncio

from starlette.requests import ClientDisconnect
from starlette.types import Receive

# Most small requests are answered by then, and never pay for a watcher.
_GRACE_SECONDS = 0.05


async def wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


class WhileConnected:
    """Cancels its block and raises `ClientDisconnect` if the connection closes. The body must be read."""

    def __init__(self, receive: Receive) -> None:
        self._receive = receive
        self._has_gone = False

    def __enter__(self) -> None:
        owner = asyncio.current_task()
        assert owner
        self._owner = owner
        self._watcher: asyncio.Handle | asyncio.Task[None]
        self._watcher = owner.get_loop().call_later(_GRACE_SECONDS, self._start_watching)

    def __exit__(self, *error: object) -> None:
        self._watcher.cancel()
        if self._has_gone:
            self._owner.uncancel()
            raise ClientDisconnect from None

    def _start_watching(self) -> None:
        self._watcher = asyncio.create_task(self._watch())

    async def _watch(self) -> None:
        await wait_for_disconnect(self._receive)
        self._has_gone = True
        self._owner.cancel()
