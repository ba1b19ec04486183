"""Accuracy against speed for variants of the network, each trained briefly on the recipe's data.

    python -m benchmarks.networks DATA WORK CORPUS GOLD...

DATA and WORK are those of models/en/recipe.py. Trained variants stay in WORK, so a second run only measures.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from dataclasses import replace
from functools import cache
from pathlib import Path

from ccgparse import Parser
from ccgparse.model.folder import MANIFEST
from ccgparse.model.settings import PAPER_NETWORK
from ccgparse.training.trainer import train
from ccgparse.training.vectors import read_vectors
from ccgparse.treebank.corpus import Corpus
from models.en import recipe

WORDS = 800_000
SECONDS = 3
NETWORKS = {
    "paper": PAPER_NETWORK,
    "paper-cross-feed": replace(PAPER_NETWORK, cross_feed=True),
    "paper-cross-feed-case": replace(PAPER_NETWORK, cross_feed=True, shape_size=8),
    "state-96": replace(recipe.NETWORK, state_size=96),
    "default": recipe.NETWORK,
    "default-agreed-only": recipe.NETWORK,
    "state-224": replace(recipe.NETWORK, state_size=224),
}


def train_missing(data: Path, work: Path) -> None:
    corpora = cache(lambda: recipe.training_data(data, work))
    vectors = cache(lambda: read_vectors("en_core_web_lg"))
    for name, network in NETWORKS.items():
        if (work / name / MANIFEST).exists():
            continue
        gold, silver = corpora()
        labelled = silver.sentences(without=recipe.SECOND_PASS_STYLES)
        if name.endswith("agreed-only"):
            labelled = [sentence for sentence in labelled if not sentence.soft_targets]
        sentences = gold.sentences + labelled
        random.Random(0).shuffle(sentences)
        train(
            recipe.first_words(Corpus(sentences, silver.rule_counts), WORDS),
            work / name,
            rule_counts=silver.rule_counts,
            network=network,
            settings=replace(recipe.TRAINING, epochs=1, min_category_count=5),
            vectors=vectors(),
            overwrite=True,
            threads=1,
        )


def sentences_per_second(model: Path, sentences: list[str]) -> float:
    """Raw sentences to JSON, on one core."""
    with Parser.load(model, device="cpu") as parser:
        started, count = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - started) < SECONDS:
            parser.render(sentences=sentences, format="json")
            count += len(sentences)
    return count / elapsed


def supertag_accuracy(model: Path, gold: Path) -> float:
    command = [sys.executable, "-m", "ccgparse", "evaluate", gold, "--model", model, "--format", "json"]
    scores = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    return next(row["accuracy"] for row in scores["supertags"] if row["from"] == "parse")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "work", "corpus"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("gold", nargs="+", type=Path, metavar="GOLD")
    args = parser.parse_args()
    train_missing(args.data, args.work)
    sentences = args.corpus.read_text("utf-8-sig").splitlines()
    print("network", *(path.stem for path in args.gold), "sentences/s", sep=" | ")
    for name in NETWORKS:
        scores = (f"{supertag_accuracy(args.work / name, path):.1f}" for path in args.gold)
        print(
            name, *scores, f"{sentences_per_second(args.work / name, sentences):,.0f}", sep=" | ", flush=True
        )


if __name__ == "__main__":
    main()
