"""From words to scores: the taggers' interface, and the table of their kinds."""

from collections.abc import Collection
from pkgutil import resolve_name
from typing import NamedTuple, Protocol

from ccgparse.model.folder import LSTM, MAXENT, ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, Scores
from ccgparse.text.batch import TokenBatch


class Tagger(Protocol):
    def tag(self, batch: TokenBatch, beam: float = DEFAULT_BEAM, labels: Collection[str] = ()) -> Scores:
        """Give each word the categories whose probability is at least `beam` times its best."""


class TaggerKind(NamedTuple):
    """Loaders by name, so that a kind's kernels and libraries are imported only if it is used."""

    on_cpu: str  # called with the folder
    on_device: str | None = None  # called with the folder and a PyTorch device


TAGGERS = {
    LSTM: TaggerKind("ccgparse.taggers.lstm.cpu:CpuTagger", "ccgparse.taggers.lstm.cuda:CudaTagger"),
    MAXENT: TaggerKind("ccgparse.taggers.maxent.tagger:load_maxent"),
}


def load_tagger(folder: ModelFolder, device: str | None = None) -> Tagger:
    """A kind that has only a CPU path ignores `device`."""
    kind = TAGGERS[folder.tagger]
    if device and kind.on_device:
        return resolve_name(kind.on_device)(folder, device)
    return resolve_name(kind.on_cpu)(folder)
