"""The pipeline's own tagger, parser and entity recogniser, run on word vectors that we hand them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from numpy.typing import NDArray
from spacy.tokens import Doc
from spacy_curated_transformers.models.output import DocTransformerOutput
from thinc.api import NumpyOps, Ragged

from ccgparse.taggers.large.transformer import WIDTH

Tags = tuple[str, ...]


class _TorchProducts(NumpyOps):  # type: ignore[misc]
    """Thinc's own matrix product is several times slower on some processors."""

    def gemm(
        self, x: NDArray, y: NDArray, out: Any = None, trans1: bool = False, trans2: bool = False
    ) -> Any:
        left, right = torch.from_numpy(x.T if trans1 else x), torch.from_numpy(y.T if trans2 else y)
        return torch.mm(left, right, out=None if out is None else torch.from_numpy(out)).numpy()


class SpacyHeads:
    def __init__(self, pipeline: Path, *, entities: bool) -> None:
        unused = ["transformer", "lemmatizer", "attribute_ruler", *([] if entities else ["ner"])]
        self._nlp, self._has_entities = spacy.load(pipeline, exclude=unused), entities
        for _, component in self._nlp.pipeline:
            for layer in component.model.walk():
                layer.ops = _TorchProducts()
        Doc.set_extension("trf_data", default=None, force=True)

    def __call__(
        self, vectors: Sequence[NDArray[np.float16]]
    ) -> Iterator[tuple[Tags, tuple[int, ...], Tags, Tags | None]]:
        """Each sentence's POS tags, heads, relations and entities."""
        name = self._nlp.vocab.strings.__getitem__
        for doc in self._nlp.pipe(map(self._doc, vectors)):
            pos, offsets, relations = doc.to_array(["TAG", "HEAD", "DEP"]).T
            heads = offsets.astype(np.int64) + np.arange(len(doc))
            entities = (f"{word.ent_iob_}-{word.ent_type_}" if word.ent_type_ else "O" for word in doc)
            yield (
                tuple(map(name, pos.tolist())),
                tuple(heads.tolist()),
                tuple(map(name, relations.tolist())),
                tuple(entities) if self._has_entities else None,
            )

    def _doc(self, rows: NDArray[np.float16]) -> Doc:
        # The components see only vectors, and real words would fill spaCy's string table for ever.
        doc = Doc(self._nlp.vocab, ["word"] * len(rows), sent_starts=[True] + [False] * (len(rows) - 1))
        widened = torch.from_numpy(rows[:, -WIDTH:]).float().numpy()  # far faster than NumPy
        last_layer = Ragged(widened, np.ones(len(rows), np.int32))
        doc._.trf_data = DocTransformerOutput(all_outputs=[last_layer], last_layer_only=True)
        return doc
