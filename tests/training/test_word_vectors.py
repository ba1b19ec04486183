import numpy as np
import pytest

from ccgparse.base.errors import InputError
from ccgparse.training.vectors import WordVectors, read_vectors


@pytest.mark.parametrize("header", ["", "3 2\r\n"])
def test_text_files_with_or_without_a_header(tmp_path, header):
    path = tmp_path / "vectors.txt"
    path.write_bytes(f"\ufeff{header}Owl 1 2 \r\n\r\nowl 3 4\r\n1997\t5\t6e0\r\n".encode())
    vectors = read_vectors(path)
    assert {word: vectors.table[row].tolist() for word, row in vectors.rows.items()} == {
        "owl": [1, 2],
        "0000": [5, 6],
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no word vectors"),
        ("owl 1 2\nmouse 3\n", "line 2"),
        ("owl 1 nan\n", "line 1"),
        ("owl\n", "line 1"),
    ],
)
def test_malformed_files(tmp_path, text, message):
    (tmp_path / "vectors.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / "vectors.txt")


def test_a_source_that_is_not_there():
    with pytest.raises(InputError, match="neither a file"):
        read_vectors("no_such_vectors")


def test_a_spacy_pipeline(tmp_path):
    vocab = pytest.importorskip("spacy.vocab").Vocab()
    vocab.reset_vectors(shape=(2, 2))
    vocab.vectors.add(vocab.strings.add("Owl"), row=1, vector=np.array([1, 2], np.float32))
    vocab.vectors.add(vocab.strings.add("mouse"), row=0, vector=np.array([3, 4], np.float32))
    vocab.to_disk(tmp_path / "vocab")
    vectors = read_vectors(tmp_path)
    assert list(vectors.rows) == ["owl", "mouse"]  # by key, not by row
    assert {word: vectors.table[row].tolist() for word, row in vectors.rows.items()} == {
        "owl": [1, 2],
        "mouse": [3, 4],
    }


def test_reduction_keeps_the_direction_of_most_variance():
    table = np.array([[1, 0.1, 5], [-1, 0.1, 5], [1, -0.1, 5], [-1, -0.1, 5]], np.float32)
    reduced = WordVectors(dict(zip("abcd", range(4), strict=True)), table).reduced(list("abcdz"), 1)
    np.testing.assert_allclose(reduced[:, 0] / reduced[0, 0], [1, -1, 1, -1, 0], atol=1e-4)
