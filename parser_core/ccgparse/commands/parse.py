"""The `ccgparse parse` command."""

import argparse
import os
import sys
from contextlib import ExitStack, closing
from functools import partial

from ccgparse.base.errors import InputError
from ccgparse.base.hardware import usable_cores
from ccgparse.base.platforms import is_posix
from ccgparse.commands._parsing import (
    add_parsing_options,
    check_reading,
    chosen_output,
    chosen_reading,
    chosen_type,
)
from ccgparse.commands._reading import Inputs, measured, read_constraints
from ccgparse.commands._writing import open_output
from ccgparse.engine.blocking import open_engine
from ccgparse.formats import FORMATS
from ccgparse.model.folder import LARGE, ModelFolder
from ccgparse.pipeline.constraints import with_constraints
from ccgparse.pipeline.options import ConstraintError
from ccgparse.reading.blocks import BLOCK_SIZE
from ccgparse.reading.origins import ORIGIN_WRITERS

EXAMPLES = """\
  echo "Which mice do owls hunt?" | ccgparse parse --format deriv
  ccgparse parse news.txt.gz --output news.jsonl
  ccgparse parse news.txt --input lines --format auto --nbest 5
  ccgparse parse news.txt --model en-large --format drs
  ccgparse parse posts.csv --text-field body --id-field url
  ccgparse parse questions.txt --roots 'S[q],S[wq]' --fields words,pos,categories"""

# Below this much input for each, a worker takes longer to start than it saves.
_BYTES_A_WORKER = 4 * BLOCK_SIZE
# The large model's blocks are smaller, so that results and progress come every second or two.
_LARGE_MODELS_BLOCK = BLOCK_SIZE // 4


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="plain, .gz, .bz2, .xz or .zst; none, or -, is standard input",
    )
    parser.add_argument(
        "--output", metavar="FILE", help="compressed if its name says so; default: standard output"
    )
    add_parsing_options(parser, [*FORMATS])
    parser.add_argument(
        "--constraints",
        metavar="FILE",
        help="a line for each input line: blank, or a JSON object with categories, spans or tag_scores",
    )
    parser.add_argument("--quiet", action="store_true", help="draw no progress bar")


def run(args: argparse.Namespace) -> None:
    folder = ModelFolder.open(args.model)
    output = chosen_output(args, args.format, folder)
    inputs = Inputs(args.files or ["-"], partial(chosen_type, args))
    check_reading(args, inputs.types)
    reading = chosen_reading(args, inputs.types)
    if args.id_field is not None and args.format not in ORIGIN_WRITERS:
        raise InputError(
            f"the format {args.format} has no place for --id-field: use json, facts, ud or `ccgparse corpus`"
        )
    if args.constraints and reading.input == "text":
        raise InputError("--constraints has a line for each input line, so it needs --input lines or tokens")
    in_use = [*inputs.files, *folder.path.rglob("*")]
    block = _LARGE_MODELS_BLOCK if folder.tagger == LARGE else BLOCK_SIZE
    sources = inputs.sources(reading, block)
    if args.constraints:
        os.stat(args.constraints)  # a wrong path is found before the model is loaded
        in_use.append(args.constraints)
        sources = with_constraints(sources, read_constraints(args.constraints))
    if (workers := args.workers) is None and (inputs.is_typed or not is_posix()):
        workers = 0
    elif workers is None:
        if (size := inputs.text_bytes()) is None:
            size, sources = measured(sources, 2 * _BYTES_A_WORKER)
        workers = None if size is None else _workers_for(size * output.effort)
    with (
        open_output(args.output, in_use) as out,
        closing(open_engine(folder, args.device, workers, output)) as engine,
        ExitStack() as stack,
    ):
        runs = inputs.with_origins(args.format, engine.stream(sources, output))
        # A bar would be drawn among the results, or over what is being typed.
        if sys.stderr.isatty() and not (args.quiet or out.isatty() or inputs.is_typed):
            runs = stack.enter_context(closing(inputs.with_progress(runs)))
        try:
            for part in FORMATS[args.format].stream(runs):
                out.write(part)
                out.flush()
        except ConstraintError as error:
            sentence, cause = error.args
            line = "" if sentence is None else f", line {sentence + 1}"
            raise InputError(f"{args.constraints}{line}: {cause}") from None


def _workers_for(work: int) -> int | None:
    wanted = work // _BYTES_A_WORKER
    if wanted < 2:
        return 0
    return wanted if wanted < usable_cores() else None
