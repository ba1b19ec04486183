"""Which decoders a model folder can run, and their searchers, whose kernels load only when asked for."""

from contextlib import suppress

from ccgparse.base.errors import InputError, ModelError, explaining_cache_errors
from ccgparse.decoders.astar.searcher import Searcher
from ccgparse.decoders.chart.model import load_parse_model, require_decoder
from ccgparse.decoders.options import DECODERS
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder


def check_decoder(folder: ModelFolder, decoder: str, *, read: bool = False) -> None:
    """Refuse a decoder whose parse model is missing or, with `read`, damaged."""
    require_decoder(folder.path, decoder)
    if read:
        load_parse_model(folder.path, decoder)


def offered_decoders(folder: ModelFolder) -> list[str]:
    offered = []
    for decoder in DECODERS:
        with suppress(InputError):
            check_decoder(folder, decoder)
            offered.append(decoder)
    return offered


def load_searcher(folder: ModelFolder, tables: Tables, decoder: str) -> Searcher:
    if decoder == "astar":
        return Searcher(tables)
    with explaining_cache_errors():
        from ccgparse.decoders.chart.searcher import searcher_for
    try:
        return searcher_for(folder, tables, decoder)
    except InputError as error:  # the request was checked, so the folder has changed since
        raise ModelError(str(error)) from None
