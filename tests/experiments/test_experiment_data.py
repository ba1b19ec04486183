import pytest

from ccgparse.evaluation.analysis import Link
from ccgparse.experiments.folder import ExperimentFolder
from ccgparse.experiments.settings import ExperimentSettings
from ccgparse.experiments.treebank import SPLITS, open_treebank
from ccgparse.experiments.tritraining import raw_sentences
from tests.experiments.toy_treebank import auto_text


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "run").mkdir()
    return ExperimentFolder(tmp_path / "run", print)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_whole_documents_of_every_file_are_held_out(tmp_path, folder):
    files = [write(tmp_path / f"{name}.auto", auto_text(50, 4, name)) for name in ("news", "law")]
    treebank = open_treebank(files, [], [], folder)
    ids = {split: treebank.paths[split][0].read_text().splitlines()[::2] for split in SPLITS}
    documents = {split: {line.partition(".")[0] for line in lines} for split, lines in ids.items()}
    assert [len(ids[split]) for split in SPLITS] == [320, 40, 40]
    assert sum(map(len, documents.values())) == len(set.union(*documents.values())) == 100
    for split in ("dev", "test"):
        assert sum("news" in name for name in documents[split]) == 5


def test_a_ccgbank_folder_gives_its_sections_and_its_own_dependencies(tmp_path, folder):
    for section, count in (("00", 2), ("01", 9), ("02", 3), ("21", 4), ("23", 5)):
        name = f"wsj_{section}0"
        write(tmp_path / "bank/data/AUTO" / section / f"{name}0.auto", auto_text(1, count, name))
        link = "0\t1\t(S[dcl]\\NP)/NP\t1\towls hunt"
        entries = (f'<s id="{name}0.{n}"> 2\n{link}\n<\\s>\n' for n in range(1, count + 1))
        write(tmp_path / "bank/data/PARG" / section / f"{name}0.parg", "".join(entries))
    treebank = open_treebank([tmp_path / "bank"], [], [], folder)
    assert [len(treebank.golds(split)) for split in SPLITS] == [7, 2, 5]
    assert treebank.golds("test")[0].links == {Link(1, r"(S[dcl]\NP)/NP", 1, 0)}


def test_held_out_sentences_are_taken_out_of_raw_text(tmp_path, folder):
    train, dev, test = ([write(tmp_path / f"{split}.auto", auto_text(1, 1, split))] for split in SPLITS)
    treebank = open_treebank(train, dev, test, folder)
    leaks = [" ".join(treebank.words(split)[0]).capitalize() + "." for split in ("dev", "test")]
    raw = write(tmp_path / "raw.txt", "\n".join([*leaks, "Geese fly."]))
    assert raw_sentences(ExperimentSettings(raw=[raw]), treebank) == [("Geese", "fly", ".")]
