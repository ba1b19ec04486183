"""Train a model's scorer of Universal Dependencies, once its tagger is finished.

    python -m models.en.recipe.ud DATA WORK MODEL

DATA and WORK are those of the tagger's recipe.
"""

import argparse
from contextlib import closing
from pathlib import Path

from ccgparse.model.folder import LARGE, ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.taggers.large.tagger import LargeTagger
from ccgparse.training.teacher.store import ReadingStore
from ccgparse.training.ud.trainer import UdSettings, train_ud
from ccgparse.treebank.conllu import read_conllu
from models.en.recipe.teacher import READINGS, UD_TREEBANKS
from models.en.recipe.ud_silver import silver_file

SETTINGS = UdSettings(epochs=16)
LARGE_SETTINGS = UdSettings(epochs=16)


def add_ud(data: Path, work: Path, model: Path) -> None:
    folder = ModelFolder.open(model)
    gold = [sentence for name in UD_TREEBANKS.values() for sentence in read_conllu(data / "ud" / name)]
    if folder.tagger == LARGE:  # it reads the teacher's trees itself
        with closing(ReadingStore(work / READINGS, "auto")) as store:
            train_ud(gold, folder, tagger=LargeTagger(folder, reader=store), settings=LARGE_SETTINGS)
    else:
        tagger = load_tagger(folder)
        silver = read_conllu(silver_file(gold, data, work, folder, tagger))
        train_ud(gold, folder, silver=silver, tagger=tagger, settings=SETTINGS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("data", "work", "model"):
        parser.add_argument(name, type=Path, metavar=name.upper())
    args = parser.parse_args()
    add_ud(args.data, args.work, args.model)


if __name__ == "__main__":
    main()
