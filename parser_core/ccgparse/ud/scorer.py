"""A model's scorer of Universal Dependencies: its labels, its weights and its file."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors
import safetensors.numpy

from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import whole_file
from ccgparse.model.folder import UD_FILE, WEIGHTS, ModelFolder, reading
from ccgparse.model.heads import Shapes, linear_shapes
from ccgparse.model.stored_weights import Weights, packed, unpacked
from ccgparse.text.features import AFFIX_KINDS, SHAPES

FORMAT_VERSION = 1
SIZE_STEP = 32  # every width is a multiple of this
MAX_RELATIONS, MAX_TAGS = 256, 4096
# Every scorer has these first. A sentence with no parse gets them.
ROOT, UNSPECIFIED, NO_TAG = "root", "dep", ("X", "")

ATTACHMENTS = 40  # ways in which a word's phrase joins its governor's
PAIR_ROWS = 182  # of the embeddings of a word and a candidate for its head
NEIGHBOURS = 4  # a word hears itself, its governor, and its children on either side
CEILING = 6.0  # of every layer's output, so that it can be stored as an integer at a fixed scale


class Labels(NamedTuple):
    """What the scorer's numbers stand for. It gives the first two, and reads the rest."""

    relations: Sequence[str]
    tags: Sequence[tuple[str, str]]  # UPOS and FEATS, which is "" if there are none
    words: Sequence[str]
    affixes: Sequence[str]
    categories: Sequence[str]
    pos: Sequence[str]

    def first_rows(self) -> list[int]:
        """Of each kind of feature in `features.weight`, and then its length."""
        spellings = 1 + len(self.words), AFFIX_KINDS + len(self.affixes), SHAPES
        categories = 1 + len(self.categories)  # once for words, and once for the phrases that they head
        return [0, *accumulate((*spellings, categories, categories, ATTACHMENTS, 1 + len(self.pos)))]


class Sizes(NamedTuple):
    word: int = 128
    layers: int = 2
    arc: int = 64
    label: int = 128


class UdScorer(NamedTuple):
    labels: Labels
    sizes: Sizes
    weights: Weights

    @classmethod
    def open(cls, folder: ModelFolder) -> Self:
        """In float32, and checked: compiled code trusts the shapes."""
        path = folder.path / UD_FILE
        if not path.is_file():
            raise ModelError(
                f"the model at {folder.path} gives no Universal Dependencies: it has no {UD_FILE}"
            )
        with reading(path), safetensors.safe_open(path, "np") as file:
            header = json.loads((file.metadata() or {})["ud"])
            check_format(path, header["format_version"], FORMAT_VERSION)
            if header["tagger"] != _digest(folder):
                raise ModelError(f"{path} was trained for other weights or categories than this model's")
            labels = Labels(**header["labels"])
            labels = labels._replace(tags=[(upos, features) for upos, features in labels.tags])
            weights = unpacked({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
            scorer = cls(labels, Sizes(**header["sizes"]), weights)
            if not scorer._is_sound(2 * folder.settings.state_size):
                raise ModelError(f"{path} is damaged: its weights do not fit its labels and sizes")
        return scorer

    def write(self, folder: ModelFolder) -> None:
        """The file is tied to the folder's tagger."""
        stored = packed(self.weights, ["features"])
        header: Mapping[str, Any] = {
            "format_version": FORMAT_VERSION,
            "tagger": _digest(folder),
            "sizes": self.sizes._asdict(),
            "labels": self.labels._asdict(),
        }
        with whole_file(folder.path / UD_FILE) as file:
            file.write(safetensors.numpy.save(stored, {"ud": json.dumps(header, separators=(",", ":"))}))

    def _is_sound(self, states: int) -> bool:
        (relations, tags, *_), (word, _, arc, label) = self.labels, self.sizes
        return (
            all(size > 0 and size % SIZE_STEP == 0 for size in (word, arc, label))
            and 0 < self.sizes.layers < len(self.weights)
            and (*relations[:2], *tags[:1]) == (ROOT, UNSPECIFIED, NO_TAG)
            and len(relations) <= MAX_RELATIONS
            and len(tags) <= MAX_TAGS
            and {name: array.shape for name, array in self.weights.items()} == self._shapes(states)
            and all(np.isfinite(array).all() for array in self.weights.values())
        )

    def _shapes(self, states: int) -> Shapes:
        (word, layers, arc, label), relations, tags = self.sizes, *map(len, self.labels[:2])
        shapes = linear_shapes("reduce", word, states)
        shapes["features.weight"] = (self.labels.first_rows()[-1], word)
        for layer in range(layers):
            shapes |= linear_shapes(f"layers.{layer}", word, NEIGHBOURS * word)
        shapes |= linear_shapes("arc_roles", 2 * arc, word)
        shapes |= {"arc_pairs": (PAIR_ROWS, arc), "additive": (arc,), "multiplicative": (arc,)}
        shapes |= linear_shapes("label", label, 2 * word) | {"label_pairs": (PAIR_ROWS, label)}
        shapes |= linear_shapes("relations", relations, label) | linear_shapes("tags", tags, label)
        return shapes | {
            "allowed_tags": (relations, tags),
            "allowed_sides": (3, relations),
            "allowed_children": (relations, relations),
            "allowed_siblings": (relations, relations),
        }


def _digest(folder: ModelFolder) -> str:
    with (folder.path / WEIGHTS).open("rb") as file:
        digest = hashlib.file_digest(file, "sha256")
    digest.update(" ".join(folder.categories).encode())
    return digest.hexdigest()
