"""The `ccgparse parse` command."""

import argparse
import os
import sys
from contextlib import ExitStack, closing, nullcontext

from ccgparse.base.errors import InputError
from ccgparse.base.hardware import usable_cores
from ccgparse.commands._reading import Inputs, read_constraints
from ccgparse.decoders import DECODERS, DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import MAX_NBEST, SearchOptions
from ccgparse.engine.blocking import open_engine
from ccgparse.formats import FIELDS, FORMATS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.constraints import with_constraints
from ccgparse.pipeline.options import ConstraintError, Output
from ccgparse.pipeline.reading import BLOCK_BYTES

EXAMPLES = """\
  echo "Which mice do owls hunt?" | ccgparse parse --format deriv
  ccgparse parse news.txt.gz --output news.jsonl
  ccgparse parse news.txt --input lines --format auto --nbest 5
  ccgparse parse news.txt --decoder combined
  ccgparse parse questions.txt --roots 'S[q],S[wq]' --fields words,pos,categories"""

# Below this much input for each, a worker takes longer to start than it saves.
_BYTES_A_WORKER = 4 * BLOCK_BYTES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="*",
        metavar="FILE",
        help="UTF-8 text, or .gz, .bz2 or .xz of it; none, or -, is standard input",
    )
    parser.add_argument("--output", metavar="FILE", help="default: standard output")
    add_parsing_options(parser, [*FORMATS])
    parser.add_argument(
        "--constraints",
        metavar="FILE",
        help="a line for each input line: blank, or a JSON object with categories, spans or tag_scores",
    )
    parser.add_argument("--quiet", action="store_true", help="draw no progress bar")


def add_parsing_options(parser: argparse.ArgumentParser, formats: list[str]) -> None:
    """The options that `corpus` takes too. Those that change the records go through `chosen_output`."""
    parser.add_argument(
        "--input",
        choices=["text", "lines", "tokens"],
        default="text",
        help="running text (the default), one sentence a line, or one a line with spaces between its words",
    )
    parser.add_argument(
        "--format",
        choices=formats,
        default="json",
        metavar="NAME",
        help=f"one of {', '.join(formats)}; default: json, one object a line",
    )
    parser.add_argument("--fields", metavar="A,B", help=f"the keys of json, from: {', '.join(FIELDS)}")
    parser.add_argument(
        "--nbest",
        type=int,
        default=1,
        metavar="N",
        help=f"parses of each sentence, up to {MAX_NBEST}; default: 1",
    )
    parser.add_argument(
        "--roots", metavar="A,B", help="the categories that a full parse may have; default: the model's"
    )
    parser.add_argument(
        "--beam",
        type=float,
        metavar="P",
        help="the share of a word's best probability that a category needs; default: 0.0001",
    )
    add_decoder_option(parser)
    parser.add_argument("--model", metavar="DIR", help="a model folder; default: the shipped model")
    parser.add_argument("--device", default="auto", help="where to tag: auto (the default), cpu, cuda[:N]")
    parser.add_argument(
        "--workers",
        type=int,
        metavar="N",
        help="processes to parse in, or 0 for this one; default: one a core, fewer for small files",
    )


def add_decoder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--decoder",
        choices=DECODERS,
        default=DEFAULT_DECODER,
        help="A* on the tagger's scores (the default), CKY, or A* on the tagger and the parse model combined",
    )


def chosen_output(args: argparse.Namespace, format: str, folder: ModelFolder) -> Output:
    fields = _names(args.fields)
    check_options(format, fields, folder)
    search = SearchOptions(args.nbest, _names(args.roots), args.beam, args.decoder)
    check_decoder(folder, search.decoder, read=True)
    if search.roots:
        search.check(load_tables(folder.path))
    return Output(format, fields, search.unless_usual())


def run(args: argparse.Namespace) -> None:
    folder = ModelFolder.open(args.model)
    output = chosen_output(args, args.format, folder)
    inputs = Inputs(args.files or ["-"])
    _check_files(args, inputs)
    sources = inputs.sources(args.input)
    if args.constraints:
        sources = with_constraints(sources, read_constraints(args.constraints))
    workers = _default_workers(inputs, output) if args.workers is None else args.workers
    with (
        closing(open_engine(folder, args.device, workers, output.decoder)) as engine,
        nullcontext(sys.stdout.buffer) if args.output in (None, "-") else open(args.output, "wb") as out,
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


def _names(listed: str | None) -> tuple[str, ...] | None:
    return None if listed is None else tuple(listed.replace(",", " ").split())


def _check_files(args: argparse.Namespace, inputs: Inputs) -> None:
    """Find a wrong path now, before the model is loaded and the output file emptied."""
    if args.constraints and args.input == "text":
        raise InputError("--constraints has a line for each input line, so it needs --input lines or tokens")
    others = [os.stat(args.constraints)] if args.constraints else []
    if args.output and os.path.isfile(args.output):
        written = os.stat(args.output)
        if inputs.includes(written) or any(os.path.samestat(written, other) for other in others):
            raise InputError(f"the output {args.output} is also an input, and would be overwritten")


def _default_workers(inputs: Inputs, output: Output) -> int | None:
    if inputs.is_typed:
        return 0
    if (size := inputs.text_bytes()) is None:
        return None
    wanted = size * output.effort // _BYTES_A_WORKER
    if wanted < 2:
        return 0
    return wanted if wanted < usable_cores() else None
