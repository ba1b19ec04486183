"""Rebuild the shipped English model from the open data that its card lists.

    python models/en/recipe.py DATA WORK OUTPUT

DATA holds treebanks/, ud/ and text/ as the card describes. WORK keeps every step's results, so a run
that is stopped goes on where it was. It needs the `teacher` extra, and the spaCy pipelines
en_core_web_trf and en_core_web_lg.
"""

import argparse
import random
import sys
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

from ccgparse.commands.main import main as run_command
from ccgparse.model.folder import ModelFolder
from ccgparse.model.settings import NetworkSettings
from ccgparse.training.lemma_rules import build_lemma_rules
from ccgparse.training.settings import TrainingSettings
from ccgparse.training.teacher.store import AnalysisStore
from ccgparse.training.trainer import train
from ccgparse.training.tritraining.labelling import Silver, check_agreement, label
from ccgparse.training.tritraining.raw_text import sample_sentences
from ccgparse.training.tritraining.voters import RuleVoter, TeacherVoter
from ccgparse.training.vectors import read_vectors
from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank
from ccgparse.treebank.corpus import Corpus, read_corpus
from ccgparse.treebank.tagged import TaggedSentence

NAME = "en-1.0.0"
NETWORK = NetworkSettings()
TRAINING = TrainingSettings(epochs=8, learning_rate=0.007, min_category_count=12)
GOLD_ONLY = replace(TRAINING, epochs=5, min_category_count=5)
# A short second pass adds four more styles, and gives gold POS tags more weight.
SECOND_PASS = replace(TRAINING, epochs=1, learning_rate=0.001, pos_weight=0.7, min_word_count=10)
SECOND_PASS_STYLES = ("quotation", "object relative", "short shared object", "noun list")
SECOND_PASS_SHARE = 0.5
RAW_WORDS = {"questions": None, "wikinews": None, "speeches": 150_000, "oanc": 300_000, "wikipedia": 300_000}
GENERAL_COPIES = 2
TEACHER_CRAFT_WORDS = 220_000

TREEBANKS = ("masc", "gum", "craft")
# None of these MASC documents is in the raw text, which shares a source with several others.
HELD_OUT = ("110CYL", "Article247", "NapierDianne", "lw1", "pmed")
DEV_EVERY = 12  # of GUM's documents


def prepare(data: Path, work: Path) -> None:
    """Convert the treebanks and split off the development and held-out documents."""
    entries: dict[str, list[str]] = defaultdict(list)
    for treebank in TREEBANKS:
        coverage, documents = Coverage(), dict[str, int]()
        for name, derivation in convert_treebank(data / "treebanks" / f"{treebank}.ptb.xz", coverage):
            number = documents.setdefault(name.rpartition(".")[0], len(documents))
            part = treebank
            if treebank == "masc" and name.startswith(HELD_OUT):
                part = "masc-held-out"
            elif treebank == "gum" and number % DEV_EVERY == 0:
                part = "gum-dev"
            entries[part].append(f"ID={name}\n{format_auto(derivation)}\n")
        print(f"{treebank}: {coverage}", flush=True)
    web = read_conllu(data / "ud" / "ewt-train.conllu.xz")
    (work / "ewt.txt").write_text("".join(f"{sentence.text}\n" for sentence in web), encoding="utf-8")
    for part, lines in entries.items():
        (work / f"{part}.auto").write_text("".join(lines), encoding="utf-8")


def first_words(corpus: Corpus, count: int) -> list[TaggedSentence]:
    totals = accumulate(len(sentence.words) for sentence in corpus.sentences)
    return [sentence for sentence, total in zip(corpus.sentences, totals, strict=True) if total <= count]


def gold_data(work: Path, craft_words: int = sys.maxsize) -> Corpus:
    """The general treebanks count double, since the biomedical one is three times their size."""
    general = read_corpus([work / "masc.auto", work / "gum.auto"])
    biomedical = read_corpus([work / "craft.auto"])
    sentences = general.sentences * GENERAL_COPIES + first_words(biomedical, craft_words)
    return Corpus(sentences, general.rule_counts + biomedical.rule_counts)


def training_data(data: Path, work: Path) -> tuple[Corpus, Silver]:
    """The gold data, and the model-labelled data."""
    gold, lessons = gold_data(work), gold_data(work, TEACHER_CRAFT_WORDS)
    texts = [sample_sentences(work / "ewt.txt")]
    texts += [sample_sentences(data / "text" / f"{name}.txt.xz", words) for name, words in RAW_WORDS.items()]
    with closing(AnalysisStore(work / "analyses.sqlite")) as store:
        voters = (TeacherVoter(store, lessons, work, report), RuleVoter(store))
        report("gum-dev: " + check_agreement(read_corpus([work / "gum-dev.auto"]).sentences, voters, work))
        return gold, label(texts, gold, voters, work, report=report)


def pos_sentences(path: Path) -> list[TaggedSentence]:
    """Gold POS tags on web text, with no categories."""
    sentences = ([(word.form, word.pos, None) for word in s.words] for s in read_conllu(path))
    return [TaggedSentence(*zip(*rows, strict=True)) for rows in sentences]


def report(line: str) -> None:
    print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "work", "output"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--threads", type=int)
    parser.add_argument("--gold-only", action="store_true", help="the card's model without tri-training")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if not all((args.work / f"{part}.auto").exists() for part in TREEBANKS):
        prepare(args.data, args.work)
    treebanks = [args.data / "ud" / f"{name}.conllu.xz" for name in ("ewt-train", "gum")]
    dev = read_corpus([args.work / "gum-dev.auto"]).sentences

    def run(sentences: list[TaggedSentence], output: Path, step: str, **options: Any) -> ModelFolder:
        checkpoint = args.work / f"{step}.checkpoint"
        if "base" not in options:
            options |= {"network": NETWORK, "vectors": read_vectors("en_core_web_lg")}
        return train(
            sentences,
            output,
            checkpoint=checkpoint,
            resume=True,
            overwrite=True,
            threads=args.threads,
            **options,
        )

    if args.gold_only:
        sentences, rules = gold_data(args.work)
        run(
            sentences,
            args.output,
            "gold",
            dev=dev,
            rule_counts=rules,
            settings=GOLD_ONLY,
            name=f"{NAME}-gold",
        )
    else:
        gold, silver = training_data(args.data, args.work)
        pos = pos_sentences(treebanks[0])
        labelled = [*gold.sentences, *silver.sentences(without=SECOND_PASS_STYLES)]
        first = args.work / "first-pass"
        base = run(
            [*labelled, *pos], first, "first", dev=dev, rule_counts=silver.rule_counts, settings=TRAINING
        )
        sample = random.Random(0).sample(labelled, int(len(labelled) * SECOND_PASS_SHARE))
        news = [sentence for style in SECOND_PASS_STYLES for sentence in silver.varied[style]]
        run(
            [*sample, *news, *pos, *pos],
            args.output,
            "second",
            dev=dev,
            base=base,
            settings=SECOND_PASS,
            name=NAME,
        )
    build_lemma_rules(treebanks, args.output)
    parts = ("masc", "gum", "gum-dev", "masc-held-out")
    masc, gum, *tuning = (str(args.work / f"{part}.auto") for part in parts)
    sys.exit(
        run_command(["train-parser", masc, gum, "--dev", *tuning, f"--model={args.output}", "--overwrite"])
    )


if __name__ == "__main__":
    main()
