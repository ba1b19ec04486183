"""The batch code: tokenise, tag, search, write. It runs in workers, or in the caller's own process."""

import pickle
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.compiling import announcing_compilation
from ccgparse.base.hardware import DeviceError
from ccgparse.decoders import DEFAULT_DECODER, Decoder, load_decoder, sentences_to_widen
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.decoders.warming import warm_up
from ccgparse.derivations.results import MAX_WORDS, NONE, ParseBatch, Status
from ccgparse.engine import pieces
from ccgparse.engine.messages import Divided, Piece, Setup, Tally
from ccgparse.formats import COMPILED_FORMATS, FORMATS, Writer, make_writer
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MAXENT, ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, POS, WIDE_BEAM, Scores
from ccgparse.pipeline.constraints import checked_constraints
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.oversize import has_only_usual_words, search_within_limits
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.taggers import load_tagger
from ccgparse.taggers.assembly import Part, assemble, blank_scores
from ccgparse.text.batch import TokenBatch, concatenate, from_tokens

_IN_PROCESS_SENTENCES = 512
_CACHED_WRITERS = 32
_STATUS_NAMES = [status.name.lower() for status in Status]
# A full parse and a likely fallback, so that no kernel is first needed during a request.
_WARM_UP = Source("text", ["Owls hunt the mice that we saw. Of the , and the the of"])

_Key = TypeVar("_Key")


def _widest_beam(output: Output) -> float:
    return min(WIDE_BEAM, output.search.beam) if output.search and output.search.beam else WIDE_BEAM


def _places(keys: Iterable[_Key]) -> dict[_Key, list[int]]:
    places = defaultdict(list)
    for i, key in enumerate(keys):
        places[key].append(i)
    return places


