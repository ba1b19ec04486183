"""Whether a device starts, and gives the CPU's scores."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError, ModelError
from ccgparse.base.hardware import DeviceError
from ccgparse.english.samples import DEVICE_CHECK
from ccgparse.model.scores import ShortLists
from ccgparse.text.tokeniser import tokenise_sentences

if TYPE_CHECKING:
    from ccgparse.taggers import Tagger

MIN_SAME_LABELS = 0.9  # half precision may turn a near tie


@contextmanager
def explaining_device_errors(device: str) -> Iterator[None]:
    """PyTorch has no one class for an old driver, an unsupported card or a full one."""
    try:
        yield
    except (DeviceError, ModelError):
        raise
    except Exception as error:
        first_line = str(error).strip().partition("\n")[0].rstrip(".")
        cause = first_line if isinstance(error, InputError) else f"{type(error).__name__}: {first_line}"
        raise DeviceError(device, cause) from error


def check_agreement(
    tagger: "Tagger", reference: "Tagger", labels: Collection[str], device: str, tolerance: float
) -> None:
    batch = tokenise_sentences(DEVICE_CHECK)
    found, expected = tagger.tag(batch, labels=labels), reference.tag(batch, labels=labels)
    for name, lists in expected.lists.items():
        size = 1 + int(max(lists.numbers.max(), found.lists[name].numbers.max()))
        gap = np.abs(_probabilities(found.lists[name], size) - _probabilities(lists, size)).max()
        if not gap <= tolerance:  # true of NaN too
            raise DeviceError(device, f"its {name} disagree with the CPU's, by a probability of {gap:.2f}")
    for name, wanted in expected.labels.items():
        if np.mean(found.labels[name] == wanted) < MIN_SAME_LABELS:
            raise DeviceError(device, f"its {name} labels disagree with the CPU's")


def _probabilities(lists: ShortLists, size: int) -> NDArray[np.float32]:
    table = np.zeros((len(lists.sizes), size), np.float32)
    table[np.repeat(np.arange(len(table)), lists.sizes), lists.numbers] = np.exp(np.minimum(lists.scores, 0))
    return table
