"""Measures `ccgparse corpus` on a text file: python -m benchmarks.corpus FILE. See docs/scaling.md."""

import argparse
import json
import lzma
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.bench import Bench
from benchmarks.corpus_cluster import RAY_ENVIRONMENT, TwoNodes
from benchmarks.machine import describe
from ccgparse import Parser
from ccgparse.base.hardware import usable_cores
from ccgparse.base.writing import write_whole
from ccgparse.corpus.inputs import file_digest
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline
from ccgparse.taggers import load_tagger
from ccgparse.text.splitter import split_text

SECTIONS = ("library", "parquet", "stages", "memory", "ray", "kill")
_SHARDS = 40
_STAGE_CHARACTERS = 500_000


@dataclass
class Trial:
    text: str
    model: ModelFolder
    scratch: Path
    cores: int

    def __post_init__(self) -> None:
        self.shard_size = max(1000, len(self.text) // _SHARDS)
        for name, text in ("whole", self.text), ("tenth", self.text[: len(self.text) // 10]):
            (self.scratch / f"{name}.txt.xz").write_bytes(lzma.compress(text.encode(), preset=1))

    def command(self, output: str, *options: str, input: str = "whole") -> list[str]:
        command = [sys.executable, "-m", "ccgparse", "corpus", str(self.scratch / f"{input}.txt.xz")]
        command += ["--output", str(self.scratch / output), "--shard-size", str(self.shard_size)]
        command += ["--model", str(self.model.path), "--device", "cpu", "--workers", str(self.cores)]
        return [*command, *options]

    def digests(self, output: str) -> dict[str, str]:
        return {path.name: file_digest(path) for path in (self.scratch / output).glob("shards/*")}


def job(trial: Trial, name: str, *options: str) -> dict:
    """Start-up aside, a job lasts from when its first shard is begun until its last is written."""
    output, command = trial.scratch / name, trial.command(name, *options)
    launched = time.time()
    with subprocess.Popen(command, env=os.environ | RAY_ENVIRONMENT) as process:
        while process.poll() is None and not _has_begun(output):
            time.sleep(0.01)
        begun = time.time()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    shards = [path.stat() for path in output.glob("shards/*")]
    seconds = max(shard.st_mtime for shard in shards) - begun
    counts = json.loads((output / "manifest.json").read_bytes())["counts"]
    return {
        "sentences_per_second": counts["sentences"] / seconds,
        "words_per_second": counts["words"] / seconds,
        "start_up_seconds": begun - launched,
        "seconds": seconds,
        "shards": len(shards),
        "bytes_a_word": sum(shard.st_size for shard in shards) / counts["words"],
        **counts,
    }


def _has_begun(output: Path) -> bool:
    # The manifest too is a partial file at first.
    return (output / "manifest.json").exists() and any(output.glob(".work/*.partial"))


def library_rate(trial: Trial) -> float:
    """`Parser.stream` on the same sentences, already split and in memory, with the results dropped."""
    batch = split_text(trial.text)
    starts, ends = (
        batch.offsets[batch.sentence_bounds[:-1], 0],
        batch.offsets[batch.sentence_bounds[1:] - 1, 1],
    )
    sentences = [trial.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
    with Parser.load(trial.model.path, device="cpu", workers=trial.cores) as parser:
        started = time.perf_counter()
        return sum(1 for _ in parser.stream(sentences=sentences)) / (time.perf_counter() - started)


def stage_rates(trial: Trial) -> dict[str, float]:
    """Words a second on one core, by the pipeline's own clocks."""
    pipeline = Pipeline(trial.model, load_tagger(trial.model))
    pipeline.run(Source("text", [trial.text[:_STAGE_CHARACTERS]]), Output())
    tally = pipeline.take_tally()
    return {stage: sum(tally.words.values()) / seconds for stage, seconds in tally.seconds.items()}


def peak_megabytes(trial: Trial, input: str) -> float:
    """Proportional set size, summed over the job's processes."""
    peak, command = 0, trial.command(f"memory-{input}", input=input)
    with psutil.Popen(command) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_full_info().pss for p in (process, *process.children())))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1e6


def measure(trial: Trial, section: str, local: dict) -> dict:
    match section:
        case "library":
            rate = library_rate(trial)
            return {"sentences_per_second": rate, "local_over_library": local["sentences_per_second"] / rate}
        case "parquet" | "ray":
            result = job(trial, section, "--ray" if section == "ray" else "--format=parquet")
            result["over_local"] = result["sentences_per_second"] / local["sentences_per_second"]
            if section == "ray":
                result["same_records"] = trial.digests("ray") == trial.digests("local")
            return result
        case "stages":
            return {"words_per_second_on_one_core": stage_rates(trial)}
        case "memory":
            small, large = peak_megabytes(trial, "tenth"), peak_megabytes(trial, "whole")
            return {"peak_mb": small, "peak_mb_at_ten_times": large, "growth": large / small}
    with TwoNodes(trial.cores) as nodes:
        finished = nodes.run_with_kill(trial.command("kill"), trial.scratch / "kill", local["shards"])
    return {"shards_at_kill": finished, "same_records": trial.digests("kill") == trial.digests("local")}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.corpus", description=__doc__)
    parser.add_argument("file", type=Path, help="UTF-8 running text, plain or .xz")
    parser.add_argument("--megabytes", type=float, help="use only this much of it, in millions of characters")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--model", metavar="DIR")
    parser.add_argument("--output", type=Path, default=Path("benchmark-results/corpus.json"))
    args = parser.parse_args()
    with (lzma.open if args.file.suffix == ".xz" else open)(args.file, "rt", encoding="utf-8-sig") as file:
        text = file.read(-1 if args.megabytes is None else round(args.megabytes * 1e6))
    model = ModelFolder.open(args.model)
    results = {"machine": describe(Bench([], model, "cpu", 1.0)), "model": model.name, "file": args.file.name}
    with tempfile.TemporaryDirectory() as scratch:
        trial = Trial(text, model, Path(scratch), usable_cores())
        results |= {"characters": len(text), "shard_size": trial.shard_size, "local": job(trial, "local")}
        for section in args.sections:
            results[section] = measure(trial, section, results["local"])
            write_whole(args.output, json.dumps(results, indent=1) + "\n")
    print(args.output.read_text(), end="")


if __name__ == "__main__":
    main()
