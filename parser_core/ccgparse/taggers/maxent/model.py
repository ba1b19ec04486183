"""A maximum-entropy Markov model's weights, and their file. See docs/model-format.md."""

import json
from typing import Any, NamedTuple

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray

from ccgparse.base.errors import ModelError
from ccgparse.model.folder import MANIFEST, VOCABULARY, WEIGHTS, ModelFolder, reading
from ccgparse.taggers.maxent.templates import compile_templates
from ccgparse.text.features import Vocabulary

# The tagger multiplies one exp(weight) a template, and these limits keep the product within float64.
MAX_WEIGHT = 12.0
MAX_TEMPLATES = 56

_STORED = {"keys": np.int64, "bounds": np.int64, "tags": np.uint16, "weights": np.float16}


class MarkovModel(NamedTuple):
    """P(tag | the two tags before it, the sentence) is a softmax of the sums of its features' weights.

    The key `keys[i]` has weights only for the tags that training saw with it: `bounds[i]:bounds[i + 1]`.
    So they are also the tag dictionary: that of the first template, "word", for the vocabulary's first
    `dictionary_words` words, and that of the second for all others.
    """

    templates: list[str]
    n_tags: int
    dictionary_words: int
    outside_dictionary: float  # what a tag's probability is multiplied by if the dictionary lacks it
    keys: NDArray[np.int64]
    bounds: NDArray[np.int64]
    tags: NDArray[np.uint16]
    weights: NDArray[np.float16]


class MaxentModel(NamedTuple):
    vocabulary: Vocabulary
    pos: MarkovModel
    categories: MarkovModel


def write_model(folder: ModelFolder, model: MaxentModel) -> None:
    arrays: dict[str, NDArray[Any]] = {}
    header: dict[str, Any] = {"vocabulary": _sizes(model.vocabulary)}
    for name, part in (("pos", model.pos), ("categories", model.categories)):
        arrays |= {f"{name}.{field}": getattr(part, field) for field in _STORED}
        header[name] = {field: value for field, value in part._asdict().items() if field not in _STORED}
    folder.write_files(model.vocabulary, safetensors.numpy.save(arrays, {"maxent": json.dumps(header)}))


def read_model(folder: ModelFolder) -> MaxentModel:
    vocabulary, path = folder.read_word_lists(), folder.path / WEIGHTS
    with reading(path), safetensors.safe_open(path, "np") as file:
        header = json.loads((file.metadata() or {})["maxent"])
        pos, categories = (
            _checked(MarkovModel(**header[name], **{f: file.get_tensor(f"{name}.{f}") for f in _STORED}))
            for name in ("pos", "categories")
        )
        if header["vocabulary"] != _sizes(vocabulary):
            raise ModelError(f"{folder.path / VOCABULARY} does not belong with {WEIGHTS}")
    if (pos.n_tags, categories.n_tags) != (len(folder.pos_tags), len(folder.categories)):
        raise ModelError(f"{path} is not the tagger that {MANIFEST} describes")
    return MaxentModel(vocabulary, pos, categories)


def _sizes(vocabulary: Vocabulary) -> list[int]:
    return [len(vocabulary.words), len(vocabulary.affixes)]


def _checked(model: MarkovModel) -> MarkovModel:
    """Compiled code trusts all this."""
    if not (2 <= len(model.templates) <= MAX_TEMPLATES and all(type(t) is str for t in model.templates)):
        raise ValueError(f"it must name from 2 to {MAX_TEMPLATES} feature templates")
    compile_templates(model.templates)
    if not (
        type(model.n_tags) is type(model.dictionary_words) is int and 1e-9 <= model.outside_dictionary <= 1
    ):
        raise ValueError("its settings are out of range")
    bounds = model.bounds
    if not (
        all(getattr(model, f).dtype == kind and getattr(model, f).ndim == 1 for f, kind in _STORED.items())
        and len(bounds) == len(model.keys) + 1
        and bounds[0] == 0
        and bounds[-1] == len(model.tags) == len(model.weights)
        and (bounds[:-1] <= bounds[1:]).all()
        and model.tags.max(initial=0) < model.n_tags
        and np.isin(np.flatnonzero(model.tags[1:] <= model.tags[:-1]) + 1, bounds).all()  # a key's tags rise
    ):
        raise ValueError("its arrays do not fit together")
    if not (np.abs(model.weights) <= MAX_WEIGHT).all():
        raise ValueError(f"it holds weights that are not between -{MAX_WEIGHT:g} and {MAX_WEIGHT:g}")
    return model
