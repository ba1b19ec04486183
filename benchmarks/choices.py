"""The sections that set other decoders and formats beside the default."""

import time
from collections.abc import Mapping
from typing import Any

from benchmarks.bench import RATIO_SECONDS, Bench
from ccgparse import Parser
from ccgparse.decoders import offered_decoders
from ccgparse.results.sentence import DEFAULT_FIELDS

_FORMATS = ("json", "auto", "deps", "supertags", "conll", "ud", "facts", "clauses")


def decoders(bench: Bench) -> dict:
    """Raw sentences to JSON by each decoder, on one core."""
    rates = rates_of(
        bench, {name: {"format": "json", "decoder": name} for name in offered_decoders(bench.folder)}
    )
    return {
        "sentences_per_second": rates,
        "over_astar": {name: rate / rates["astar"] for name, rate in rates.items()},
    }


def formats(bench: Bench) -> dict:
    """Raw sentences to the commonest formats, on one core."""
    with_predicates = {"format": "json", "fields": [*DEFAULT_FIELDS, "predicates"]}
    options = {name: {"format": name} for name in filter(bench.can_write, _FORMATS)}
    rates = rates_of(bench, options | {"predicates": with_predicates})
    return {
        "sentences_per_second": rates,
        "over_json": {name: rate / rates["json"] for name, rate in rates.items()},
    }


def rates_of(bench: Bench, choices: Mapping[str, dict[str, Any]]) -> dict[str, float]:
    """They take turns, so that a slow spell of the machine falls on all alike."""
    seconds, passes = dict.fromkeys(choices, 0.0), dict.fromkeys(choices, 0)
    with Parser.load(bench.folder.path, device=bench.device, workers=0) as parser:
        for options in choices.values():
            parser.render(sentences=bench.sentences, **options)
        while seconds[name := min(seconds, key=seconds.__getitem__)] < RATIO_SECONDS * bench.scale:
            started = time.perf_counter()
            parser.render(sentences=bench.sentences, **choices[name])
            seconds[name] += time.perf_counter() - started
            passes[name] += 1
    return {name: passes[name] * len(bench.sentences) / seconds[name] for name in choices}
