"""A worker process: runs the pipeline on the pieces that the front end sends."""

import copy
import logging
import pickle
import socket
import time
from collections import defaultdict
from typing import NamedTuple, Self

from ccgparse.base.allowance import UNLIMITED, Allowance
from ccgparse.base.errors import CcgError
from ccgparse.decoders.options import Constraints
from ccgparse.engine.channel import receive, send
from ccgparse.engine.messages import Failure, Piece, Progress, Report, Setup, SliceDone, Task
from ccgparse.engine.pieces import cut_batch, rest_of, sentences_to_begin
from ccgparse.engine.tagger_link import TaggerLink
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.pipeline.limits import for_all_words, taggable
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.pipeline.tokenising import split_documents
from ccgparse.taggers import TAGGERS, load_tagger
from ccgparse.text.batch import TokenBatch, concatenate

logger = logging.getLogger(__name__)


class _Member(NamedTuple):
    place: int  # in its slice
    piece: Piece
    batch: TokenBatch
    constraints: list[Constraints | None]
    begun: int  # how many of its sentences are in the plan

    @property
    def is_cut(self) -> bool:
        return self.begun < self.batch.n_sentences

    def progress(self, records: list[bytes]) -> Progress:
        packed = [self.piece.pack(records, self.piece.first)] if records else []
        return Progress(packed, rest_of(self.piece, self.batch, self.constraints, len(records)))


class _Group(NamedTuple):
    """The pieces of a slice that ask for the same thing, and so make one batch."""

    members: list[_Member]
    output: Output
    plan: BatchPlan
    order: int | None  # its number at the tagger process, if it was sent there


class Worker:
    """Unless the tagger is heavy, it has one of its own, for quick slices, wider beams and lost orders."""

    def __init__(self, setup: Setup) -> None:
        folder = ModelFolder.open(setup.model)
        self._link = link = (
            None if setup.tagger_socket is None else TaggerLink(setup.tagger_socket, folder, setup.patience)
        )
        tagger = link if link and TAGGERS[folder.tagger].is_heavy else load_tagger(folder)
        self.pipeline = Pipeline(folder, tagger, decoder=setup.decoder, ranks=setup.ranks, steps=setup.steps)
        self._held: list[_Group] = []

    def twin(self) -> Self:
        """For the side lane's thread, which tags on the CPU alone."""
        twin = copy.copy(self)
        twin._link, twin.pipeline, twin._held = None, self.pipeline.twin(), []
        return twin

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

    def parse(self, pieces: list[Piece], seconds: float, on_device: bool) -> SliceDone:
        started = time.thread_time()
        return self._complete(self._prepare(pieces, seconds, on_device), started)

    def exchange(self, pieces: list[Piece], seconds: float) -> SliceDone:
        """Send this slice to the tagger process and hold it. Parse the one that was held, if any."""
        held, self._held = self._held, []
        try:
            self._held = self._prepare(pieces, seconds, on_device=True)
            return self._complete(held, time.thread_time())
        except Exception:  # the front end takes both slices for failed
            for group in [*held, *self._held]:
                self._collect(group)
            self._held = []
            raise

    def divide(self, piece: Piece, words: int) -> list[Piece]:
        return cut_batch(piece, *self._read(piece), words)

    def count(self, documents: Source) -> list[int]:
        return split_documents(documents)[1]

    def give_up(self, piece: Piece) -> object:
        batch, _ = self._read(piece)
        return piece.pack(self.pipeline.give_up(batch, piece.output), piece.first)

    def _read(self, piece: Piece) -> tuple[TokenBatch, list[Constraints | None]]:
        content = piece.content
        return pickle.loads(content) if isinstance(content, bytes) else self.pipeline.read(content)

    def _prepare(self, pieces: list[Piece], seconds: float, on_device: bool) -> list[_Group]:
        alike = defaultdict(list)
        for place, piece in enumerate(pieces):
            batch, constraints = self._read(piece)
            member = _Member(place, piece, batch, constraints, sentences_to_begin(piece, batch))
            alike[piece.output, bool(constraints)].append(member)
        groups = []
        for (output, _), members in alike.items():
            batch = concatenate([m.batch.slice(0, m.begun) if m.is_cut else m.batch for m in members])
            constraints = [one for member in members for one in member.constraints[: member.begun]]
            plan = self.pipeline.plan(batch, output, constraints, seconds)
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

    def _complete(self, groups: list[_Group], started: float) -> SliceDone:
        progress, last = {}, 0
        allowance = Allowance(groups[0].plan.seconds if groups else UNLIMITED)
        # All orders are collected first, so that an error below leaves none behind.
        for number, (group, scores) in enumerate([(group, self._collect(group)) for group in groups]):
            records = (
                self.pipeline.parse(group.plan, group.output, scores) if allowance.admits(number) else []
            )
            stop = 0
            with self.pipeline.tally.stage("write"):
                for member in group.members:
                    start, stop = stop, stop + member.begun
                    progress[member.place] = member.progress(records[start:stop])
                    last = member.place if start < len(records) else last
        in_order = [progress[place] for place in range(len(progress))]
        return SliceDone(in_order, time.thread_time() - started, last)
