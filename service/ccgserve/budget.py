"""The bytes that the whole server holds for clients: replies not yet sent, and input that was read ahead."""

from collections.abc import Callable

from ccgserve.errors import Refusal

# A larger reply leaves in parts however much room there is.
_LARGEST_WHOLE_REPLY = 16 << 20


class ReplyBudget:
    """Half is for replies to gather in, a quarter for work under way, and a quarter for small requests."""

    def __init__(self, limit: int, resume: Callable[[], None]) -> None:
        self._resume = resume
        self.limit = limit
        self.held = 0
        self.senders = 0  # replies that are waiting for their clients
        self.has_paused_work = False

    @property
    def share(self) -> int:
        """What one reply may gather. It shrinks as others take theirs, so together they stay under half."""
        return min((self.limit // 2 - self.held) // 4, _LARGEST_WHOLE_REPLY)

    @property
    def most_stream_input(self) -> int:
        return self.limit // 4

    def has_room_for_input(self) -> bool:
        """It shares the replies' half, so it never pauses the work of others."""
        return self.held < self.limit // 2

    def has_room(self, *, is_small: bool) -> bool:
        return self.held < (self.limit if is_small else self.limit * 3 // 4)

    def check_room(self, *, is_small: bool) -> None:
        if not self.has_room(is_small=is_small):
            message = f"clients that have not read hold {self.held:,} bytes, and the limit is {self.limit:,}"
            raise Refusal(429, "overloaded", message)

    def hold(self, size: int) -> None:
        """A negative size releases."""
        self.held += size
        if size < 0:
            self.resume_work()

    def resume_work(self) -> None:
        if self.has_paused_work:
            self.has_paused_work = False
            self._resume()
