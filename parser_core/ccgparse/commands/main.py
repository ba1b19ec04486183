"""The `ccgparse` command: finds the subcommand, runs it, and turns failures into one line."""

import argparse
import ast
import importlib
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from ccgparse.base.errors import CcgError, explaining_cache_errors

_COMMANDS_FOLDER = Path(__file__).parent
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
    for source in sorted(_COMMANDS_FOLDER.glob("[!_]*.py")):
        if source.stem == "main":
            continue
        summary = ast.get_docstring(ast.parse(source.read_bytes()))
        name = source.stem.replace("_", "-")
        command = commands.add_parser(name, help=summary, description=summary)
        if name == chosen:
            module = importlib.import_module(f"ccgparse.commands.{source.stem}")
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
            args = _argument_parser(arguments[0] if arguments else None).parse_args(arguments)
            args.run_command(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes standard output again on exit, which would complain of the same pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except CcgError as error:
        print(f"ccgparse: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        print(f"ccgparse: {cause}", file=sys.stderr)
        return 1
    return 0
