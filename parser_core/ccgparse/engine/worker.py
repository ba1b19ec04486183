"""A worker process: runs the pipeline on the pieces that the front end sends."""

import logging
import pickle
import socket
from collections import defaultdict
from typing import NamedTuple

from ccgparse.base.errors import CcgError
from ccgparse.decoders.options import Constraints
from ccgparse.engine.channel import receive, send
from ccgparse.engine.messages import Failure, Piece, Report, Setup, Task
from ccgparse.engine.pieces import cut_batch
from ccgparse.engine.tagger_link import TaggerLink
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.pipeline.limits import for_all_words, taggable
from ccgparse.pipeline.options import Output
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.taggers import load_tagger
from ccgparse.text.batch import TokenBatch, concatenate

logger = logging.getLogger(__name__)


class _Member(NamedTuple):
    place: int  # in its slice
    piece: Piece
    batch: TokenBatch
    constraints: list[Constraints | None]


class _Group(NamedTuple):
    """The pieces of a slice that ask for the same thing, and so make one batch."""

    members: list[_Member]
    output: Output
    plan: BatchPlan
    order: int | None  # its number at the tagger process, if it was sent there


class Worker:
    """It has a CPU tagger even beside a GPU: for quick slices, for wider beams, and for lost orders."""

    def __init__(self, setup: Setup) -> None:
        folder = ModelFolder.open(setup.model)
        self.pipeline = Pipeline(folder, load_tagger(folder), decoder=setup.decoder, ranks=setup.ranks)
        self._link = None
        if setup.lobby is not None:
            self._link = TaggerLink(setup.lobby, folder.read_vocabulary(), setup.patience)
        self._held: list[_Group] = []

    def serve(self, channel: socket.socket) -> None:
        while True:
            task: Task = receive(channel)
            try:
                answer = getattr(self, task.method)(*task.arguments)
            except CcgError as error:
                answer = Failure.of(error)
            except Exception as error:
                logger.exception("a task failed")
                answer = Failure(type(error).__name__)
            news = self._link.take_news() if self._link else ([], False)
            send(channel, (answer, Report(self.pipeline.take_tally(), *news)))

    def parse(self, pieces: list[Piece], on_device: bool) -> list[object]:
        """Each piece's packed records."""
        return self._complete(self._prepare(pieces, on_device))

    def exchange(self, pieces: list[Piece]) -> list[object]:
        """Send these to the tagger process and hold them. Parse those that were held, if there are any."""
        held, self._held = self._held, []
        try:
            self._held = self._prepare(pieces, on_device=True)
            return self._complete(held)
        except Exception:  # the front end takes both slices for failed
            for group in [*held, *self._held]:
                self._collect(group)
            self._held = []
            raise

    def divide(self, piece: Piece, words: int) -> list[Piece]:
        return cut_batch(piece, *self._read(piece), words)

    def give_up(self, piece: Piece) -> object:
        batch, _ = self._read(piece)
        return piece.pack(self.pipeline.give_up(batch, piece.output), piece.first)

    def _read(self, piece: Piece) -> tuple[TokenBatch, list[Constraints | None]]:
        content = piece.content
        return pickle.loads(content) if isinstance(content, bytes) else self.pipeline.read(content)

    def _prepare(self, pieces: list[Piece], on_device: bool) -> list[_Group]:
        alike = defaultdict(list)
        for place, piece in enumerate(pieces):
            member = _Member(place, piece, *self._read(piece))
            alike[piece.output, bool(member.constraints)].append(member)
        groups = []
        for (output, _), members in alike.items():
            batch = concatenate([member.batch for member in members])
            plan = self.pipeline.plan(batch, output, [c for member in members for c in member.constraints])
            groups.append(_Group(members, output, plan, None))
        return [group._replace(order=self._order(group.plan)) for group in groups] if on_device else groups

    def _order(self, plan: BatchPlan) -> int:
        assert self._link
        with self.pipeline.tally.stage("tag"):
            return self._link.order(taggable(plan.batch), plan.beam, plan.labels)

    def _collect(self, group: _Group) -> Scores | None:
        if self._link is None or group.order is None or not (scores := self._link.collect(group.order)):
            return None
        return for_all_words(group.plan.batch, scores)

    def _complete(self, groups: list[_Group]) -> list[object]:
        packed = {}
        # All orders are collected first, so that an error below leaves none behind.
        for group, scores in [(group, self._collect(group)) for group in groups]:
            records, stop = self.pipeline.parse(group.plan, group.output, scores), 0
            with self.pipeline.tally.stage("write"):
                for place, piece, batch, _ in group.members:
                    start, stop = stop, stop + batch.n_sentences
                    packed[place] = piece.pack(records[start:stop], piece.first)
        return [packed[place] for place in range(len(packed))]
