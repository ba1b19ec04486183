"""The `ccgparse` command: finds the subcommand, runs it, and turns failures into one line."""

import argparse
import gc
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version

from ccgparse.base.errors import CcgError, explaining_cache_errors
from ccgparse.base.extras import TORCH_ADVICE
from ccgparse.base.gc_pause import gc_paused

# Each has a module in this folder, with `add_arguments`, `run` and perhaps `EXAMPLES`.
COMMANDS = {
    "convert": "Turn Penn-style trees into CCG derivations in AUTO notation.",
    "corpus": "Parse a whole corpus into shards, on this machine or a Ray cluster. Run it again to resume.",
    "evaluate": "Score a model against gold derivations, supertags, relations, CoNLL-U or clauses.",
    "experiment": "Rebuild the papers' comparisons of taggers, parsers and grammars on a treebank.",
    "parse": "Parse text, and write each sentence's categories, dependencies or derivation.",
    "train": "Train a supertagger, or fine-tune one, and write a model folder.",
    "train-parser": "Train a parse model for a model folder's tagger, for --decoder combined or cky.",
    "tritrain": "Label raw text with two parsers, and train on their labels and the gold data.",
}
_SIGPIPE = 13  # which Windows has no name for
_EXAMPLES = """\
  echo "Which mice do owls hunt?" | ccgparse parse --format deriv
  ccgparse corpus articles/ --output parsed/
  ccgparse parse --help"""


def _add_examples(parser: argparse.ArgumentParser, examples: str) -> None:
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    parser.epilog = f"examples:\n{examples}"


def _argument_parser(chosen: str | None) -> argparse.ArgumentParser:
    """Only the chosen command is imported, so that parsing never waits for training's libraries."""
    parser = argparse.ArgumentParser(prog="ccgparse", description="A fast CCG parser for English.")
    parser.add_argument("--version", action="version", version=f"ccgparse {version('ccgparse')}")
    _add_examples(parser, _EXAMPLES)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"ccgparse.commands.{name.replace('-', '_')}")
            module.add_arguments(command)
            if hasattr(module, "EXAMPLES"):
                _add_examples(command, module.EXAMPLES)
            command.set_defaults(run_command=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    logging.basicConfig(format="ccgparse: %(message)s")
    try:
        with explaining_cache_errors():
            with gc_paused():
                args = _argument_parser(arguments[0] if arguments else None).parse_args(arguments)
            args.run_command(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again on exit, which would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + _SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except CcgError as error:
        print(f"ccgparse: {error}", file=sys.stderr)
        return 1
    except ModuleNotFoundError as error:
        if error.name != "torch":
            raise
        print(f"ccgparse: {arguments[0]} {TORCH_ADVICE}", file=sys.stderr)
        return 1
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        print(f"ccgparse: {cause}", file=sys.stderr)
        return 1
    if argv is None:
        gc.freeze()  # or leaving would walk every library's objects once more
    return 0
