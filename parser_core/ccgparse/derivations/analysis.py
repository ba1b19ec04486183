"""What a writer is given, and the names of what an output may ask for."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ccgparse.derivations.results import ParseBatch
from ccgparse.model.scores import Scores
from ccgparse.text.batch import TokenBatch

# A field or a format asks for these by name, as it does for a tagger's labels, such as POS.
LEMMAS = "lemmas"  # a model's lemma rules
MEANINGS = "meanings"  # a model's lexicon of meanings
HEADS, GRAPH, RELATIONS, PREDICATES = "heads", "graph", "relations", "predicates"  # steps
UD_TREE, UD = "ud_tree", "ud"  # steps


class Analysis(NamedTuple):
    """A batch after the search, with one parse for each of its sentences."""

    batch: TokenBatch
    scores: Scores
    parses: ParseBatch
    found: Mapping[str, Any] = {}  # the arrays of each step that has run, by its name
