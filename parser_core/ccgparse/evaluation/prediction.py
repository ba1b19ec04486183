"""Runs a model on gold tokens, keeping the tagger's beam, which no output format holds."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ccgparse.decoders import Decoder
from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.derivations.analysis import GRAPH, RELATIONS, Analysis
from ccgparse.derivations.results import NONE, RankedParses, Status, dependencies
from ccgparse.evaluation.analysis import Link, Prediction, comparable
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Legend
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import ENTITIES, POS, WIDE_BEAM
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.semantics.graph.building import GraphBuilder
from ccgparse.semantics.relations.step import find_relations
from ccgparse.taggers import Tagger
from ccgparse.text.batch import TokenBatch, from_tokens
from ccgparse.text.tokeniser import tokenise_sentences

_BATCH_SENTENCES = 512


def predict(
    sentences: Sequence[Sequence[str]], tagger: Tagger, tables: Tables, decoder: Decoder | None = None
) -> Iterator[Prediction]:
    names = [comparable(name) for name in tables.category_names]
    for batch, scores, parses, *_ in _analysed(sentences, tagger, decoder or AStarDecoder(tables)):
        tags = [names[tag] for tag in scores.categories.numbers.tolist()]
        entries = list(zip(tags, scores.categories.scores.tolist(), strict=True))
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
    decoder: Decoder | None = None,
) -> Iterator[Parse]:
    """With their relations."""
    legend, graph_of = Legend(tables.category_names, pos_tags), GraphBuilder(tables.category_names, pos_tags)
    labels = frozenset([POS] if pos_tags else [])
    for batch, scores, parses, *_ in _analysed(sentences, tagger, decoder or AStarDecoder(tables), labels):
        analysis = Analysis(batch, scores, parses)
        relations = find_relations(analysis._replace(found={GRAPH: graph_of(analysis)}))
        yield from parses_of(legend, analysis._replace(found={RELATIONS: relations}))


def parse_texts(texts: Sequence[str], tagger: Tagger, legend: Legend, decoder: Decoder) -> Iterator[Parse]:
    """Each raw text as one sentence."""
    labels = frozenset([POS] * bool(legend.pos_tags) + [ENTITIES] * bool(legend.entities.labels))
    for start in range(0, len(texts), _BATCH_SENTENCES):
        batch = tokenise_sentences(texts[start : start + _BATCH_SENTENCES])
        plan = BatchPlan(batch, decoder, extra_labels=labels)
        yield from parses_of(legend, Analysis(*plan.run(tagger)[:3]))


def predict_pos(sentences: Sequence[Sequence[str]], tagger: Tagger, pos_tags: Sequence[str]) -> list[str]:
    """The tags of all the words, end to end."""
    beams = (tagger.tag(batch, WIDE_BEAM, [POS]) for batch in _batches(sentences))
    return [pos_tags[tag] for scores in beams for tag in scores.pos.tolist()]


def _analysed(
    sentences: Sequence[Sequence[str]], tagger: Tagger, decoder: Decoder, labels: frozenset[str] = frozenset()
) -> Iterator[RankedParses]:
    for batch in _batches(sentences):
        plan = BatchPlan(batch, decoder, extra_labels=labels, is_wide=True)
        # Tagged here, since a tagger is also scored on sentences that are too long to parse.
        yield plan.run(tagger, tagger.tag(batch, plan.beam, plan.labels))


def _batches(sentences: Sequence[Sequence[str]]) -> Iterator[TokenBatch]:
    for start in range(0, len(sentences), _BATCH_SENTENCES):
        yield from_tokens(sentences[start : start + _BATCH_SENTENCES])
