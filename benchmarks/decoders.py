"""The section that sets the other decoders beside the default."""

import time

from benchmarks.bench import RATIO_SECONDS, Bench
from ccgparse import Parser
from ccgparse.decoders import offered_decoders


def decoders(bench: Bench) -> dict:
    """Raw sentences to JSON by each decoder, on one core."""
    seconds = dict.fromkeys(offered_decoders(bench.folder), 0.0)
    passes = dict.fromkeys(seconds, 0)
    with Parser.load(bench.folder.path, device=bench.device, workers=0) as parser:
        for decoder in seconds:
            parser.render(sentences=bench.sentences, format="json", decoder=decoder)
        # They take turns, so that a slow spell of the machine falls on all alike.
        while seconds[decoder := min(seconds, key=seconds.__getitem__)] < RATIO_SECONDS * bench.scale:
            started = time.perf_counter()
            parser.render(sentences=bench.sentences, format="json", decoder=decoder)
            seconds[decoder] += time.perf_counter() - started
            passes[decoder] += 1
    rates = {decoder: passes[decoder] * len(bench.sentences) / seconds[decoder] for decoder in seconds}
    return {
        "sentences_per_second": rates,
        "over_astar": {decoder: rate / rates["astar"] for decoder, rate in rates.items()},
    }
