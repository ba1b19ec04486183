"""What every section of the benchmark is given, and how a rate is taken."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks.server import Server
from ccgparse.base.hardware import usable_cores
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.results import MAX_WORDS
from ccgparse.grammar.tables import Tables, load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores
from ccgparse.taggers import Tagger, load_tagger
from ccgparse.text.batch import TokenBatch
from ccgparse.text.tokeniser import tokenise_sentences

# The least time for each side of a speed ratio.
RATIO_SECONDS = 30


@dataclass
class Bench:
    sentences: list[str]
    folder: ModelFolder
    device: str
    scale: float  # multiplies every duration; figures follow the method only at 1 or more
    cores: int = field(default_factory=usable_cores)
    spacy_batch_size: int | None = None  # its best, once a section has found it

    @cached_property
    def batch(self) -> TokenBatch:
        """The tokenised corpus, without what is too long to parse: the engine does not tag that."""
        batch = tokenise_sentences(self.sentences)
        return batch.take((batch.lengths <= MAX_WORDS).nonzero()[0])

    @cached_property
    def tagger(self) -> Tagger:
        return load_tagger(self.folder, self.device)

    @cached_property
    def tables(self) -> Tables:
        return load_tables(self.folder.path)

    @cached_property
    def searcher(self) -> AStarDecoder:
        return AStarDecoder(self.tables)

    def tag(self, batch: TokenBatch, labels: Collection[str] = ()) -> Scores:
        """With the beam that the engine asks for."""
        return self.tagger.tag(batch, DEFAULT_BEAM, labels)

    def can_write(self, format_name: str) -> bool:
        return format_name != "ud" or self.folder.has_ud

    def server(self, device: str | None = None, **options: Any) -> Server:
        return Server("--model", str(self.folder.path), "--device", device or self.device, **options)

    def rate(self, work: Callable[[], object], items: int, seconds: float) -> float:
        """Items a second, over whole calls of `work` after one that warms it up."""
        work()
        calls, started = 0, time.perf_counter()
        while (elapsed := time.perf_counter() - started) < seconds * self.scale or not calls:
            work()
            calls += 1
        return calls * items / elapsed

    def write_corpus(self, path: Path, repeats: int) -> Path:
        path.write_text("".join(f"{sentence}\n" for sentence in self.sentences) * repeats, "utf-8")
        return path
