"""Train the next English model on the open data that its card lists.

    python -m models.en.recipe DATA START WORK OUTPUT

DATA holds treebanks/, ud/, and text/ or labelled/, as the card describes. START is the model whose
weights it starts from. WORK keeps every step's results, so a run that is stopped goes on where it was.
"""

import argparse
from pathlib import Path

from ccgparse.model.folder import ModelFolder
from ccgparse.training.trainer import train
from ccgparse.training.vectors import read_vectors
from ccgparse.treebank.corpus import read_corpus
from models.en.recipe.after_training import add_parse_model
from models.en.recipe.meaning import add_meanings
from models.en.recipe.training_data import RUNS, VECTORS, training_data
from models.en.recipe.ud import add_ud

NAME = "en-3.0.0"


def train_tagger(data: Path, start: Path, work: Path, output: Path, threads: int | None) -> None:
    model = ModelFolder.open(start)
    sentences, rule_counts = training_data(data, work)
    dev, vectors = read_corpus([work / "gum-dev.auto"]).sentences, read_vectors(VECTORS)
    for number, settings in enumerate(RUNS, 1):
        model = train(
            sentences,
            output if number == len(RUNS) else work / f"run-{number}",
            dev=dev,
            rule_counts=rule_counts,
            settings=settings,
            vectors=vectors,
            warm_start=model,
            name=NAME,
            checkpoint=work / f"run-{number}.checkpoint",
            resume=True,
            overwrite=True,
            threads=threads,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "start", "work", "output"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    train_tagger(args.data, args.start, args.work, args.output, args.threads)
    add_parse_model(args.work, args.output)
    add_meanings(args.data, args.work, args.output)
    add_ud(args.data, args.work, args.output)


if __name__ == "__main__":
    main()
