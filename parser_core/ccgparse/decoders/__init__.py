"""From scores to derivations: what every decoder does, and the table of them.

A decoder's kernels load only when it does, so nothing here imports one.
"""

from collections.abc import Sequence
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError, ModelError, explaining_cache_errors
from ccgparse.decoders.forests.model import load_parse_model, parse_model_path
from ccgparse.derivations.results import RankedParses, Status

if TYPE_CHECKING:
    from ccgparse.decoders.options import Constraints, SearchOptions
    from ccgparse.grammar.tables import Tables
    from ccgparse.model.folder import ModelFolder
    from ccgparse.model.scores import Scores
    from ccgparse.text.batch import TokenBatch

MAX_STEPS = 1_000_000  # the budget of one search


class Decoder(Protocol):
    labels: frozenset[str]  # those that the scores must carry

    def decode(
        self,
        batch: "TokenBatch",
        scores: "Scores",
        options: "SearchOptions" = ...,
        constraints: "Sequence[Constraints | None] | None" = None,
        seconds: float = ...,
    ) -> RankedParses:
        """Parse each sentence, under its own entry of `constraints`. None has any effect on another.

        A pass that spends its `Allowance` of `seconds` ends there, and the later sentences get no rows.
        """


class DecoderEntry(NamedTuple):
    loader: str  # "module:function", which makes a `Decoder` from its name, a model folder and tables
    effort: int  # roughly how many default searches it costs
    ranks: bool = False  # whether it can give more than one parse
    needs_parse_model: bool = False


DEFAULT_DECODER = "astar"
DECODERS = {
    DEFAULT_DECODER: DecoderEntry("ccgparse.decoders.astar.decoder:load", effort=1, ranks=True),
    "cky": DecoderEntry("ccgparse.decoders.forests.decoder:load", effort=3),
    "combined": DecoderEntry("ccgparse.decoders.forests.decoder:load", effort=4, needs_parse_model=True),
}
NBEST_DECODERS = [name for name, entry in DECODERS.items() if entry.ranks]


def check_decoder(folder: "ModelFolder", name: str, *, read: bool = False) -> None:
    """Refuse a decoder whose parse model is missing or, with `read`, damaged."""
    if DECODERS[name].needs_parse_model and not parse_model_path(folder.path, name).is_file():
        raise InputError(
            f"the {name} decoder needs a parse model, and this model has none: "
            "`ccgparse train-parser` adds one"
        )
    if read:
        load_parse_model(folder.path, name)


def offered_decoders(folder: "ModelFolder") -> list[str]:
    offered = []
    for name in DECODERS:
        with suppress(InputError):
            check_decoder(folder, name)
            offered.append(name)
    return offered


def load_decoder(name: str, folder: "ModelFolder", tables: "Tables") -> Decoder:
    try:
        check_decoder(folder, name)
    except InputError as error:  # the request was checked, so the folder has changed since
        raise ModelError(str(error)) from None
    with explaining_cache_errors():
        decoder: Decoder = resolve_name(DECODERS[name].loader)(name, folder, tables)
    return decoder


def sentences_to_widen(ranked: RankedParses) -> NDArray[np.int32]:
    """Those with no parse that more categories might give one. More would not help a spent budget."""
    return ranked.sentences[(ranked.parses.status == Status.FRAGMENTS) & (ranked.parses.steps < MAX_STEPS)]
