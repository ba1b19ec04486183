import lzma

import pytest

from ccgparse.base.errors import InputError
from ccgparse.grammar.derivation import leaves
from ccgparse.training.teacher.annotations import Annotation, read_annotations, write_annotations

OWLS = Annotation(("Owls", "hunt", "mice"), ("NNS", "VBP", "NNS"), (1, 1, 1), ("nsubj", "ROOT", "dobj"))
ADA = Annotation(("Ada", "sang"), ("NNP", "VBD"), (1, 1), ("nsubj", "ROOT"), ("B-PERSON", "O"))
TEXT = (
    "Owls\tNNS\t2\tnsubj\t_\nhunt\tVBP\t0\tROOT\t_\nmice\tNNS\t2\tdobj\t_\n\n"
    "Ada\tNNP\t2\tnsubj\tB-PERSON\nsang\tVBD\t0\tROOT\tO\n\n"
)


def test_annotations_are_written_in_five_columns_and_read_back(tmp_path):
    write_annotations([OWLS, ADA], path := tmp_path / "trees.tsv.xz")
    assert lzma.decompress(path.read_bytes()).decode() == TEXT
    assert list(read_annotations(path)) == [OWLS, ADA]


def test_a_file_as_an_editor_saves_it_reads_the_same(tmp_path):
    saved = "\ufeff\n" + TEXT.replace("\n\n", "\n \n\n").rstrip()
    (path := tmp_path / "trees.tsv").write_bytes(saved.replace("\n", "\r\n").encode())
    assert list(read_annotations(path)) == [OWLS, ADA]


@pytest.mark.parametrize("damaged", ["Ada\tNNP\t2", "Ada\tNNP\tsang\tnsubj\tO", "Ada\tNNP\t3\tnsubj\tO"])
def test_a_damaged_sentence_is_named(tmp_path, damaged):
    (path := tmp_path / "trees.tsv").write_text(TEXT.replace("Ada\tNNP\t2\tnsubj\tB-PERSON", damaged))
    with pytest.raises(InputError, match=r"trees\.tsv, sentence 2"):
        list(read_annotations(path))


def test_a_tree_gives_its_derivation():
    assert [leaf.category.text for leaf in leaves(OWLS.derivation())] == ["N", r"(S[dcl]\NP)/NP", "N"]
