"""The `ccgparse corpus` command."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require
from ccgparse.base.platforms import require_posix
from ccgparse.commands._parsing import (
    add_parsing_options,
    check_reading,
    chosen_output,
    chosen_reading,
    chosen_type,
)
from ccgparse.corpus.directory import REJECTS, begun_types
from ccgparse.corpus.inputs import InputFile, find_files
from ccgparse.corpus.job import CorpusJob, check_readable
from ccgparse.corpus.local import LocalRunner
from ccgparse.corpus.ray_start import OWN_CLUSTER, connected
from ccgparse.corpus.running import Runner, run_job
from ccgparse.formats import FORMATS
from ccgparse.model.folder import ModelFolder

# Below this much input, workers take longer to start than they save.
_SMALL_CORPUS_BYTES = 1 << 17
_SHARD_SIZES = range(1_000, 256_000_001)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, a folder or a quoted glob")
    parser.add_argument("--output", required=True, metavar="DIR", help="a new folder, or a job to resume")
    add_parsing_options(parser, [*FORMATS, "parquet"])
    parser.add_argument(
        "--shard-size", type=int, default=2_000_000, metavar="N", help="characters of input; default: 2000000"
    )
    parser.add_argument(
        "--ray",
        nargs="?",
        const=OWN_CLUSTER,
        metavar="ADDRESS",
        help="run on the Ray cluster at HOST:PORT or auto; with no address, on one started for the job",
    )


def run(args: argparse.Namespace) -> None:
    require_posix("a corpus job")
    model = ModelFolder.open(args.model)
    parquet = args.format == "parquet"  # json's fields, as columns
    directory = Path(args.output).resolve()
    # A job keeps the types that it began with, whatever a later release makes of the names.
    begun = begun_types(directory)
    files = find_files(
        args.inputs, directory, lambda name: args.type or begun.get(name) or chosen_type(args, name)
    )
    types = {file.type for file in files}
    job = CorpusJob(
        directory=directory,
        reading=chosen_reading(args, types),
        output=chosen_output(args, "json" if parquet else args.format, model),
        parquet=parquet,
        shard_size=args.shard_size,
    )
    _check(job)
    if not begun:
        check_reading(args, types)
        check_readable(files, job.reading)
    if kept := next((file for file in files if file.type != chosen_type(args, file.name)), None):
        print(f"ccgparse: {kept.name} is read as {kept.type}, as when the job began", file=sys.stderr)
    with _runner(args, model, files) as runner:
        counts = run_job(job, files, runner)
    summary = f"ccgparse: done: {counts['sentences']:,} sentences and {counts['words']:,} words"
    if counts["rejects"]:
        summary += f"; rejected records: {counts['rejects']:,}, listed in {Path(args.output, REJECTS)}"
    print(summary, file=sys.stderr)


def _check(job: CorpusJob) -> None:
    if job.shard_size not in _SHARD_SIZES:
        raise InputError(f"--shard-size must be from {_SHARD_SIZES[0]:,} to {_SHARD_SIZES[-1]:,} characters")
    if FORMATS[job.output.format].assemble:
        raise InputError(f"{job.output.format} is one picture of all its sentences: use `ccgparse parse`")
    if job.parquet:
        require("pyarrow", "parquet", "--format parquet")
        from ccgparse.corpus.parquet import schema_of

        schema_of(job.output)


@contextmanager
def _runner(args: argparse.Namespace, model: ModelFolder, files: Sequence[InputFile]) -> Iterator[Runner]:
    if args.ray is None:
        is_small = args.workers is None and sum(file.size for file in files) < _SMALL_CORPUS_BYTES
        yield LocalRunner.for_machine(model, args.device, 0 if is_small else args.workers)
        return
    with connected(args.ray, args.device):
        from ccgparse.corpus.ray_runner import RayRunner

        yield RayRunner.for_cluster(args.model, args.device, args.workers)
