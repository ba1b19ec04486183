"""The `ccgparse train` command."""

import argparse
from pathlib import Path

from ccgparse.commands._training import TrainingRun, add_training_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data",
        nargs="+",
        type=Path,
        metavar="DATA",
        help="AUTO, word|POS|category or *.conllu files, or CCGbank",
    )
    add_training_arguments(parser)


def run(args: argparse.Namespace) -> None:
    job = TrainingRun(args, args.data)
    job.train(job.gold)
