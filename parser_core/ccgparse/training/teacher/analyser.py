"""Word vectors, POS tags, a dependency tree and entities from a frozen spaCy transformer pipeline."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import CcgError
from ccgparse.english.spelling import JOINS_LEFT, JOINS_RIGHT
from ccgparse.training.teacher.annotations import Annotation
from ccgparse.training.teacher.quantised import quantise

DEFAULT_PIPELINE = "en_core_web_trf"

_BATCH_PIECES = 768
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")
_CALIBRATION = (
    "The harbour council , which met on 3 May , has n't yet said whether the $ 4.2 million bridge "
    "will open .",
    'Which of the two mutant proteins did they find ( see Figure 2 ) bound to the " open " receptor ?',
    "Rinse the lentils and leave them to soak ; Dr. Okafor 's recipe asks for more than 12 hours !",
    "In 1871 , after she had been elected , the town was rebuilt by settlers from the north .",
)


class Analysis(NamedTuple):
    words: Sequence[str]
    pos: Sequence[str]
    heads: Sequence[int]  # the root is its own head
    relations: Sequence[str]  # in the ClearNLP scheme of spaCy's English pipelines
    vectors: NDArray[np.float16]  # [words, width]


class Analyser:
    def __init__(self, pipeline: str = DEFAULT_PIPELINE) -> None:
        try:
            import spacy

            self._nlp = spacy.load(pipeline, exclude=["lemmatizer", "attribute_ruler"])
        except (ImportError, OSError, ValueError) as error:
            raise CcgError(
                f"the teacher needs ccgparse's `teacher` extra and the spaCy pipeline {pipeline}: {error}"
            ) from error
        transformer = self._nlp.get_pipe("transformer").model
        self._piece_encoder = transformer.get_ref("piece_encoder")
        encoder = next(shim for layer in transformer.walk() for shim in layer.shims)._model
        quantise(encoder, lambda: list(self._nlp.pipe(self._doc(text.split()) for text in _CALIBRATION)))

    def analyse(self, sentences: Sequence[Sequence[str]]) -> Iterator[Analysis]:
        """Each sentence once, the longest first."""
        return (_analysis(sentences[index], doc) for index, doc in self._read(sentences, without=["ner"]))

    def annotate(self, sentences: Sequence[Sequence[str]]) -> list[Annotation]:
        """Each sentence's tree and entities, in the order given."""
        found = {
            index: _annotation(sentences[index], doc) for index, doc in self._read(sentences, without=[])
        }
        return [found[index] for index in range(len(sentences))]

    def _read(self, sentences: Sequence[Sequence[str]], without: list[str]) -> Iterator[tuple[int, Any]]:
        """In order of length, so that batches hold little padding."""
        docs = [self._doc(words) for words in sentences]
        sizes = [len(pieces.dataXd) for pieces in self._piece_encoder.predict(docs)]
        order = sorted(range(len(docs)), key=sizes.__getitem__, reverse=True)
        while order:
            count = max(1, _BATCH_PIECES // sizes[order[0]])
            batch, order = order[:count], order[count:]
            for index, doc in zip(
                batch, self._nlp.pipe((docs[i] for i in batch), disable=without), strict=True
            ):
                yield index, doc
                docs[index] = None

    def _doc(self, words: Sequence[str]) -> Any:
        from spacy.tokens import Doc

        straight = [word.translate(_STRAIGHT) for word in words]
        starts = [index == 0 for index in range(len(words))]
        return Doc(self._nlp.vocab, words=straight, spaces=_spaces(straight), sent_starts=starts)


def _spaces(words: Sequence[str]) -> list[bool]:
    """Whether a writer would put a space after each word; the transformer's pieces depend on it."""
    spaces, in_quotes = [True] * len(words), False
    for index, word in enumerate(words):
        is_quote = word == '"'
        if index and (word.lower() in JOINS_LEFT or (is_quote and in_quotes)):
            spaces[index - 1] = False
        if word in JOINS_RIGHT or (is_quote and not in_quotes):
            spaces[index] = False
        in_quotes ^= is_quote
    return spaces


def _analysis(words: Sequence[str], doc: Any) -> Analysis:
    pieces = doc._.trf_data.last_hidden_layer_state
    starts = np.cumsum(pieces.lengths) - pieces.lengths
    vectors = np.add.reduceat(pieces.dataXd, starts) / pieces.lengths[:, None]
    return Analysis(*_annotation(words, doc)[:4], vectors.astype(np.float16))


def _annotation(words: Sequence[str], doc: Any) -> Annotation:
    return Annotation(
        tuple(words),
        tuple(token.tag_ for token in doc),
        tuple(token.head.i for token in doc),
        tuple(token.dep_ for token in doc),
        tuple(f"{token.ent_iob_}-{token.ent_type_}" if token.ent_type_ else "O" for token in doc),
    )
