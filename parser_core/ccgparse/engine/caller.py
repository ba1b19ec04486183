"""Whose turn it is, and where results go."""

from typing import Any, Protocol


class Caller:
    """Its requests are served in order, and have one share of the workers between them."""

    def __init__(self) -> None:
        self.turn = 0  # grows with the work done for it; the lowest goes next
        self.at_work = 0  # how many of its pieces the workers have now

    def may_run(self) -> bool:
        """After False, its work waits until a slice is done or `Engine.resume` is called."""
        return True


class Receiver(Protocol):
    """Where one request's packed records go."""

    def arrived(self, packed: list[Any]) -> None:
        """These have come from a worker, though they may not be the next in order."""

    async def take(self, packed: list[Any], share: float) -> None:
        """These are the next in order, and were this share of the request's work."""


class Collector(list[bytes]):
    """The `Receiver` that keeps all the records."""

    def arrived(self, packed: list[list[bytes]]) -> None:
        pass

    async def take(self, packed: list[list[bytes]], share: float) -> None:
        for records in packed:
            self.extend(records)
