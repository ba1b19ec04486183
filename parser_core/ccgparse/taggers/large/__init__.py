"""The large tagger: a small network of ours over a frozen transformer and its pipeline's tree."""

from typing import TYPE_CHECKING

from ccgparse.model.folder import ModelFolder
from ccgparse.taggers.large.installation import pipeline_path

if TYPE_CHECKING:
    from ccgparse.taggers.large.tagger import LargeTagger


def load_large(folder: ModelFolder, device: str = "cpu") -> "LargeTagger":
    pipeline_path()  # says what to install, before an import can fail
    from ccgparse.taggers.large.tagger import LargeTagger

    return LargeTagger(folder, device)
