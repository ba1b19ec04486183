"""The start of a process that parses. As a program, it compiles the search for such a process."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ccgparse.base.compiling import Compilation, compiling
from ccgparse.base.gc_pause import gc_paused
from ccgparse.decoders import load_decoder
from ccgparse.decoders.warming import warm_up
from ccgparse.derivations.analysis import Analysis
from ccgparse.formats import make_writer
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder


@contextmanager
def starting(model: Path, decoder: str) -> Iterator[Compilation]:
    with gc_paused(), compiling([__name__, str(model), decoder]) as compilation:
        yield compilation


if __name__ == "__main__":
    gc.disable()
    folder = ModelFolder.open(sys.argv[1])
    tables = load_tables(folder.path)
    ranked = warm_up(load_decoder(sys.argv[2], folder=folder, tables=tables), tables)
    make_writer("json", None, folder, tables).write(Analysis(ranked.batch, ranked.scores, ranked.parses))
    os._exit(0)  # its parent is waiting, and there is nothing to tidy
