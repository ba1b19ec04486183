"""The `ccgparse train-parser` command."""

import argparse
import shutil
from pathlib import Path

from ccgparse.base.compiling import compiling
from ccgparse.base.errors import InputError
from ccgparse.base.logs import show_progress
from ccgparse.base.writing import written_aside
from ccgparse.decoders.forests.model import parse_model_path, save_parse_model
from ccgparse.evaluation.analysis import Gold
from ccgparse.evaluation.gold import read_gold
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MANIFEST, ModelFolder, check_output
from ccgparse.taggers import load_tagger
from ccgparse.training.parse_model.settings import DECODERS, TRAINERS, ParseTrainingSettings
from ccgparse.training.parse_model.trainer import train_parse_model
from ccgparse.training.parse_model.tuning import tune_tagger_weight
from ccgparse.treebank.corpus import Split

EXAMPLES = """\
  ccgparse train-parser train.auto --dev dev.auto --model my-model
  ccgparse train-parser train.auto --dev dev.auto --output my-model
  ccgparse train-parser train.auto --model my-maxent --decoder cky --trainer perceptron"""
_DEFAULTS = ParseTrainingSettings()
_NUMBERS = {
    "epochs": "passes over the data",
    "min_count": "rarer features are left out",
    "seed": "of the order",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", nargs="+", type=Path, metavar="DATA", help="AUTO files, or CCGbank")
    add("--model", type=Path, metavar="DIR", help="the model folder (default: the shipped model)")
    add("--output", "-o", type=Path, metavar="DIR", help="write a copy of the model, and leave it as it is")
    add(
        "--dev",
        nargs="+",
        type=Path,
        help="data that tunes the tagger's weight (default: section 00, or none)",
    )
    add("--decoder", choices=DECODERS, default=_DEFAULTS.decoder, help="default: %(default)s")
    add("--trainer", choices=TRAINERS, default=_DEFAULTS.trainer, help="default: %(default)s")
    for name, meaning in _NUMBERS.items():
        flag, default = "--" + name.replace("_", "-"), getattr(_DEFAULTS, name)
        add(flag, type=int, default=default, metavar="N", help=f"{meaning} (default: {default})")
    add("--overwrite", action="store_true", help="replace an earlier parse model, or the model in --output")


def run(args: argparse.Namespace) -> None:
    settings = ParseTrainingSettings(
        **{name: getattr(args, name) for name in ("decoder", "trainer", *_NUMBERS)}
    )
    folder = ModelFolder.open(args.model)
    target = _checked_target(folder, args)
    golds = _derivations(args.data, "train")
    dev_paths = args.dev or [path for path in args.data if path.is_dir()]
    dev = _derivations(dev_paths, "dev") if dev_paths else []

    with compiling():
        tagger, tables = load_tagger(folder), load_tables(folder.path)
        model = train_parse_model(golds, tagger, tables, folder.pos_tags, settings, show_progress)
        if dev:
            model = tune_tagger_weight(model, dev, tagger, tables, folder.pos_tags, show_progress)
    with written_aside(target, last=MANIFEST) as aside:
        if target != folder.path:
            shutil.copytree(folder.path, aside, dirs_exist_ok=True, copy_function=shutil.copyfile)
        save_parse_model(model, aside)
    path = parse_model_path(target, settings.decoder)
    print(
        f"{path} holds {len(model.keys):,} features, and gives the tagger a weight of {model.tagger_weight}"
    )


def _checked_target(folder: ModelFolder, args: argparse.Namespace) -> Path:
    if args.output and args.output.resolve() != folder.path.resolve():
        if args.output.resolve().is_relative_to(folder.path.resolve()):
            raise InputError("--output cannot be inside the model's folder")
        check_output(args.output, may_replace=args.overwrite)
        return Path(args.output)
    if args.model is None:
        raise InputError("give --model for a folder of your own, or --output for a copy of the shipped model")
    if (path := parse_model_path(folder.path, args.decoder)).exists() and not args.overwrite:
        raise InputError(f"{path} exists: give --overwrite to replace it")
    return folder.path


def _derivations(paths: list[Path], split: Split) -> list[Gold]:
    golds = read_gold(paths, split)
    if not golds or any(gold.links is None for gold in golds):
        raise InputError(
            f"a parse model needs derivations, and not all of {', '.join(map(str, paths))} has them"
        )
    return golds