def _take(batch: TokenBatch, scores: Scores, sentences: NDArray[np.int32]) -> tuple[TokenBatch, Scores]:
    return batch.take(sentences), scores.take(batch.words_of(sentences))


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
            scores = blank_scores(batch.n_words, [POS])
            if setup.tags:
                self._tagger = load_tagger(self._folder, setup.device)
                scores = self._tag(batch, WIDE_BEAM, self._folder.labels)
            if setup.searches:
                self._tables = load_tables(self._folder.path)
                self._searcher = load_decoder(DEFAULT_DECODER, self._folder, self._tables)
                self._searchers = {DEFAULT_DECODER: self._searcher}
                self._writers = lru_cache(_CACHED_WRITERS)(self._make_writer)
                parses = self._searcher.decode(batch, scores).parses
                for name in COMPILED_FORMATS:
                    self._writer(Output(name)).write(batch, scores, parses)
                if setup.ranks:
                    self._parse_with(batch, scores, Output(search=SearchOptions(nbest=2)), None)
                warm_up(self._searcher_for(setup.decoder), self._tables)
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
        sealed = [b""] * len(group)
        # The workers cannot come back for more tags, so they get the wide beam at once.
        for width, members in _places(_widest_beam(piece.output) for piece in group).items():
            batch = concatenate([batches[i] for i in members])
            scores = self._tag(batch, width, self._folder.labels)
            self._tally_device(batch)
            bounds = accumulate((batches[i].n_words for i in members), initial=0)
            for i, (start, stop) in zip(members, pairwise(bounds), strict=True):
                sealed[i] = pieces.seal(scores.take(np.arange(start, stop)))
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
            records = self._parse_any(batch, Scores.joined(given) if given else None, output, constraints)
            bounds = accumulate((batches[i].n_sentences for i in members), initial=0)
            for i, (start, stop) in zip(members, pairwise(bounds), strict=True):
                results[i] = records[start:stop]
        return results

    def give_up(self, piece: Piece | None, output: Output) -> list[bytes]:
        """The `error` record of a one-sentence piece, or of a sentence whose words are not known."""
        batch = self._open([piece])[0] if piece else from_tokens([[]])
        parses = self._searcher.decode(from_tokens([[]]), blank_scores(0, ())).parses._replace(
            status=np.array([Status.ERROR], np.uint8), categories=np.full(batch.n_words, NONE, np.int16)
        )
        return self._write(batch, blank_scores(batch.n_words, [POS]), parses, output)

    def parse(self, batch: TokenBatch, scores: Scores | None, output: Output) -> list[bytes]:
        def search(batch: TokenBatch, scores: Scores) -> ParseBatch:
            with self._stage("search"):
                ranked = self._searcher.decode(batch, scores)
            if is_tagged or not len(failed := sentences_to_widen(ranked)):
                return ranked.parses
            wide = self._tag(batch.take(failed), WIDE_BEAM, scores.labels)
            words, replaced = np.arange(batch.n_words), batch.words_of(failed)
            words[replaced] = batch.n_words + np.arange(len(replaced))
            return self._searcher.decode(batch, Scores.joined([scores, wide]).take(words)).parses

        is_tagged = scores is not None
        if scores is None:
            scores = self._tag(batch, DEFAULT_BEAM, self._writer(output).labels)
        parses = search_within_limits(search, batch, scores)
        return self._write(batch, scores, parses, output)

    def take_tally(self) -> Tally:
        tally, self._tally = self._tally, Tally()
        return tally

    def _constraints(self, source: Source, batch: TokenBatch) -> list[Constraints | None]:
        return [] if source.constraints is None else checked_constraints(source, batch, self._tables)

    def _parse_any(
        self,
        batch: TokenBatch,
        scores: Scores | None,
        output: Output,
        constraints: Sequence[Constraints | None],
    ) -> list[bytes]:
        if output.search is None and not any(constraints):
            return self.parse(batch, scores, output)
        if scores is None:
            labels = self._writer(output).labels | self._searcher_for(output.decoder).labels
            scores = self._tag(batch, _widest_beam(output), labels)
        fits = has_only_usual_words(batch)
        with announcing_compilation():
            if fits.all():
                return self._parse_with(batch, scores, output, constraints or None)
            kept, refused = (np.flatnonzero(mask).astype(np.int32) for mask in (fits, ~fits))
            records = self.parse(*_take(batch, scores, refused), output)
            if len(kept):
                own = [constraints[i] for i in kept.tolist()] if constraints else None
                records += self._parse_with(*_take(batch, scores, kept), output, own)
        return pieces.in_input_order([records], np.argsort(np.append(refused, kept)))

    def _parse_with(
        self,
        batch: TokenBatch,
        scores: Scores,
        output: Output,
        constraints: Sequence[Constraints | None] | None,
    ) -> list[bytes]:
        searcher = self._searcher_for(output.decoder)
        with self._stage("search"):
            ranked = searcher.decode(batch, scores, output.search or SearchOptions(), constraints)
        return self._write(ranked.batch, ranked.scores, ranked.parses, output, ranked.bounds)

    def _open(self, group: list[Piece]) -> list[TokenBatch]:
        with self._stage("tokenise"):
            contents = (piece.content for piece in group)
            return [pickle.loads(c) if isinstance(c, bytes) else tokenise(c) for c in contents]

    def _tag(self, batch: TokenBatch, width: float, labels: Iterable[str]) -> Scores:
        with self._stage("tag"):
            fits = batch.lengths <= MAX_WORDS
            if fits.all():
                return self._tagger.tag(batch, width, [*labels])
            scores = self._tagger.tag(batch.take(np.flatnonzero(fits)), width, [*labels])
            return assemble(
                [
                    Part(batch.words_of(np.flatnonzero(fits)), scores),
                    Part(left := batch.words_of(np.flatnonzero(~fits)), blank_scores(len(left), [*labels])),
                ],
                (),
            )

    def _tally_device(self, batch: TokenBatch) -> None:
        from ccgparse.engine import gpu_usage  # imports torch

        assert self._device
        self._tally.padding += gpu_usage.padding(batch.lengths[batch.lengths <= MAX_WORDS])
        self._tally.gpu_bytes = gpu_usage.reserved_bytes(self._device)

    def _write(
        self,
        batch: TokenBatch,
        scores: Scores,
        parses: ParseBatch,
        output: Output,
        rows: NDArray[np.int32] | None = None,
    ) -> list[bytes]:
        """Sentence i has the parses `rows[i]:rows[i + 1]`; with no `rows`, one each."""
        status, lengths = parses.status, batch.lengths
        with self._stage("write"):
            records = self._writer(output).write(batch, scores, parses).split()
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

    def _searcher_for(self, decoder: str) -> Decoder:
        if decoder not in self._searchers:
            self._searchers[decoder] = load_decoder(decoder, self._folder, self._tables)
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
