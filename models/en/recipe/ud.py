"""A model's scorer of Universal Dependencies, which is trained once its tagger is finished."""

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


def add_ud(data: Path, work: Path, model: Path) -> None:
    folder = ModelFolder.open(model)
    gold = [sentence for name in UD_TREEBANKS.values() for sentence in read_conllu(data / "ud" / name)]
    if folder.tagger == LARGE:  # it reads the teacher's trees itself
        with closing(ReadingStore(work / READINGS, "auto")) as store:
            train_ud(gold, folder, tagger=LargeTagger(folder, reader=store), settings=SETTINGS)
    else:
        tagger = load_tagger(folder)
        silver = read_conllu(silver_file(gold, data, work, folder, tagger))
        train_ud(gold, folder, silver=silver, tagger=tagger, settings=SETTINGS)
