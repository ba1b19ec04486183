"""The batch code: tokenise, tag, search, write. It runs in workers, or in the caller's own process."""

import pickle
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import Protocol

import numpy as np

from ccgparse.engine import beams, pieces
from ccgparse.engine.compiling import announcing_compilation
from ccgparse.engine.hardware import check_torch_device
from ccgparse.engine.messages import Divided, Output, Piece, Setup, Source, Tally, TooManySentencesError
from ccgparse.engine.oversize import search_within_limits
from ccgparse.formats import COMPILED_FORMATS, Writer, make_writer
from ccgparse.grammar.tables import load_tables
from ccgparse.search.results import NONE, ParseBatch, Status
from ccgparse.search.searcher import MAX_WORDS, WIDE_BEAM, Searcher
from ccgparse.tagger.beam import DEFAULT_BEAM, Beam
from ccgparse.tagger.cpu import CpuTagger
from ccgparse.tagger.folder import ModelFolder
from ccgparse.text.batch import TokenBatch, concatenate, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

_IN_PROCESS_SENTENCES = 512
_CACHED_WRITERS = 32
_STATUS_NAMES = [status.name.lower() for status in Status]
# A full parse and a likely fallback, so that no kernel is first needed during a request.
_WARM_UP = Source("text", ["Owls hunt the mice that we saw. Of the , and the the of"])


class Tagger(Protocol):
    def tag(self, batch: TokenBatch, beam: float, with_pos: bool = False) -> Beam: ...


def tokenise(source: Source) -> TokenBatch:
    match source.kind:
        case "text":
            batch = split_text(source.items[0])
            if (most := source.max_sentences) and batch.n_sentences > most:
                message = f"text has {batch.n_sentences:,} sentences, and the limit is {most:,}"
                raise TooManySentencesError(message)
            batch.offsets[:] += source.offset
            return batch
        case "sentences":
            return tokenise_sentences(source.items)
        case "spaced":
            return from_tokens([line.split() for line in source.items])
        case "tokens":
            return from_tokens(source.items)


def load_tagger(folder: ModelFolder, device: str | None) -> Tagger:
    if device is None:
        return CpuTagger(folder)
    check_torch_device(device)
    from ccgparse.tagger.cuda import CudaTagger  # imports torch

    return CudaTagger(folder, device)


