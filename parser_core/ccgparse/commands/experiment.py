"""The `ccgparse experiment` command."""

import argparse
from dataclasses import fields
from pathlib import Path

from ccgparse.base.extras import require
from ccgparse.base.logs import show_progress
from ccgparse.experiments.settings import ExperimentSettings

EXAMPLES = """\
  ccgparse experiment ccgbank/ --vectors glove.txt --raw news.txt.xz --output run/
  ccgparse experiment train.auto --dev dev.auto --test test.auto --epochs 8 --output run/"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, ExperimentSettings()
    add("data", nargs="+", type=Path, metavar="DATA", help="AUTO files, or a CCGbank folder")
    add("--output", "-o", required=True, type=Path, metavar="DIR", help="a new folder, or one to go on in")
    for part, section in (("dev", "00"), ("test", "23")):
        meaning = f"default: CCGbank's section {section}, or documents held out of DATA"
        add(f"--{part}", nargs="+", type=Path, default=[], metavar="PATH", help=meaning)
    add("--vectors", metavar="SOURCE", help="word vectors: a text file or a spaCy package")
    add(
        "--epochs",
        type=int,
        default=default.epochs,
        metavar="N",
        help="of each network (default: %(default)s)",
    )
    add(
        "--parser-sentences", type=int, metavar="N", help="train parse models on a sample of N (default: all)"
    )
    add("--raw", nargs="+", type=Path, default=[], metavar="TEXT", help="raw text for tri-training")
    add("--raw-words", type=int, metavar="N", help="label a sample of at most N words of each TEXT")
    add(
        "--gold-copies",
        type=int,
        default=default.gold_copies,
        metavar="N",
        help="copies of the treebank in tri-training (default: %(default)s)",
    )
    add("--device", default=default.device, help="for training networks: auto (default), cpu or cuda[:N]")
    add("--threads", type=int, metavar="N", help="for training networks (default: the cores, up to 4)")


def run(args: argparse.Namespace) -> None:
    given = {field.name: getattr(args, field.name) for field in fields(ExperimentSettings)}
    settings = ExperimentSettings(**given)
    require("matplotlib", "experiment", "the experiment's figure")

    from ccgparse.experiments.running import REPORT, run_experiment  # imports PyTorch, which is slow

    run_experiment(args.data, args.dev, args.test, args.output, settings, show_progress)
    print((args.output / REPORT).read_text("utf-8"), end="")
