"""A worker's connection to the tagger process."""

import selectors
import socket
from collections.abc import Collection
from itertools import count

from ccgparse.engine import tagger_socket
from ccgparse.engine.channel import receive, send
from ccgparse.engine.messages import DeviceUse
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores
from ccgparse.taggers import load_featuriser
from ccgparse.taggers.runs import Runs
from ccgparse.text.batch import TokenBatch


class TaggerLink:
    """Orders scores now and collects them later. Orders are lost if the tagger process dies or hangs."""

    def __init__(self, descriptor: int, folder: ModelFolder, patience: float) -> None:
        self._socket = socket.socket(fileno=descriptor)
        self._folder, self._vocabulary = folder, load_featuriser(folder)
        self._patience = patience
        self._connection: socket.socket | None = None
        self._replies = selectors.DefaultSelector()
        self._numbers = count()
        self._ordered: dict[int, Runs] = {}
        self._delivered: dict[int, Scores] = {}
        self._uses: list[DeviceUse] = []
        self._has_hung = False

    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        if (scores := self.collect(self.order(batch, beam, labels))) is None:
            raise RuntimeError("the tagger process died or hung")
        return scores

    def order(self, batch: TokenBatch, beam: float, labels: Collection[str]) -> int:
        """Returns the order's number."""
        number = next(self._numbers)
        self._ordered[number] = runs = Runs.of(batch, self._folder, self._vocabulary, beam, labels)
        try:
            if self._connection is None:
                self._connection = tagger_socket.connect(self._socket)
                self._connection.settimeout(self._patience)
                self._replies.register(self._connection, selectors.EVENT_READ)
            send(self._connection, (number, runs.runs))
        except OSError as error:
            self._disconnect(error)
        return number

    def collect(self, number: int) -> Scores | None:
        """The order's scores, or None if it was lost."""
        try:
            while self._connection and number in self._ordered:
                if not self._replies.select(0):
                    send(self._connection, number)  # says that this worker now has nothing else to do
                done, scores, use = receive(self._connection)
                self._delivered[done] = self._ordered.pop(done).in_word_order(scores)
                self._uses.append(use)
        except (OSError, EOFError) as error:
            self._disconnect(error)
        return self._delivered.pop(number, None)

    def take_news(self) -> tuple[list[DeviceUse], bool]:
        """What the tagger process has done since the last call, and whether it has hung."""
        news = self._uses, self._has_hung
        self._uses, self._has_hung = [], False
        return news

    def _disconnect(self, error: Exception) -> None:
        self._has_hung |= isinstance(error, TimeoutError)
        self._ordered.clear()
        if self._connection:
            self._replies.unregister(self._connection)
            self._connection.close()
            self._connection = None
