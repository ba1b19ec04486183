"""The `ccgparse convert` command."""

import argparse
import sys
from contextlib import nullcontext
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="bracketed trees; may be compressed"
    )
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--dropped", type=Path, metavar="FILE", help="write each dropped tree's id and the reason here"
    )


def run(args: argparse.Namespace) -> None:
    for path in args.files:
        if not path.is_file():
            raise InputError(f"cannot read {path}: no such file")
        if any(
            target and target.exists() and target.samefile(path) for target in (args.output, args.dropped)
        ):
            raise InputError(f"{path} is an input, and writing to it would destroy it")
    dropped: list[tuple[str, str]] = []
    with args.output.open("wb") if args.output else nullcontext(sys.stdout.buffer) as output:
        for path in args.files:
            coverage = Coverage()
            for name, derivation in convert_treebank(path, coverage):
                output.write(f"ID={name}\n{format_auto(derivation)}\n".encode())
            print(f"{path}: {coverage}", file=sys.stderr)
            dropped += coverage.dropped
    if args.dropped:
        args.dropped.write_text("".join(f"{name}\t{reason}\n" for name, reason in dropped), encoding="utf-8")
