"""Parse text, and write each sentence's categories, dependencies or derivation."""

import argparse
import errno
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import closing, nullcontext
from io import FileIO

from ccgparse.engine.blocking import open_engine
from ccgparse.engine.hardware import usable_cores
from ccgparse.engine.messages import Output, Source
from ccgparse.engine.reading import BLOCK_BYTES, read_sources
from ccgparse.errors import InputError
from ccgparse.formats import FIELDS, FORMATS, check_options
from ccgparse.tagger.folder import ModelFolder

# Below this much input for each, a worker takes longer to start than it saves.
_BYTES_A_WORKER = 4 * BLOCK_BYTES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="UTF-8 text; none, or -, is standard input")
    parser.add_argument("--output", metavar="FILE", help="default: standard output")
    add_parsing_options(parser)


def add_parsing_options(parser: argparse.ArgumentParser) -> None:
    """The options that `corpus` takes too. Those that change the records go through `chosen_output`."""
    parser.add_argument(
        "--input",
        choices=["text", "lines", "tokens"],
        default="text",
        help="running text (the default), one sentence a line, or one a line with spaces between its words",
    )
    parser.add_argument("--format", choices=FORMATS, default="json", help="default: json, one object a line")
    parser.add_argument("--fields", metavar="A,B", help=f"the keys of json, from: {', '.join(FIELDS)}")
    parser.add_argument("--model", metavar="DIR", help="a model folder; default: the shipped model")
    parser.add_argument("--device", default="auto", help="where to tag: auto (the default), cpu, cuda[:N]")
    parser.add_argument(
        "--workers",
        type=int,
        metavar="N",
        help="processes to parse in, or 0 for this one; default: one a core, fewer for small files",
    )


def chosen_output(args: argparse.Namespace, folder: ModelFolder) -> Output:
    fields = None if args.fields is None else tuple(args.fields.replace(",", " ").split())
    check_options(args.format, fields, folder)
    return Output(args.format, fields)


def run(args: argparse.Namespace) -> None:
    folder = ModelFolder.open(args.model)
    output = chosen_output(args, folder)
    paths = args.files or ["-"]
    stats = [_check_input(path, args.output) for path in paths]
    workers = _default_workers(stats) if args.workers is None else args.workers
    format = FORMATS[args.format]
    with (
        closing(open_engine(folder, args.device, workers)) as engine,
        nullcontext(sys.stdout.buffer) if args.output in (None, "-") else open(args.output, "wb") as out,
    ):
        for part in format.stream(engine.stream(_sources(paths, args.input), output)):
            out.write(part)
            out.flush()


def _check_input(path: str, output: str | None) -> os.stat_result:
    """Find a wrong path now, before the model is loaded and the output file emptied."""
    found = os.stat(sys.stdin.fileno() if path == "-" else path)
    if stat.S_ISDIR(found.st_mode):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), path)
    if output and os.path.isfile(output) and os.path.samestat(found, os.stat(output)):
        raise InputError(f"the output {output} is also an input, and would be overwritten")
    return found


def _default_workers(inputs: list[os.stat_result]) -> int | None:
    if not all(stat.S_ISREG(found.st_mode) for found in inputs):
        return None
    wanted = sum(found.st_size for found in inputs) // _BYTES_A_WORKER
    if wanted < 2:
        return 0
    return wanted if wanted < usable_cores() else None


def _sources(paths: list[str], kind: str) -> Iterator[Source | None]:
    for path in paths:
        with FileIO(sys.stdin.fileno(), closefd=False) if path == "-" else FileIO(path) as file:
            yield from read_sources(file, "standard input" if path == "-" else path, kind)
