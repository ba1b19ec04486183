"""This checkout against another, on one core: python -m benchmarks.release CHECKOUT CORPUS

Each side parses raw sentences to JSON with its own code, and they take turns. Before that, each runs the
command on one sentence, on all cores: with an empty compile cache, and then with a full one.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.bench import RATIO_SECONDS
from benchmarks.load import read_corpus

# Uses the public interface alone, so that any release can run it. Each line of input asks for one pass.
_SIDE = """
import json, sys, time, ccgparse
model, sentences = json.loads(input())
with ccgparse.Parser.load(model, device="cpu", workers=0) as parser:
    for _ in sys.stdin:
        started = time.perf_counter()
        parser.render(sentences=sentences, format="json")
        print(time.perf_counter() - started, flush=True)
"""


def _start(checkout: Path, model: Path | None, sentences: list[str]) -> subprocess.Popen[str]:
    side = subprocess.Popen(
        [sys.executable, "-P", "-c", _SIDE],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, "PYTHONPATH": str(checkout / "parser_core")},
    )
    print(json.dumps([str(model or checkout / "models/en"), sentences]), file=side.stdin)
    return side


def _one_pass(side: subprocess.Popen[str]) -> float:
    assert side.stdout
    print(file=side.stdin, flush=True)
    return float(side.stdout.readline())


def _starts(checkout: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        paths = {"PYTHONPATH": str(checkout / "parser_core"), "NUMBA_CACHE_DIR": cache}
        command, seconds = [sys.executable, "-P", "-m", "ccgparse", "parse"], []
        for _ in range(6):
            started = time.perf_counter()
            subprocess.run(
                command, input=b"Owls hunt mice.", env=os.environ | paths, capture_output=True, check=True
            )
            seconds.append(time.perf_counter() - started)
    return {"first": seconds[0], "warm": statistics.median(seconds[1:])}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.release", description=__doc__)
    parser.add_argument("checkout", type=Path, help="of the other release")
    parser.add_argument("corpus", type=Path, help="one untokenised sentence a line")
    parser.add_argument("--model", type=Path, help="for this side; default: each side's shipped model")
    args = parser.parse_args()
    sentences = read_corpus(args.corpus)
    starts = {"this": _starts(Path(__file__).parents[1]), "other": _starts(args.checkout)}
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with ExitStack() as stack:
        sides = {
            "this": stack.enter_context(_start(Path(__file__).parents[1], args.model, sentences)),
            "other": stack.enter_context(_start(args.checkout, None, sentences)),
        }
        for side in sides.values():
            _one_pass(side)
        seconds, passes = dict.fromkeys(sides, 0.0), 0
        while min(seconds.values()) < RATIO_SECONDS:
            seconds = {name: seconds[name] + _one_pass(side) for name, side in sides.items()}
            passes += 1
    rates = {name: passes * len(sentences) / total for name, total in seconds.items()}
    print(
        json.dumps(
            {"sentences_per_second": rates, "ratio": rates["this"] / rates["other"], "start_seconds": starts}
        )
    )


if __name__ == "__main__":
    main()
