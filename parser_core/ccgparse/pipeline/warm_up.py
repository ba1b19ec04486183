"""Loads kernels before a request needs them. As a program, it compiles the search on a second core."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ccgparse.base.compiling import Compilation, compiling
from ccgparse.base.gc_pause import gc_paused
from ccgparse.decoders import Decoder, load_decoder
from ccgparse.decoders.options import USUAL_SEARCH, SearchOptions
from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import RankedParses
from ccgparse.formats import make_writer
from ccgparse.grammar.tables import Tables, load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import POS, Scores, ShortLists
from ccgparse.text.batch import bounds_of, from_tokens


@contextmanager
def starting(model: Path, decoder: str) -> Iterator[Compilation]:
    with gc_paused(), compiling([__name__, str(model), decoder]) as compilation:
        yield compilation


def warm_up(decoder: Decoder, tables: Tables, options: SearchOptions = USUAL_SEARCH) -> RankedParses:
    """Some kernels run only on a parse, and some only without one: decode a sentence of each kind.

    A word that may have any category is a parse. The longest category alone is not.
    """
    names = tables.category_names[: len(tables.tags)]
    tags = np.array([*range(len(names)), names.index(max(names, key=len))], np.int16)
    categories = ShortLists(tags, np.zeros(len(tags), np.float32), bounds_of([len(names), 1]))
    labels = {name: np.zeros(2, np.uint8) for name in {POS, *decoder.labels}}
    return decoder.decode(from_tokens([["Owls"], ["of"]]), Scores.of(categories, **labels), options)


if __name__ == "__main__":
    gc.disable()
    folder = ModelFolder.open(sys.argv[1])
    tables = load_tables(folder.path)
    ranked = warm_up(load_decoder(sys.argv[2], folder=folder, tables=tables), tables)
    make_writer("json", None, folder, tables).write(Analysis(ranked.batch, ranked.scores, ranked.parses))
    os._exit(0)  # its parent is waiting, and there is nothing to tidy
