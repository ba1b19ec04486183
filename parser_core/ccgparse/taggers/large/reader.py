"""What spaCy's transformer pipeline makes of sentences: word vectors, POS tags, a tree and entities."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from ccgparse.english.samples import CALIBRATION
from ccgparse.taggers.large.installation import pipeline_path
from ccgparse.taggers.large.linear_layers import has_quick_integers
from ccgparse.taggers.packing import split_by_words

# A CPU is quickest when a pass fits its caches. The size also bounds the memory of a pass.
_PASS_PIECES = {"cpu": 768, "cuda": 32_768}

Sentences = Sequence[Sequence[str]]


class Reading(NamedTuple):
    pos: tuple[str, ...]
    heads: tuple[int, ...]  # the root is its own head
    relations: tuple[str, ...]  # in the ClearNLP scheme of spaCy's English pipelines
    vectors: NDArray[np.float16]  # [word, width]
    entities: tuple[str, ...] | None = None  # O, B-TYPE or I-TYPE


class Reads(Protocol):
    def read(self, sentences: Sentences) -> list[Reading]:
        """One for each sentence, none of which may be empty."""


class Reader:
    """Runs the transformer itself, and hands the vectors to the pipeline's own tagger and parser.

    With no `dtype` it takes half precision on a GPU, and 8-bit products on a CPU that gains by them.
    """

    def __init__(
        self, device: torch.device | None = None, dtype: torch.dtype | None = None, *, entities: bool = False
    ) -> None:
        path, device = pipeline_path(), device or torch.device("cpu")
        # Imported only now that they are known to be installed.
        import spacy

        from ccgparse.taggers.large.subwords import Pieced
        from ccgparse.taggers.large.transformer import Transformer, read_transformer

        splitter, weights = read_transformer(path)
        self._pieced = lambda words: Pieced.of(words, splitter)
        self._pass_pieces = _PASS_PIECES[device.type]
        usual = torch.float16 if device.type == "cuda" else torch.float32
        self.transformer = Transformer(weights, device, dtype or usual)
        if device.type == "cpu" and dtype is None and has_quick_integers():
            self.transformer.quantise([self._pieced(text.split()).pieces for text in CALIBRATION])
        unused = ["transformer", "lemmatizer", "attribute_ruler", *([] if entities else ["ner"])]
        self._nlp = spacy.load(path, exclude=unused)

    def read(self, sentences: Sentences) -> list[Reading]:
        vectors = dict(self._vectors(sentences))
        return self._analyse([vectors[index] for index in range(len(sentences))])

    def _vectors(self, sentences: Sentences) -> Iterator[tuple[int, NDArray[np.float16]]]:
        pieced = [self._pieced(words) for words in sentences]
        sizes = np.array([len(one.pieces) for one in pieced], np.int64)
        for part in (
            split_by_words(np.argsort(sizes, kind="stable"), sizes, self._pass_pieces) if pieced else []
        ):
            windows = [pieced[index].pieces[window] for index in part for window in pieced[index].windows()]
            rows = self.transformer(windows).cpu().numpy()
            found = iter(np.split(rows, np.cumsum([len(window) for window in windows])))
            for index in part.tolist():
                own = [next(found) for _ in pieced[index].windows()]
                yield index, pieced[index].word_vectors(own).astype(np.float16)

    def _analyse(self, vectors: Sequence[NDArray[np.float16]]) -> list[Reading]:
        from spacy.tokens import Doc
        from spacy_curated_transformers.models.output import DocTransformerOutput
        from thinc.types import Ragged

        from ccgparse.taggers.large.transformer import WIDTH

        Doc.set_extension("trf_data", default=None, force=True)
        docs = []
        for rows in vectors:
            # These components see only vectors, and real words would fill spaCy's string table for ever.
            doc = Doc(self._nlp.vocab, ["word"] * len(rows), sent_starts=[True] + [False] * (len(rows) - 1))
            last_layer = Ragged(rows[:, -WIDTH:].astype(np.float32), np.ones(len(rows), np.int32))
            doc._.trf_data = DocTransformerOutput(all_outputs=[last_layer], last_layer_only=True)
            docs.append(doc)
        return [
            Reading(
                tuple(token.tag_ for token in doc),
                tuple(token.head.i for token in doc),
                tuple(token.dep_ for token in doc),
                rows,
                tuple(f"{t.ent_iob_}-{t.ent_type_}" if t.ent_type_ else "O" for t in doc)
                if self._nlp.has_pipe("ner")
                else None,
            )
            for doc, rows in zip(self._nlp.pipe(docs), vectors, strict=True)
        ]
