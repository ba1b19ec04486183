"""The batch code: tokenise, tag, search, write. It runs in workers, or in the caller's own process."""

import pickle
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import accumulate, pairwise
from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ccgparse.engine import beams, pieces
from ccgparse.engine.compiling import announcing_compilation
from ccgparse.engine.constraints import checked_constraints
from ccgparse.engine.decoders import load_searcher
from ccgparse.engine.hardware import DeviceError, check_torch_device
from ccgparse.engine.messages import Divided, Output, Piece, Setup, Source, Tally, TooManySentencesError
from ccgparse.engine.oversize import has_only_usual_words, search_within_limits
from ccgparse.formats import COMPILED_FORMATS, FORMATS, Writer, make_writer
from ccgparse.grammar.tables import load_tables
from ccgparse.search.constraints import take_sentences
from ccgparse.search.options import Constraints, SearchOptions
from ccgparse.search.results import NONE, ParseBatch, Status
from ccgparse.search.searcher import MAX_WORDS, WIDE_BEAM, Searcher
from ccgparse.tagger.beam import DEFAULT_BEAM, Beam
from ccgparse.tagger.cpu import CpuTagger
from ccgparse.tagger.folder import MAXENT, ModelFolder
from ccgparse.text.batch import TokenBatch, concatenate, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

_IN_PROCESS_SENTENCES = 512
_CACHED_WRITERS = 32
_STATUS_NAMES = [status.name.lower() for status in Status]
# A full parse and a likely fallback, so that no kernel is first needed during a request.
_WARM_UP = Source("text", ["Owls hunt the mice that we saw. Of the , and the the of"])

_Key = TypeVar("_Key")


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
    if folder.tagger == MAXENT:  # it has only a CPU path
        from ccgparse.maxent.tagger import load_maxent

        return load_maxent(folder)
    if device is None:
        return CpuTagger(folder)
    check_torch_device(device)
    from ccgparse.tagger.cuda import CudaTagger  # imports torch

    return CudaTagger(folder, device)


def _widest_beam(output: Output) -> float:
    return min(WIDE_BEAM, output.search.beam) if output.search and output.search.beam else WIDE_BEAM


def _may_need_pos(output: Output) -> bool:
    """For the tagger process, which has no writers or searchers to ask."""
    writes_pos = output.format != "json" or not {"pos", "lemmas"}.isdisjoint(output.fields or ())
    return writes_pos or output.decoder != "astar"


def _places(keys: Iterable[_Key]) -> dict[_Key, list[int]]:
    places = defaultdict(list)
    for i, key in enumerate(keys):
        places[key].append(i)
    return places


def _take(batch: TokenBatch, beam: Beam, sentences: NDArray[np.int32]) -> tuple[TokenBatch, Beam]:
    return batch.take(sentences), take_sentences(beam, batch.sentence_bounds, sentences)


