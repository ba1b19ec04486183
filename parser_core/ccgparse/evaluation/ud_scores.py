"""The field `ud` against a treebank, on gold tokens, by the measures of UD's own scorer."""

from collections.abc import Iterator, Sequence

from ccgparse.base.batching import batched
from ccgparse.decoders import Decoder
from ccgparse.derivations.analysis import UD
from ccgparse.evaluation.measures import Report, overall
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.plan import BatchPlan
from ccgparse.pipeline.steps import Steps
from ccgparse.taggers import Tagger
from ccgparse.text.batch import from_tokens
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord
from ccgparse.ud.labels import label_names
from ccgparse.ud.scorer import UdScorer

_BATCH_SENTENCES = 512


def predict_ud(
    sentences: Sequence[ConlluSentence], folder: ModelFolder, tagger: Tagger, tables: Tables, decoder: Decoder
) -> Iterator[ConlluWord]:
    """All their words, end to end, with the model's columns."""
    steps, known = Steps(folder, tables), UdScorer.open(folder).labels
    names = label_names(known.relations)
    for part in batched(sentences, _BATCH_SENTENCES):
        batch = from_tokens([[word.form for word in sentence.words] for sentence in part])
        ranked = BatchPlan(batch, decoder, extra_labels=steps.labels([UD])).run(tagger)
        trees, bounds, heads, labels = steps.run(ranked, [UD]).found[UD]
        arcs = [f"{head}:{names[label]}" for head, label in zip(heads.tolist(), labels.tolist(), strict=True)]
        for i, word in enumerate(word for sentence in part for word in sentence.words):
            yield word._replace(
                upos=known.tags[trees.tags[i]][0],
                head=trees.heads.item(i),
                relation=names[trees.relations[i]],
                enhanced="|".join(arcs[bounds[i] : bounds[i + 1]]),
            )


def score_ud(gold: Sequence[ConlluWord], predicted: Sequence[ConlluWord]) -> Report:
    """A measure leaves out the words that have no gold value for it."""
    rows = []
    for name, items_of in _MEASURES.items():
        pairs = [(items_of(wanted), items_of(found)) for wanted, found in zip(gold, predicted, strict=True)]
        if given := [(wanted, found or set()) for wanted, found in pairs if wanted is not None]:
            rows.append({"measure": name, **overall(lambda item: item, given)})
    return {"ud": rows} if rows else {}


def _upos(word: ConlluWord) -> set[object] | None:
    return {word.upos} if word.upos else None


def _head(word: ConlluWord) -> set[object] | None:
    return None if word.head is None else {word.head}


def _head_and_relation(word: ConlluWord) -> set[object] | None:
    """Without its subtype."""
    return {(word.head, word.relation.partition(":")[0])} if word.relation and word.head is not None else None


def _enhanced_arcs(word: ConlluWord) -> set[object] | None:
    """Without those from empty nodes, such as 8.1."""
    if not word.enhanced:
        return None
    return {arc for arc in word.enhanced.split("|") if "." not in arc.partition(":")[0]}


_MEASURES = {"UPOS": _upos, "UAS": _head, "LAS": _head_and_relation, "ELAS": _enhanced_arcs}
