"""The options that `train` and `tritrain` share."""

import argparse
import random
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from ccgparse.base.errors import InputError
from ccgparse.base.writing import is_among
from ccgparse.model.folder import LSTM, MAXENT, ModelFolder, check_output
from ccgparse.model.settings import PAPER_NETWORK, PEEPHOLES, NetworkSettings
from ccgparse.training.maxent.settings import MaxentSettings
from ccgparse.training.settings import OPTIMISERS, PAPER_TRAINING, TrainingSettings
from ccgparse.training.vectors import read_vectors
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.corpus import Corpus, read_corpus
from ccgparse.treebank.tagged import TaggedSentence

_PRESETS = {"default": TrainingSettings(), "paper": PAPER_TRAINING}
_NETWORKS = {"default": NetworkSettings(), "paper": PAPER_NETWORK}
_CHOICES = {"peepholes": PEEPHOLES, "optimiser": OPTIMISERS}
_SHARED_SETTINGS = ("epochs", "min_category_count", "seed")
_LSTM_OPTIONS = (
    *("base", "vectors", "checkpoint", "resume", "threads", "network", "preset", "ud_epochs"),
    *(field.name for field in fields(NetworkSettings) + fields(TrainingSettings)),
)
_HELD_OUT_SHARE = 0.05
_MOST_HELD_OUT = 1000
_HELP = {
    "word_size": "size of a word's embedding",
    "affix_size": "size of each of the eight affix embeddings",
    "shape_size": "size of the case and shape embedding; 0 for none",
    "state_size": "size of each LSTM",
    "layers": "LSTM layers in each direction",
    "hidden_size": "size of the ReLU layer",
    "arc_size": "size of the arc scorer, which learns from derivations; 0 for none",
    "cross_feed": "both directions feed the next layer",
    "peepholes": "how gates see the cell",
    "epochs": "passes over the data",
    "optimiser": "adam warms up and decays to zero; sgd keeps its rate",
    "learning_rate": "the highest learning rate",
    "warm_up": "share of the run over which adam's rate rises",
    "momentum": "sgd's momentum, or adam's first beta",
    "weight_decay": "L2 for sgd, decoupled for adam",
    "clip_norm": "longest gradient",
    "batch_words": "words in a batch",
    "batch_sentences": "sentences in a batch; 0 counts words instead",
    "input_dropout": "dropout on the embeddings",
    "dropout": "dropout after each LSTM layer",
    "word_dropout": "share of words shown as unknown",
    "pos_weight": "weight of POS tags in the loss; 0 for no POS head",
    "entity_weight": "weight of entity tags in the loss; 0 for no entity head",
    "arc_weight": "weight of arcs in the loss",
    "vocabulary_size": "most words with an embedding",
    "min_word_count": "rarer words learn no embedding of their own",
    "min_affix_count": "rarer affixes are unknown",
    "min_category_count": "rarer categories are left out",
    "seed": "seed of all random choices",
}


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--output", "-o", required=True, type=Path, metavar="DIR", help="the model folder to write")
    add(
        "--tagger",
        choices=(LSTM, MAXENT),
        default=LSTM,
        help="lstm (default), or maxent: a maximum-entropy baseline, whose only settings are "
        f"--epochs (default: {MaxentSettings.epochs}), --min-category-count and --seed",
    )
    add(
        "--dev",
        nargs="+",
        type=Path,
        help="data that picks the best epoch (default: section 00, or 5%% held out)",
    )
    add(
        "--base",
        nargs="?",
        const="",
        metavar="DIR",
        help="fine-tune this model folder, or en-large; with no DIR, the default model",
    )
    add("--vectors", metavar="SOURCE", help="pretrained word vectors: a text file or a spaCy package")
    add("--ud-epochs", type=int, metavar="N", help="the UD scorer's passes over CoNLL-U data (default: 12)")
    add("--name", help="the model's name (default: the folder's)")
    add("--checkpoint", type=Path, metavar="FILE", help="default: DIR.checkpoint")
    add("--device", default="auto", help="auto, cpu or cuda[:N]")
    add("--threads", type=int, metavar="N", help="CPU threads (default: the cores, up to 4)")
    earlier_run = parser.add_mutually_exclusive_group()
    earlier_run.add_argument(
        "--resume", action="store_true", default=None, help="go on from the checkpoint, if there is one"
    )
    earlier_run.add_argument(
        "--overwrite", action="store_true", help="replace an earlier model and checkpoint"
    )
    _add_settings(parser, "--network", _NETWORKS, "network")
    _add_settings(parser, "--preset", _PRESETS, "training")


