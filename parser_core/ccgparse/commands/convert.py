"""The `ccgparse convert` command."""

import argparse
import sys
from io import BytesIO
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.commands._writing import STANDARD_OUTPUT, open_output
from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="bracketed trees; may be compressed"
    )
    parser.add_argument("--output", metavar="FILE", help="default: standard output")
    parser.add_argument("--dropped", metavar="FILE", help="write each dropped tree's id and the reason here")


def run(args: argparse.Namespace) -> None:
    for path in args.files:
        if not path.is_file():
            raise InputError(f"cannot read {path}: no such file")
    in_use = [*args.files, args.output or STANDARD_OUTPUT]
    with (
        open_output(args.output, args.files) as output,
        open_output(args.dropped, in_use) if args.dropped else BytesIO() as dropped,
    ):
        converted = 0
        for path in args.files:
            coverage = Coverage()
            for name, derivation in convert_treebank(path, coverage):
                output.write(f"ID={name}\n{format_auto(derivation)}\n".encode())
            print(f"{path}: {coverage}", file=sys.stderr)
            dropped.write("".join(f"{name}\t{reason}\n" for name, reason in coverage.dropped).encode())
            converted += coverage.converted
        if not converted:
            raise InputError("no tree could be converted")