class Pipeline:
    """Ready and warm once it is made. Not for use by two threads at once."""

    def __init__(self, setup: Setup) -> None:
        self._folder = ModelFolder.open(setup.model)
        if setup.device and self._folder.tagger == MAXENT:
            raise DeviceError(f"cannot use {setup.device}: a maximum-entropy tagger runs only on the CPU")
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
                self._searchers = {"astar": self._searcher}
                self._writers = lru_cache(_CACHED_WRITERS)(self._make_writer)
                parses = self._searcher.parse(batch, beam)
                for name in COMPILED_FORMATS:
                    self._writer(Output(name)).write(batch, beam, parses)
                if setup.ranks:
                    self._parse_with(batch, beam, Output(search=SearchOptions(nbest=2)), None)
                if setup.decoder != "astar":  # its kernels run only on a sentence that has a parse
                    beam = beams.any_tag_beam(len(self._tables.tags))
                    self._searcher_for(setup.decoder).parse(from_tokens([["Owls"]]), beam)
        self.take_tally()

    def run(self, source: Source, output: Output) -> list[bytes]:
        """All stages, with no other process."""
        batch = tokenise(source)
        constraints = self._constraints(source, batch)
        records = []
        for start in range(0, batch.n_sentences, _IN_PROCESS_SENTENCES):
            stop = start + _IN_PROCESS_SENTENCES
            records += self._parse_any(batch.slice(start, stop), None, output, constraints[start:stop])
        return records

    def divide(self, source: Source, output: Output, workers: int) -> Divided:
        with self._stage("tokenise"):
            batch = tokenise(source)
            return pieces.divide(batch, output, workers, self._constraints(source, batch))

    def tag(self, group: list[Piece]) -> list[bytes]:
        """The tagger process's task: each piece's sealed beam."""
        batches = self._open(group)
        with_pos = bool(self._folder.pos_tags) and any(_may_need_pos(piece.output) for piece in group)
        sealed = [b""] * len(group)
        # The workers cannot come back for more tags, so they get the wide beam at once.
        for width, members in _places(_widest_beam(piece.output) for piece in group).items():
            batch = concatenate([batches[i] for i in members])
            beam = self._tag(batch, width, with_pos=with_pos)
            self._tally_device(batch)
            bounds = accumulate((batches[i].n_words for i in members), initial=0)
            for i, (start, stop) in zip(members, pairwise(bounds), strict=True):
                sealed[i] = pieces.seal(beams.slice_beam(beam, start, stop))
        return sealed

    def finish(self, group: list[Piece]) -> list[list[bytes]]:
        """A worker's task: each piece's records. Pieces with the same output are parsed as one batch."""
        batches = self._open(group)
        results: list[list[bytes]] = [[] for _ in group]
        for (output, _), members in _places((piece.output, not piece.constraints) for piece in group).items():
            given = [pickle.loads(sealed) for i in members if (sealed := group[i].beam)]
            constraints = [
                c for i in members if (sealed := group[i].constraints) for c in pickle.loads(sealed)
            ]
            batch = concatenate([batches[i] for i in members])
            records = self._parse_any(
                batch, beams.concatenate_beams(given) if given else None, output, constraints
            )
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

    def _constraints(self, source: Source, batch: TokenBatch) -> list[Constraints | None]:
        return [] if source.constraints is None else checked_constraints(source, batch, self._tables)

    def _parse_any(
        self, batch: TokenBatch, beam: Beam | None, output: Output, constraints: Sequence[Constraints | None]
    ) -> list[bytes]:
        if output.search is None and not any(constraints):
            return self.parse(batch, beam, output)
        if beam is None:
            with_pos = self._writer(output).needs_pos or self._searcher_for(output.decoder).needs_pos
            beam = self._tag(batch, _widest_beam(output), with_pos=with_pos)
        fits = has_only_usual_words(batch)
        with announcing_compilation():
            if fits.all():
                return self._parse_with(batch, beam, output, constraints or None)
            kept, refused = (np.flatnonzero(mask).astype(np.int32) for mask in (fits, ~fits))
            records = self.parse(*_take(batch, beam, refused), output)
            if len(kept):
                own = [constraints[i] for i in kept.tolist()] if constraints else None
                records += self._parse_with(*_take(batch, beam, kept), output, own)
        return pieces.in_input_order([records], np.argsort(np.append(refused, kept)))

    def _parse_with(
        self, batch: TokenBatch, beam: Beam, output: Output, constraints: Sequence[Constraints | None] | None
    ) -> list[bytes]:
        searcher = self._searcher_for(output.decoder)
        with self._stage("search"):
            ranked = searcher.parse_with(batch, beam, output.search or SearchOptions(), constraints)
        return self._write(ranked.batch, ranked.beam, ranked.parses, output, ranked.bounds)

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

    def _write(
        self,
        batch: TokenBatch,
        beam: Beam,
        parses: ParseBatch,
        output: Output,
        rows: NDArray[np.int32] | None = None,
    ) -> list[bytes]:
        """Sentence i has the parses `rows[i]:rows[i + 1]`; with no `rows`, one each."""
        status, lengths = parses.status, batch.lengths
        with self._stage("write"):
            records = self._writer(output).write(batch, beam, parses).split()
            if output.nbest > 1:
                rows = np.arange(len(records) + 1, dtype=np.int32) if rows is None else rows
                merge = FORMATS[output.format].merge
                records = [merge(records[start:stop]) for start, stop in pairwise(rows.tolist())]
                status, lengths = status[rows[:-1]], lengths[rows[:-1]]
        tally = self._tally
        tally.steps += int(parses.steps.sum())
        sentences, words = np.bincount(status), np.bincount(status, lengths)
        for name, n_sentences, n_words in zip(
            _STATUS_NAMES, sentences.tolist(), words.tolist(), strict=False
        ):
            if n_sentences:
                tally.sentences[name] = tally.sentences.get(name, 0) + n_sentences
                tally.words[name] = tally.words.get(name, 0) + int(n_words)
        return records

    def _searcher_for(self, decoder: str) -> Searcher:
        if decoder not in self._searchers:
            self._searchers[decoder] = load_searcher(self._folder, self._tables, decoder)
        return self._searchers[decoder]

    def _writer(self, output: Output) -> Writer:
        return self._writers(output.format, output.fields)

    def _make_writer(self, format: str, fields: tuple[str, ...] | None) -> Writer:
        return make_writer(format, fields, self._folder, self._tables)

    @contextmanager
    def _stage(self, name: str) -> Iterator[None]:
        started = time.perf_counter()
        try:
            yield
        finally:
            self._tally.seconds[name] = self._tally.seconds.get(name, 0.0) + time.perf_counter() - started