class Pipeline:
    """Ready and warm once it is made. Not for use by two threads at once."""

    def __init__(self, setup: Setup) -> None:
        self._folder = ModelFolder.open(setup.model)
        self._device = setup.device
        self._tally = Tally()
        with announcing_compilation():
            batch = tokenise(_WARM_UP)
            beam = beams.placeholder_beam(batch.n_words, with_pos=True)
            if setup.tags:
                self._tagger = load_tagger(self._folder, setup.device)
                beam = self._tag(batch, WIDE_BEAM, with_pos=bool(self._folder.pos_tags))
            if setup.searches:
                self._tables = load_tables(self._folder.path)
                self._searcher = Searcher(self._tables)
                self._writer = lru_cache(_CACHED_WRITERS)(self._make_writer)
                parses = self._searcher.parse(batch, beam)
                for name in COMPILED_FORMATS:
                    self._writer(Output(name)).write(batch, beam, parses)
        self.take_tally()

    def run(self, source: Source, output: Output) -> list[bytes]:
        """All stages, with no other process."""
        batch = tokenise(source)
        records = []
        for start in range(0, batch.n_sentences, _IN_PROCESS_SENTENCES):
            records += self.parse(batch.slice(start, start + _IN_PROCESS_SENTENCES), None, output)
        return records

    def divide(self, source: Source, output: Output, workers: int) -> Divided:
        with self._stage("tokenise"):
            return pieces.divide(tokenise(source), output, workers)

    def tag(self, group: list[Piece]) -> list[bytes]:
        """The tagger process's task: each piece's sealed beam."""
        batches = self._open(group)
        # This process has no writers to ask, and any output but the usual one may need POS tags.
        with_pos = bool(self._folder.pos_tags) and any(piece.output != Output() for piece in group)
        batch = concatenate(batches)
        # The workers cannot come back for more tags, so they get the wide beam at once.
        beam = self._tag(batch, WIDE_BEAM, with_pos=with_pos)
        self._tally_device(batch)
        bounds = accumulate((batch.n_words for batch in batches), initial=0)
        return [pieces.seal(beams.slice_beam(beam, start, stop)) for start, stop in pairwise(bounds)]

    def finish(self, group: list[Piece]) -> list[list[bytes]]:
        """A worker's task: each piece's records. Pieces with the same output are parsed as one batch."""
        batches = self._open(group)
        by_output = defaultdict(list)
        for i, piece in enumerate(group):
            by_output[piece.output].append(i)
        results: list[list[bytes]] = [[] for _ in group]
        for output, members in by_output.items():
            given = [pickle.loads(sealed) for i in members if (sealed := group[i].beam)]
            batch = concatenate([batches[i] for i in members])
            records = self.parse(batch, beams.concatenate_beams(given) if given else None, output)
            bounds = accumulate((batches[i].n_sentences for i in members), initial=0)
            for i, (start, stop) in zip(members, pairwise(bounds), strict=True):
                results[i] = records[start:stop]
        return results

    def give_up(self, piece: Piece | None, output: Output) -> list[bytes]:
        """The `error` record of a one-sentence piece, or of a sentence whose words are not known."""
        batch = self._open([piece])[0] if piece else from_tokens([[]])
        parses = self._searcher.parse(from_tokens([[]]), beams.placeholder_beam(0, with_pos=False))._replace(
            status=np.array([Status.ERROR], np.uint8), categories=np.full(batch.n_words, NONE, np.int16)
        )
        return self._write(batch, beams.placeholder_beam(batch.n_words, with_pos=True), parses, output)

    def parse(self, batch: TokenBatch, beam: Beam | None, output: Output) -> list[bytes]:
        retag = None
        if beam is None:
            beam = self._tag(batch, DEFAULT_BEAM, with_pos=self._writer(output).needs_pos)
            retag = self._retag
        with self._stage("search"):
            parses = search_within_limits(partial(self._searcher.parse, retag=retag), batch, beam)
        return self._write(batch, beam, parses, output)

    def take_tally(self) -> Tally:
        tally, self._tally = self._tally, Tally()
        return tally

    def _open(self, group: list[Piece]) -> list[TokenBatch]:
        with self._stage("tokenise"):
            contents = (piece.content for piece in group)
            return [pickle.loads(c) if isinstance(c, bytes) else tokenise(c) for c in contents]

    def _tag(self, batch: TokenBatch, width: float, *, with_pos: bool) -> Beam:
        with self._stage("tag"):
            fits = batch.lengths <= MAX_WORDS
            if fits.all():
                return self._tagger.tag(batch, width, with_pos)
            beam = self._tagger.tag(batch.take(np.flatnonzero(fits)), width, with_pos)
            return beams.with_placeholders(beam, np.repeat(fits, batch.lengths), with_pos=with_pos)

    def _retag(self, batch: TokenBatch, width: float) -> Beam:
        """Called from within the search, whose time this is not."""
        seconds = self._tally.seconds
        before = seconds["tag"]
        beam = self._tag(batch, width, with_pos=False)
        seconds["search"] = seconds.get("search", 0.0) - (seconds["tag"] - before)
        return beam

    def _tally_device(self, batch: TokenBatch) -> None:
        from ccgparse.engine import gpu_usage  # imports torch

        assert self._device
        self._tally.padding += gpu_usage.padding(batch.lengths[batch.lengths <= MAX_WORDS])
        self._tally.gpu_bytes = gpu_usage.reserved_bytes(self._device)

    def _write(self, batch: TokenBatch, beam: Beam, parses: ParseBatch, output: Output) -> list[bytes]:
        with self._stage("write"):
            records = self._writer(output).write(batch, beam, parses).split()
        tally = self._tally
        tally.steps += int(parses.steps.sum())
        sentences, words = np.bincount(parses.status), np.bincount(parses.status, batch.lengths)
        for name, n_sentences, n_words in zip(
            _STATUS_NAMES, sentences.tolist(), words.tolist(), strict=False
        ):
            if n_sentences:
                tally.sentences[name] = tally.sentences.get(name, 0) + n_sentences
                tally.words[name] = tally.words.get(name, 0) + int(n_words)
        return records

    def _make_writer(self, output: Output) -> Writer:
        return make_writer(output.format, output.fields, self._folder, self._tables)

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self._tally.seconds[name] = self._tally.seconds.get(name, 0.0) + time.perf_counter() - started
