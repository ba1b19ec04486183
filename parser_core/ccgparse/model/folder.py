"""The model folder: reading and writing the tagger's files. See docs/model-format.md."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ccgparse.base.errors import InputError, ModelError, check_format
from ccgparse.base.writing import check_folder
from ccgparse.model.heads import LABEL_HEADS, Shapes, head_shapes, linear_shapes
from ccgparse.model.scores import ARCS, ENTITIES, POS, VECTORS
from ccgparse.model.settings import (
    FACT_ROWS,
    FACT_SIZE,
    POINTERS,
    VECTOR_WIDTH,
    NetworkSettings,
)
from ccgparse.model.stored_weights import Weights, packed, unpacked
from ccgparse.text.features import SHAPES, Vocabulary

FORMAT_VERSION = 3  # version 2 has only the words in 8 bits, and version 1 no arcs or entities either
MANIFEST = "model.json"
VOCABULARY = "vocabulary.json"
WEIGHTS = "weights.safetensors"
UD_FILE = "ud.safetensors"  # optional
LSTM, MAXENT, LARGE = TAGGERS = ("lstm", "maxent", "large")
DEFAULT_MODEL, LARGE_MODEL = SHIPPED_MODELS = ("en", "en-large")
MODEL_HELP = f"a model folder, or {LARGE_MODEL} for the best parses; default: {DEFAULT_MODEL}, the fastest"
_IN_8_BITS = ("words", "affixes", "from_vectors")


@dataclass(frozen=True, kw_only=True)
class ModelFolder:
    """A trained model on disk. Opening it reads only its manifest."""

    path: Path
    name: str
    categories: Sequence[str]
    tags: Mapping[str, Sequence[str]]  # by label: what the numbers in `Scores.labels` stand for
    tagger: str = LSTM
    settings: NetworkSettings = field(default_factory=NetworkSettings)  # a maxent tagger has none
    training: Mapping[str, Any]  # how it was trained, for people to read

    @classmethod
    def open(cls, path: str | Path | None = None) -> Self:
        """Open the model at `path`, or the default. A shipped model's name does, if no folder has it."""
        if path is None or (str(path) in SHIPPED_MODELS and not Path(path).is_dir()):
            path = _shipped_path(str(path or DEFAULT_MODEL))
        path = Path(path)
        if not path.is_dir():
            raise ModelError(f"there is no model folder at {path}")
        for name in (MANIFEST, VOCABULARY, WEIGHTS):
            if not (path / name).is_file():
                raise ModelError(f"{path} is not a model folder: it has no {name}")
        with reading(path / MANIFEST):
            manifest = json.loads((path / MANIFEST).read_text("utf-8-sig"))
            check_format(f"the model at {path}", manifest["format_version"], FORMAT_VERSION)
            if (tagger := manifest.get("tagger", LSTM)) not in TAGGERS:
                raise ModelError(f"the model at {path} has a tagger that this ccgparse lacks: {tagger!r}")
            return cls(
                path=path,
                name=manifest["name"],
                categories=list(manifest["categories"]),
                tags={label: list(manifest.get(head.tags, [])) for label, head in LABEL_HEADS.items()},
                tagger=tagger,
                settings=NetworkSettings(
                    **{"arc_size": 0, **(manifest["network"] if tagger != MAXENT else {})}
                ),
                training=manifest["training"],
            )

    @property
    def labels(self) -> frozenset[str]:
        """The one-a-word labels that its tagger can give."""
        return frozenset(filter(self.tags_of, self.tags))

    @property
    def labels_and_vectors(self) -> frozenset[str]:
        """All that an output may ask of its tagger."""
        return self.labels | {VECTORS} if self.has_ud else self.labels

    @cached_property
    def has_ud(self) -> bool:
        return self.tagger != MAXENT and (self.path / UD_FILE).is_file()

    @cached_property
    def reduction(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The weight and bias of the UD scorer's first layer, which the tagger applies."""
        if not self.has_ud:
            raise ModelError(f"the model {self.name} was trained without Universal Dependencies")
        with reading(path := self.path / UD_FILE), safetensors.safe_open(path, "np") as file:
            weight, bias = (
                file.get_tensor(f"reduce.{part}").astype(np.float32) for part in ("weight", "bias")
            )
        if bias.ndim != 1 or weight.shape != (bias.size, 2 * self.settings.state_size):
            raise ModelError(f"{path} does not belong with {WEIGHTS}")
        if not (np.isfinite(weight).all() and np.isfinite(bias).all()):
            raise ModelError(f"{path} holds weights that are not finite")
        return weight, bias

    @property
    def has_arcs(self) -> bool:
        return self.tagger != MAXENT and self.settings.arc_size > 0

    @property
    def pos_tags(self) -> Sequence[str]:
        return self.tags_of(POS)

    @property
    def entity_tags(self) -> Sequence[str]:
        return self.tags_of(ENTITIES)

    def tags_of(self, label: str) -> Sequence[str]:
        """Empty if the model lacks that head."""
        return self.tags.get(label, ())

    def read_word_lists(self) -> Vocabulary:
        with reading(self.path / VOCABULARY):
            lists = json.loads((self.path / VOCABULARY).read_text("utf-8-sig"))
            return Vocabulary(lists["words"], lists["affixes"])

    def read_vocabulary(self) -> Vocabulary:
        """The word lists, checked against the network's embeddings."""
        if self.tagger == MAXENT:
            raise ModelError(f"the model at {self.path} is a {self.tagger} tagger, and this needs an LSTM")
        vocabulary = self.read_word_lists()
        with reading(self.path / WEIGHTS), safetensors.safe_open(self.path / WEIGHTS, "np") as file:
            rows = [file.get_slice(f"{name}.weight").get_shape()[0] for name in ("words", "affixes")]
        if rows != [vocabulary.word_rows, vocabulary.affix_rows]:
            raise ModelError(f"{self.path / VOCABULARY} does not belong with {WEIGHTS}")
        return vocabulary

    def read_unchecked_weights(self) -> Weights:
        """In float32, whatever network they belong to."""
        with reading(self.path / WEIGHTS):
            return unpacked(safetensors.numpy.load_file(self.path / WEIGHTS))

    def read_weights(self) -> Weights:
        """The network's weights in float32, checked: compiled code trusts their shapes."""
        weights = self.read_unchecked_weights()
        with reading(self.path / WEIGHTS):
            expected = self._shapes(len(weights["words.weight"]), len(weights["affixes.weight"]))
        if {name: array.shape for name, array in weights.items()} != expected:
            raise ModelError(f"{self.path / WEIGHTS} is not the network that {MANIFEST} describes")
        if not all(np.isfinite(array).all() for array in weights.values()):
            raise ModelError(f"{self.path / WEIGHTS} holds weights that are not finite")
        return weights

    def write(self, vocabulary: Vocabulary, weights: Weights) -> None:
        """Write an LSTM's files."""
        self.write_files(vocabulary, safetensors.numpy.save(packed(weights, _IN_8_BITS)))

    def write_files(self, vocabulary: Vocabulary, weights: bytes) -> None:
        lists = {"words": vocabulary.words, "affixes": vocabulary.affixes}
        manifest = {
            "format_version": FORMAT_VERSION,
            "name": self.name,
            "tagger": self.tagger,
            **({"network": asdict(self.settings)} if self.tagger != MAXENT else {}),
            "training": dict(self.training),
            "categories": list(self.categories),
            **{head.tags: list(self.tags_of(label)) for label, head in LABEL_HEADS.items()},
        }
        self.path.mkdir(parents=True, exist_ok=True)
        (self.path / WEIGHTS).write_bytes(weights)
        (self.path / VOCABULARY).write_text(json.dumps(lists, separators=(",", ":")) + "\n")
        (self.path / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n")

    def _shapes(self, word_rows: int, affix_rows: int) -> Shapes:
        settings, state = self.settings, self.settings.state_size
        shapes: Shapes = {
            "words.weight": (word_rows, settings.word_size),
            "affixes.weight": (affix_rows, settings.affix_size),
            "shapes": (SHAPES, settings.shape_size),
            "boundaries": (2, settings.input_size()),
        }
        for cell in range(2 * settings.layers):
            shapes[f"cells.{cell}.input_weight"] = (settings.input_size(cell // 2), 3 * state)
            shapes[f"cells.{cell}.state_weight"] = (state, 3 * state)
            shapes[f"cells.{cell}.bias"] = (3 * state,)
            if settings.peepholes != "none":
                full = settings.peepholes == "full"
                shapes[f"cells.{cell}.peepholes"] = (2, state, state) if full else (2, state)
        shapes |= linear_shapes("hidden", settings.hidden_size, 2 * state)
        shapes |= linear_shapes("output", len(self.categories), settings.hidden_size)
        sizes = {label: len(tags) for label, tags in self.tags.items()} | {ARCS: settings.arc_size}
        for name in filter(sizes.get, sizes):
            shapes |= head_shapes(name, settings, sizes[name])
        if self.tagger == LARGE:
            shapes |= linear_shapes("from_vectors", settings.input_size(), VECTOR_WIDTH)
            shapes |= linear_shapes("from_facts", settings.input_size(), FACT_SIZE)
            shapes |= linear_shapes("trust", POINTERS, 2 * state)
            shapes["facts"] = (FACT_ROWS, FACT_SIZE)
        return shapes


def check_output(path: Path, *, may_replace: bool) -> None:
    check_folder(path, MANIFEST)
    if (path / MANIFEST).exists() and not may_replace:
        raise InputError(f"{path} already holds a model: give --overwrite to replace it")


def _shipped_path(name: str) -> Path:
    package = Path(__file__).resolve().parents[1]
    return (package if (package / "models").is_dir() else package.parents[1]) / "models" / name


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ModelError(f"{path} is damaged: it has no {error}") from error
    except (OSError, ValueError, TypeError, IndexError, safetensors.SafetensorError) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error
