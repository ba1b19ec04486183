"""What a GPU is checked against when it starts."""

from ccgparse.model.folder import ModelFolder
from ccgparse.taggers.lstm.cpu import CpuTagger
from ccgparse.taggers.lstm.products import SHORTS


def load_in_16_bits(folder: ModelFolder) -> CpuTagger:
    """The 8-bit tagger's own error is most of what a GPU is allowed."""
    return CpuTagger(folder, SHORTS)
