"""One batch from words to bytes: tokenise, tag, search, analyse and write, in a worker or the caller."""

import copy
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from functools import cache, lru_cache, partial
from itertools import pairwise, takewhile
from typing import Self

from ccgparse.base.allowance import UNLIMITED, Allowance
from ccgparse.base.compiling import compiling
from ccgparse.decoders import DEFAULT_DECODER, Decoder, load_decoder
from ccgparse.decoders.options import USUAL_SEARCH, Constraints, SearchOptions
from ccgparse.derivations.analysis import UD
from ccgparse.derivations.results import RankedParses, Status
from ccgparse.derivations.splicing import part_of, unparsed
from ccgparse.english.samples import WARM_UP
from ccgparse.formats import FORMATS, make_writer
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.pipeline.constraints import checked_constraints
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.pipeline.steps import Steps
from ccgparse.pipeline.tally import Tally
from ccgparse.pipeline.tokenising import tokenise
from ccgparse.pipeline.warm_up import starting, warm_up
from ccgparse.taggers import Tagger
from ccgparse.taggers.assembly import empty_scores
from ccgparse.text.batch import TokenBatch
from ccgparse.text.options import Splitting

_BATCH_SENTENCES = 512
_CACHED_WRITERS = 32
_ROWS_BETWEEN_PAUSES = 24


class Pipeline:
    """Ready and warm once it is made. Not for use by two threads at once.

    It warms the default decoder and `decoder`, `steps`, and with `ranks` the n-best search. The rest
    loads on first use.
    """

    def __init__(
        self,
        folder: ModelFolder,
        tagger: Tagger,
        *,
        decoder: str = DEFAULT_DECODER,
        ranks: bool = False,
        steps: Collection[str] = (),
    ) -> None:
        self.tagger = tagger
        self._folder = folder
        self._tables = tables = load_tables(folder.path)
        self._make_working_state()
        with starting(folder.path, decoder) as compilation:
            batch = tokenise(Source("text", [WARM_UP]))
            compilation.report("the tokeniser (1 of 3)")
            tagger.tag(batch, labels=folder.labels)
            compilation.report("the tagger (2 of 3)")
            compilation.wait_for_helper()
            self.parse(self.plan(batch, Output()), Output())
            warm_up(self._decoder(decoder), tables)
            if ranks:
                warm_up(self._decoder(DEFAULT_DECODER), tables, SearchOptions(nbest=2))
            compilation.report("the search (3 of 3)")
            if steps:
                plan = BatchPlan(
                    batch, self._decoder(DEFAULT_DECODER), extra_labels=self._steps.labels(steps)
                )
                self._steps.run(plan.run(tagger), steps)
            if UD in steps:  # its words and its writers have kernels too
                for output in Output("ud"), Output(fields=("ud",)):
                    self.run(Source("text", [WARM_UP], splitting=Splitting(as_ud=True)), output)
        self.take_tally()

    def _make_working_state(self) -> None:
        folder, tables = self._folder, self._tables
        self.tally = Tally()
        self._decoder = cache(partial(load_decoder, folder=folder, tables=tables))
        self._steps = Steps(folder, tables)
        self._writer = lru_cache(_CACHED_WRITERS)(partial(make_writer, folder=folder, tables=tables))

    def twin(self) -> Self:
        """For a second thread. It shares the tables and the tagger, which must keep no state."""
        twin = copy.copy(self)
        twin._make_working_state()
        return twin

    def run(self, source: Source, output: Output) -> list[bytes]:
        """One record a sentence."""
        batch, constraints = self.read(source)
        records = []
        for start in range(0, batch.n_sentences, _BATCH_SENTENCES):
            stop = start + _BATCH_SENTENCES
            records += self.parse(
                self.plan(batch.slice(start, stop), output, constraints[start:stop]), output
            )
        return records

    def read(self, source: Source) -> tuple[TokenBatch, list[Constraints | None]]:
        """Its words, and its checked constraints: one entry a sentence, or none at all."""
        with self.tally.stage("tokenise"):
            batch = tokenise(source)
            return batch, checked_constraints(source, batch, self._tables)

    def plan(
        self,
        batch: TokenBatch,
        output: Output,
        constraints: Sequence[Constraints | None] = (),
        seconds: float = UNLIMITED,
    ) -> BatchPlan:
        decoder: Decoder = self._decoder(output.decoder)
        labels = self._labels(output)
        given = constraints if any(constraints) else None
        return BatchPlan(batch, decoder, output.search or USUAL_SEARCH, given, labels, seconds=seconds)

    def parse(self, plan: BatchPlan, output: Output, scores: Scores | None = None) -> list[bytes]:
        """Records, as far as the plan's time goes. `scores` are its first, if another process tagged it."""
        with compiling() if output.search else nullcontext():
            ranked = plan.run(self.tagger, scores, self.tally)
        if plan.seconds == UNLIMITED or self._writer(output.format, output.fields).is_quick:
            return self._write(ranked, output)
        step = max(_ROWS_BETWEEN_PAUSES // output.nbest, 1)
        starts = takewhile(Allowance(plan.seconds).admits, range(0, ranked.n_sentences, step))
        return [record for i in starts for record in self._write(part_of(ranked, i, i + step), output)]

    def give_up(self, batch: TokenBatch, output: Output) -> list[bytes]:
        """Records with the status `error`."""
        scores = empty_scores(self._folder, self._labels(output)).blank(batch.n_words)
        return self._write(unparsed(batch, scores, Status.ERROR), output)

    def take_tally(self) -> Tally:
        tally, self.tally = self.tally, Tally()
        return tally

    def _labels(self, output: Output) -> frozenset[str]:
        return self._steps.labels(self._writer(output.format, output.fields).reads)

    def _write(self, ranked: RankedParses, output: Output) -> list[bytes]:
        with self.tally.stage("write"):
            writer = self._writer(output.format, output.fields)
            records = writer.write(self._steps.run(ranked, writer.reads))
            if output.nbest > 1:
                merge, rank = FORMATS[output.format].merge, output.rank
                lists = (records[start:stop] for start, stop in pairwise(ranked.bounds.tolist()))
                records = [parses[:rank][-1] if rank else merge(parses) for parses in lists]
        self.tally.count(ranked)
        return records
