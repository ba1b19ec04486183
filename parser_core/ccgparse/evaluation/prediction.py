"""Runs a model on gold tokens, keeping the tagger's beam, which no output format holds."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ccgparse.decoders import Decoder
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.results import NONE, Status, dependencies
from ccgparse.evaluation.analysis import Link, Prediction, comparable
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Legend
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import POS, WIDE_BEAM
from ccgparse.taggers import Tagger
from ccgparse.text.batch import TokenBatch, from_tokens

_BATCH_SENTENCES = 512


def predict(
    sentences: Sequence[Sequence[str]], tagger: Tagger, tables: Tables, searcher: Decoder | None = None
) -> Iterator[Prediction]:
    searcher = searcher or AStarDecoder(tables)
    names = [comparable(name) for name in tables.category_names]
    for batch in _batches(sentences):
        scores = tagger.tag(batch, WIDE_BEAM, searcher.labels)
        parses = searcher.decode(batch, scores).parses
        entries = [
            *zip(
                [names[tag] for tag in scores.categories.numbers.tolist()],
                scores.categories.scores.tolist(),
                strict=True,
            )
        ]
        candidates = [entries[start:end] for start, end in pairwise(scores.categories.bounds.tolist())]
        for i, (first, last) in enumerate(pairwise(batch.sentence_bounds.tolist())):
            categories = [names[tag] for tag in parses.categories[first:last].tolist() if tag != NONE]
            yield Prediction(
                Status(parses.status[i]).name.lower(),
                None if parses.root[i] == NONE else names[parses.root[i]],
                categories,
                frozenset(
                    Link(d.head, categories[d.head], d.slot, d.argument) for d in dependencies(parses, i)
                ),
                candidates[first:last],
            )


def predict_parses(
    sentences: Sequence[Sequence[str]],
    tagger: Tagger,
    tables: Tables,
    pos_tags: Sequence[str],
    searcher: Decoder | None = None,
) -> Iterator[Parse]:
    searcher = searcher or AStarDecoder(tables)
    legend = Legend(tables.category_names, pos_tags)
    for batch in _batches(sentences):
        scores = tagger.tag(batch, WIDE_BEAM, [POS] if pos_tags else [])
        yield from parses_of(legend, batch, scores, searcher.decode(batch, scores).parses)


def predict_pos(sentences: Sequence[Sequence[str]], tagger: Tagger, pos_tags: Sequence[str]) -> list[str]:
    """The tags of all the words, end to end."""
    beams = (tagger.tag(batch, WIDE_BEAM, [POS]) for batch in _batches(sentences))
    return [pos_tags[tag] for scores in beams for tag in scores.pos.tolist()]


def _batches(sentences: Sequence[Sequence[str]]) -> Iterator[TokenBatch]:
    for start in range(0, len(sentences), _BATCH_SENTENCES):
        yield from_tokens(sentences[start : start + _BATCH_SENTENCES])
