"""Loads a decoder's kernels before the first request needs them."""

import numpy as np

from ccgparse.decoders import Decoder
from ccgparse.decoders.options import USUAL_SEARCH, SearchOptions
from ccgparse.derivations.results import RankedParses
from ccgparse.grammar.tables import Tables
from ccgparse.model.scores import POS, Scores, ShortLists
from ccgparse.text.batch import bounds_of, from_tokens


def warm_up(decoder: Decoder, tables: Tables, options: SearchOptions = USUAL_SEARCH) -> RankedParses:
    """Some kernels run only on a parse, and some only without one: decode a sentence of each kind.

    A word that may have any category is a parse. The longest category alone is not.
    """
    names = tables.category_names[: len(tables.tags)]
    tags = np.array([*range(len(names)), names.index(max(names, key=len))], np.int16)
    categories = ShortLists(tags, np.zeros(len(tags), np.float32), bounds_of([len(names), 1]))
    labels = {name: np.zeros(2, np.uint8) for name in {POS, *decoder.labels}}
    return decoder.decode(from_tokens([["Owls"], ["of"]]), Scores.of(categories, **labels), options)
