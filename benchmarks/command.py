"""The benchmark's command line."""

import argparse
import json
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks import (
    choices,
    depccg_peer,
    gpu_path,
    large,
    library,
    machine,
    plots,
    service,
    stages,
    tagging,
)
from benchmarks.bench import Bench
from benchmarks.load import read_corpus
from ccgparse.base.errors import CcgError, InputError
from ccgparse.base.writing import write_whole
from ccgparse.model.folder import ModelFolder

SECTIONS = {
    "http": service.http,
    "gpu": gpu_path.against_cpu,
    "gpu-host": gpu_path.host,
    "latency": service.latency,
    "library": library.library,
    "stages": stages.stages,
    "search": stages.search,
    "decoders": choices.decoders,
    "formats": choices.formats,
    "large": large.large,
    "depccg": depccg_peer.compare,
    "scaling": stages.scaling,
    "tagger": tagging.tagger,
    "kernels": tagging.kernels,
    "memory": library.memory,
    "startup": library.startup,
}
_USUAL = [name for name in SECTIONS if name != "gpu"]  # which is slow without one


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        epilog="sections:\n" + "\n".join(f"  {name:9}{run.__doc__}" for name, run in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("corpus", type=Path, help="one untokenised sentence a line")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=_USUAL, metavar="NAME")
    parser.add_argument("--model", help="a model folder; default: the shipped model")
    parser.add_argument("--device", default="cpu", help="cpu (the default) or cuda[:N]")
    parser.add_argument("--output", type=Path, default=Path("benchmark-results"), help="default: %(default)s")
    parser.add_argument("--sentences", type=int, default=2000, help="use the first N; default: %(default)s")
    parser.add_argument("--scale", type=float, default=1, help="multiplies durations; under 1, only a trial")
    return parser.parse_args()


def main() -> int:
    try:
        _run(_arguments())
    except (CcgError, OSError, UnicodeDecodeError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        return 1
    return 0


def _run(args: argparse.Namespace) -> None:
    if args.device != "cpu" and not args.device.startswith("cuda"):
        raise InputError(f"the device must be cpu or cuda[:N], not {args.device!r}")
    sentences = read_corpus(args.corpus)[: args.sentences]
    if not sentences:
        raise InputError(f"{args.corpus} has no sentences")
    bench = Bench(sentences, ModelFolder.open(args.model), args.device, args.scale)
    report: dict = {
        "date": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": machine.describe(bench),
        "model": bench.folder.name,
        "device": bench.device,
        "corpus": {"name": args.corpus.name, "sentences": len(sentences), "words": bench.batch.n_words},
        "scale": bench.scale,
        "sections": {},
    }
    args.output.mkdir(parents=True, exist_ok=True)
    for name in args.sections:
        started = time.perf_counter()
        result = report["sections"][name] = _rounded(SECTIONS[name](bench))
        print(f"{name} ({time.perf_counter() - started:.0f} s): {json.dumps(result)}", flush=True)
        write_whole(args.output / "results.json", json.dumps(report, indent=1) + "\n")
    plots.draw(report, args.output)
    print(f"wrote results.json and plots to {args.output}")


def _rounded(result: dict) -> dict:
    return json.loads(json.dumps(result), parse_float=lambda text: float(f"{float(text):.5g}"))
