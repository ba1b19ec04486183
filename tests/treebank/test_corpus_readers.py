import gzip

import pytest

from ccgparse.base.errors import InputError
from ccgparse.treebank.auto import parse_auto
from ccgparse.treebank.corpus import read_corpus

AUTO = r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS {} N>) ) (<L S[dcl]\NP VBP VBP hunt S[dcl]\NP_1>) )"


def test_a_ccgbank_folder_is_split_by_its_usual_sections(tmp_path):
    for section in ("00", "01", "02", "21", "22", "23"):
        (folder := tmp_path / "data" / "AUTO" / section).mkdir(parents=True)
        (folder / "a.auto").write_text(f"ID=a.1 PARSER=GOLD\n{AUTO.format(section)}\n")
    found = {split: read_corpus([tmp_path], split) for split in ("train", "dev", "test")}
    assert {split: [s.words[0] for s in corpus.sentences] for split, corpus in found.items()} == {
        "train": ["02", "21"],
        "dev": ["00"],
        "test": ["23"],
    }
    assert found["train"].rule_counts == {("NP", r"S[dcl]\NP"): 2}


def test_tagged_lines_as_people_save_them(tmp_path):
    text = "a|b|NN|N  -LRB-|-LRB-|LRB\r\n\r\n#|SYM|N\r\n"
    (path := tmp_path / "tags.gz").write_bytes(gzip.compress(text.encode("utf-8-sig")))
    assert [sentence.words for sentence in read_corpus([path]).sentences] == [("a|b", "("), ("#",)]


def test_errors_name_the_file_and_line(tmp_path):
    (path := tmp_path / "tags").write_text("Owls|NNS|N\nhunt|VBP|(S\n")
    with pytest.raises(InputError, match=r"tags, line 2: .* is not a category"):
        read_corpus([path])
    with pytest.raises(InputError, match="not a CCGbank folder"):
        read_corpus([tmp_path])


def test_every_truncated_derivation_is_refused():
    line = AUTO.format("Owls")
    for end in range(len(line)):
        with pytest.raises(InputError):
            parse_auto(line[:end])
