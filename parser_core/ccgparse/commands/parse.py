"""The `ccgparse parse` command."""

import argparse
import os
import sys
from contextlib import ExitStack, closing
from functools import partial

from ccgparse.base.errors import InputError
from ccgparse.base.hardware import usable_cores
from ccgparse.base.platforms import is_posix
from ccgparse.commands._parsing import add_parsing_options, chosen_output, chosen_reading, warn_of_prose
from ccgparse.commands._reading import Inputs, measured, read_constraints
from ccgparse.commands._writing import open_output
from ccgparse.engine.blocking import open_engine
from ccgparse.formats import FORMATS
from ccgparse.model.folder import LARGE, ModelFolder
from ccgparse.pipeline.constraints import with_constraints
from ccgparse.pipeline.options import ConstraintError
from ccgparse.reading.blocks import BLOCK_SIZE
from ccgparse.reading.options import type_by_name

EXAMPLES = """\
  echo "Which mice do owls hunt?" | ccgparse parse --format deriv
  ccgparse parse news.txt.gz --output news.jsonl
  ccgparse parse news.txt --input lines --format auto --nbest 5
  ccgparse parse news.txt --model en-large --format drs
  ccgparse parse posts.jsonl --text-field body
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
    add_parsing_options(parser, [*FORMATS], usual_type="text, unless --text-field is given")
    parser.add_argument(
        "--constraints",
        metavar="FILE",
        help="a line for each input line: blank, or a JSON object with categories, spans or tag_scores",
    )
    parser.add_argument("--quiet", action="store_true", help="draw no progress bar")


def run(args: argparse.Namespace) -> None:
    folder = ModelFolder.open(args.model)
    output = chosen_output(args, args.format, folder)
    reading = chosen_reading(args)
    inputs = Inputs(args.files or ["-"])
    if args.constraints and reading.input == "text":
        raise InputError("--constraints has a line for each input line, so it needs --input lines or tokens")
    in_use = [*inputs.files, *folder.path.rglob("*")]
    if args.type is None and args.text_field is None:
        warn_of_prose(args.files)
    block = _LARGE_MODELS_BLOCK if folder.tagger == LARGE else BLOCK_SIZE
    sources = inputs.sources(partial(_type_of, args), reading, block)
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
        closing(open_engine(folder, args.device, workers, output.decoder)) as engine,
        ExitStack() as stack,
    ):
        runs = engine.stream(sources, output)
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


def _type_of(args: argparse.Namespace, name: str) -> str:
    if args.type or args.text_field is None:
        return args.type or "text"
    return "parquet" if type_by_name(name) == "parquet" else "jsonl"


def _workers_for(work: int) -> int | None:
    wanted = work // _BYTES_A_WORKER
    if wanted < 2:
        return 0
    return wanted if wanted < usable_cores() else None