class TrainingRun:
    """A training run as the command line describes it, checked before any slow work starts."""

    def __init__(self, args: argparse.Namespace, data: list[Path], raw_text: Sequence[Path] = ()) -> None:
        self._args = args
        self._maxent = _maxent_settings(args) if args.tagger == MAXENT else None
        self._settings = replace(_PRESETS[args.preset or "default"], **_given(args, TrainingSettings))
        sizes = _given(args, NetworkSettings)
        self._network = (
            replace(_NETWORKS[args.network or "default"], **sizes) if args.network or sizes else None
        )
        self._base = None if args.base is None else ModelFolder.open(args.base or None)
        if self._base and self._base.tagger == MAXENT:
            raise InputError(
                f"{args.base} is a {self._base.tagger} tagger, and only an LSTM can be fine-tuned"
            )
        # Whether an earlier model may be replaced is for the trainer to say, which knows of checkpoints.
        check_output(args.output, may_replace=args.overwrite or not self._maxent)
        inputs = [*data, *(args.dev or ()), *raw_text, args.vectors or ""]
        if args.checkpoint and is_among(args.checkpoint, inputs):
            raise InputError(f"--checkpoint {args.checkpoint} is also an input, and writing would destroy it")
        self.ccg_paths, conllu = [p for p in data if not _is_conllu(p)], [*filter(_is_conllu, data)]
        if conllu and self._maxent:
            raise InputError(f"only the LSTM learns from CoNLL-U such as {conllu[0]}, and --tagger is maxent")
        if any(map(_is_conllu, args.dev or ())):
            raise InputError("--dev needs categories: score CoNLL-U afterwards, with ccgparse evaluate")
        self._ud = [sentence for path in conllu for sentence in read_conllu(path)]
        self.gold = read_corpus(self.ccg_paths)
        if dev_paths := args.dev or [path for path in data if path.is_dir()]:
            self.dev = read_corpus(dev_paths, "dev").sentences
            if not self.dev:
                raise InputError("the development data holds no sentences")
        else:
            sentences, self.dev = _hold_out(self.gold.sentences, self._settings.seed)
            self.gold = self.gold._replace(sentences=sentences)

    def train(self, corpus: Corpus) -> None:
        folder = self._train_maxent(corpus) if self._maxent else self._train_lstm(corpus)
        print(f"{folder.path} holds the model of epoch {folder.training['epoch']}")

    def _train_maxent(self, corpus: Corpus) -> ModelFolder:
        from ccgparse.training.maxent.trainer import train_maxent

        return train_maxent(
            corpus.sentences,
            self._args.output,
            rule_counts=corpus.rule_counts,
            dev=self.dev,
            settings=self._maxent,
            name=self._args.name,
            overwrite=self._args.overwrite,
        )

    def _train_lstm(self, corpus: Corpus) -> ModelFolder:
        from ccgparse.training.trainer import train  # PyTorch is slow to import

        args = self._args
        return train(
            corpus.sentences,
            args.output,
            dev=self.dev,
            rule_counts=corpus.rule_counts,
            ud=self._ud,
            ud_epochs=args.ud_epochs,
            network=self._network,
            settings=self._settings,
            vectors=read_vectors(args.vectors) if args.vectors else None,
            base=self._base,
            name=args.name,
            checkpoint=args.checkpoint,
            resume=bool(args.resume),
            overwrite=args.overwrite,
            device=args.device,
            threads=args.threads,
        )


def _is_conllu(path: Path) -> bool:
    return ".conllu" in map(str.lower, path.suffixes)


def _maxent_settings(args: argparse.Namespace) -> MaxentSettings:
    given = {name: value for name in _LSTM_OPTIONS if (value := getattr(args, name)) is not None}
    if refused := [f"--{name.replace('_', '-')}" for name in given if name not in _SHARED_SETTINGS]:
        raise InputError(f"only the LSTM takes {', '.join(refused)}, and --tagger is maxent")
    if args.device not in ("auto", "cpu"):
        raise InputError(f"cannot use {args.device}: a maximum-entropy tagger trains only on the CPU")
    return MaxentSettings(**given)


def _add_settings(parser: argparse.ArgumentParser, flag: str, presets: dict[str, Any], title: str) -> None:
    group = parser.add_argument_group(f"{title} settings")
    group.add_argument(flag, choices=presets, help="a whole set, which the flags below change")
    for field in fields(presets["default"]):
        options: dict[str, Any] = {"type": field.type, "metavar": "N"}
        if field.type is bool:
            options = {"action": argparse.BooleanOptionalAction}
        elif field.name in _CHOICES:
            options = {"choices": _CHOICES[field.name]}
        description = f"{_HELP[field.name]} (default: {field.default})"
        group.add_argument("--" + field.name.replace("_", "-"), help=description, **options)


def _given(args: argparse.Namespace, settings: type[NetworkSettings | TrainingSettings]) -> dict[str, Any]:
    values = {field.name: getattr(args, field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _hold_out(
    sentences: list[TaggedSentence], seed: int
) -> tuple[list[TaggedSentence], list[TaggedSentence]]:
    """Split off development sentences, with all their copies, so that none is also trained on."""
    texts = list(dict.fromkeys(sentence.words for sentence in sentences))
    count = min(int(len(texts) * _HELD_OUT_SHARE), _MOST_HELD_OUT)
    held_out = set(random.Random(seed).sample(texts, count))
    return [s for s in sentences if s.words not in held_out], [s for s in sentences if s.words in held_out]
