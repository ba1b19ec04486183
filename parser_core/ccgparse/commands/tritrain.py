"""The `ccgparse tritrain` command."""

import argparse
from contextlib import closing
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.logs import show_progress
from ccgparse.commands._training import TrainingRun, add_training_arguments
from ccgparse.model.folder import ModelFolder
from ccgparse.treebank.corpus import Corpus


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("text", nargs="+", type=Path, metavar="TEXT", help="raw text, one passage a line; may be compressed")
    add("--gold", nargs="+", type=Path, required=True, metavar="DATA", help="labelled data, as for train")
    add(
        "--parsers",
        nargs=2,
        default=["teacher", "rules"],
        metavar="PARSER",
        help="two of: teacher, rules, maxent, a model folder (default: teacher rules)",
    )
    add("--work", type=Path, metavar="DIR", help="keeps the labels between runs (default: OUTPUT.work)")
    add("--max-words", type=int, metavar="N", help="label a sample of at most N words of each TEXT")
    add("--gold-copies", type=int, default=2, metavar="N", help="copies of the gold data (default: 2)")
    add("--agreed-only", action="store_true", help="leave out sentences that the parsers tag differently")
    add_training_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.parsers[0] == args.parsers[1]:
        raise InputError("--parsers names one parser twice, and it would always agree with itself")
    if args.gold_copies < 1 or (args.max_words is not None and args.max_words < 1):
        raise InputError("--gold-copies and --max-words must be at least 1")
    work = args.work or Path(f"{args.output.resolve()}.work")
    if work.resolve().is_relative_to(args.output.resolve()):
        raise InputError(f"--work must lie outside the model folder {args.output}")
    job = TrainingRun(args, args.gold, args.text)
    if not job.gold.sentences:
        raise InputError("--gold holds no sentences with categories")

    from ccgparse.training.teacher.store import ReadingStore  # these import PyTorch, which is slow
    from ccgparse.training.tritraining.labelling import check_agreement, label
    from ccgparse.training.tritraining.maxent_voter import MaxentVoter
    from ccgparse.training.tritraining.raw_text import sample_sentences
    from ccgparse.training.tritraining.voters import ModelVoter, RuleVoter, TeacherVoter
    from ccgparse.training.tritraining.votes import Voter

    held_out = {sentence.words for sentence in job.dev}
    texts = [[s for s in sample_sentences(path, args.max_words) if s not in held_out] for path in args.text]
    if not any(texts):
        raise InputError("the raw text holds no sentence of 2 to 60 words")
    work.mkdir(parents=True, exist_ok=True)
    with closing(ReadingStore(work / "readings.sqlite", args.device)) as store:
        built_in: dict[str, Voter] = {
            "teacher": TeacherVoter(store, job.gold, work, show_progress),
            "rules": RuleVoter(store),
            "maxent": MaxentVoter(job.gold, job.ccg_paths, work, show_progress),
        }
        first, second = (built_in.get(name) or ModelVoter(ModelFolder.open(name)) for name in args.parsers)
        show_progress(f"development data: {check_agreement(job.dev, (first, second), work)}")
        silver = label(
            texts, job.gold, (first, second), work, agreed_only=args.agreed_only, report=show_progress
        )
    job.train(Corpus(job.gold.sentences * args.gold_copies + silver.sentences, silver.rule_counts))
