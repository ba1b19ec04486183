"""From words to derivations: the one path that parsing, evaluation and tuning all take."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ccgparse.base.allowance import UNLIMITED
from ccgparse.decoders import Decoder, sentences_to_widen
from ccgparse.decoders.options import USUAL_SEARCH, Constraints, SearchOptions
from ccgparse.derivations.results import MAX_WORD_BYTES, RankedParses, Status
from ccgparse.derivations.splicing import spliced, unparsed
from ccgparse.model.scores import DEFAULT_BEAM, WIDE_BEAM, Scores
from ccgparse.pipeline.limits import for_all_words, has_only_usual_words, taggable
from ccgparse.pipeline.tally import Tally
from ccgparse.taggers import Tagger
from ccgparse.text.batch import TokenBatch


@dataclass(frozen=True)
class BatchPlan:
    """The work to do on one batch. A sentence with no parse in a narrow beam is tagged again, widely."""

    batch: TokenBatch
    decoder: Decoder
    options: SearchOptions = USUAL_SEARCH
    constraints: Sequence[Constraints | None] | None = None  # one entry a sentence
    extra_labels: frozenset[str] = field(default_factory=frozenset)  # beyond those that the decoder reads
    is_wide: bool = False  # whether the wide beam is wanted for its own sake
    seconds: float = UNLIMITED  # for each pass; the results end where one runs out

    @property
    def labels(self) -> frozenset[str]:
        return self.decoder.labels | self.extra_labels

    @property
    def beam(self) -> float:
        """Of the first tagging. Searches that are narrowed or redirected often need more than the usual."""
        if self.options.beam is not None:
            return min(self.options.beam, WIDE_BEAM)
        return WIDE_BEAM if self.is_wide or self.options.roots or self.constraints else DEFAULT_BEAM

    def tag(self, tagger: Tagger) -> Scores:
        return for_all_words(self.batch, tagger.tag(taggable(self.batch), self.beam, self.labels))

    def run(self, tagger: Tagger, scores: Scores | None = None, tally: Tally | None = None) -> RankedParses:
        """`scores` are those of the first tagging, if it was done elsewhere."""
        tally = tally or Tally()
        if scores is None:
            with tally.stage("tag"):
                scores = self.tag(tagger)
        with tally.stage("search"):
            ranked = self._decode(scores)
        if self.beam > WIDE_BEAM and len(failed := sentences_to_widen(ranked)):
            again = replace(self, batch=self.batch.take(failed), constraints=None, is_wide=True)
            ranked = spliced(ranked, failed, again.run(tagger, tally=tally))
        return ranked

    def _decode(self, scores: Scores) -> RankedParses:
        batch = self.batch
        if len(batch.text) <= MAX_WORD_BYTES or (fits := has_only_usual_words(batch)).all():
            return self.decoder.decode(batch, scores, self.options, self.constraints, self.seconds)
        kept = np.flatnonzero(fits)
        constraints = self.constraints and [self.constraints[i] for i in kept.tolist()]
        found = self.decoder.decode(
            batch.take(kept), scores.take(batch.words_of(kept)), self.options, constraints, self.seconds
        )
        return spliced(unparsed(batch, scores, Status.TOO_LONG), kept, found)
