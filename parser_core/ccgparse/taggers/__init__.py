"""From words to scores: the taggers' interfaces, and the table of their kinds."""

import logging
from collections.abc import Collection, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple, Protocol

from ccgparse.base.hardware import DeviceError, cuda_device
from ccgparse.model.folder import LARGE, LSTM, MAXENT, ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores
from ccgparse.taggers.checking import check_agreement, explaining_device_errors
from ccgparse.taggers.runs import Featuriser, Run
from ccgparse.text.batch import TokenBatch

logger = logging.getLogger(__name__)


class Tagger(Protocol):
    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        """Give each word the categories whose probability is at least `beam` times its best."""


class DeviceTagger(Tagger, Protocol):
    """Also works in two steps, so that the host can prepare one batch while the device runs another."""

    padding: int  # cells so far that held no word

    @property
    def reserved_bytes(self) -> int: ...

    def start(self, runs: Sequence[Run]) -> Any:
        """Give the device its work, without waiting for it. Longer runs should come first."""

    def wait(self, started: Any) -> None:
        """Sleep until `finish` need not, and raise only if it will. Another thread may call this."""

    def finish(self, started: Any) -> list[Scores]:
        """For the runs' words end to end, in parts of any size, each with its own runs' labels."""


class TaggerKind(NamedTuple):
    """Loaders by name, so that a kind's kernels and libraries are imported only if it is used."""

    on_cpu: str  # called with the folder
    on_device: str | None = None  # called with the folder and a PyTorch device
    reference: str | None = None  # the CPU tagger that a device must agree with, if not the usual one
    featuriser: str = "ccgparse.model.folder:ModelFolder.read_vocabulary"  # called with the folder
    is_heavy: bool = False  # too large for a copy in each worker, so it has a process even on a CPU
    efforts: tuple[int, int] = (0, 0)  # usual words that tagging a word adds to a queue: on a CPU, on a GPU
    tolerance: float = 0.05  # how far a GPU may move a probability


_LARGE = "ccgparse.taggers.large:load_large"
TAGGERS = {
    LSTM: TaggerKind(
        "ccgparse.taggers.lstm.cpu:CpuTagger",
        "ccgparse.taggers.lstm.cuda:CudaTagger",
        "ccgparse.taggers.lstm.reference:load_in_16_bits",
    ),
    MAXENT: TaggerKind("ccgparse.taggers.maxent.tagger:load_maxent"),
    # A CPU's 8 bits and a GPU's 16 may settle a near tie in the pipeline's tree differently.
    LARGE: TaggerKind(
        _LARGE,
        _LARGE,
        featuriser="ccgparse.taggers.large.spelling:SpellingVocabulary",
        is_heavy=True,
        efforts=(99, 29),
        tolerance=0.6,
    ),
}


def tagging_effort(folder: ModelFolder, device: str | None) -> int:
    return TAGGERS[folder.tagger].efforts[device not in (None, "cpu")]


def load_featuriser(folder: ModelFolder) -> Featuriser:
    return resolve_name(TAGGERS[folder.tagger].featuriser)(folder)


def load_tagger(folder: ModelFolder, device: str = "cpu") -> Tagger:
    """For a `--device` value. With `auto`, a GPU that cannot be used is logged and left alone."""
    if cuda := cuda_device(device):
        try:
            return load_device_tagger(folder, cuda)
        except DeviceError as error:
            if device != "auto":
                raise
            log_fallback(error)
    return resolve_name(TAGGERS[folder.tagger].on_cpu)(folder)


def load_device_tagger(folder: ModelFolder, device: str) -> DeviceTagger:
    """On a PyTorch device, which must start and agree with the CPU."""
    kind = TAGGERS[folder.tagger]
    if not kind.on_device:
        raise DeviceError(device, f"a {folder.tagger} tagger runs only on the CPU")
    if device == "cpu" and kind.on_device == kind.on_cpu:
        return resolve_name(kind.on_cpu)(folder)
    reference = resolve_name(kind.reference or kind.on_cpu)(folder)
    with explaining_device_errors(device):
        tagger: DeviceTagger = resolve_name(kind.on_device)(folder, device)
        check_agreement(tagger, reference, folder.labels, device, kind.tolerance)
    return tagger


def log_fallback(error: DeviceError) -> None:
    logger.warning("tagging on the CPU, since %s cannot be used: %s", error.device, error.cause)
