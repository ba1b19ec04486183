"""Pretrained word vectors, from a text file or a spaCy package."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.text.batch import from_tokens
from ccgparse.text.features import fold

_Table = tuple[list[str], Iterable[int], NDArray[np.float32]]  # words, their rows, the rows


class WordVectors(NamedTuple):
    rows: dict[str, int]  # folded word to row, the most frequent word first
    table: NDArray[np.float32]

    def reduced(self, words: list[str], size: int) -> NDArray[np.float32]:
        """The words' vectors at unit length, on their first `size` principal components.

        A word with no vector gets zeros, the mean. The values' mean square is 0.1.
        """
        known = [i for i, word in enumerate(words) if word in self.rows]
        result = np.zeros((len(words), min(size, self.table.shape[1])), np.float32)
        if known:
            vectors = self.table[[self.rows[words[i]] for i in known]]
            vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
            vectors -= vectors.mean(axis=0)
            _, axes = np.linalg.eigh(vectors.T @ vectors)
            vectors = vectors @ axes[:, ::-1][:, :size]
            result[known] = vectors / max(np.sqrt(10 * np.square(vectors).mean()), 1e-12)
        return result


def read_vectors(source: str | Path) -> WordVectors:
    """Read a GloVe or word2vec text file, or the vectors of a spaCy package or folder.

    Of several spellings that fold to one word, the first and so most frequent is kept.
    """
    words, word_rows, table = _read_text(Path(source)) if Path(source).is_file() else _read_spacy(str(source))
    if not words:
        raise InputError(f"{source} holds no word vectors")
    rows: dict[str, int] = {}
    for word, row in zip(fold(from_tokens([words])).strings(), word_rows, strict=True):
        if word.strip():
            rows.setdefault(word, row)
    return WordVectors(rows, table)


def _read_text(path: Path) -> _Table:
    words: list[str] = []
    vectors: list[NDArray[np.float32]] = []
    for number, line in enumerate(read_lines(path), 1):
        fields = line.rstrip().replace("\t", " ").split(" ")
        is_header = not words and len(fields) == 2 and all(map(str.isdecimal, fields))
        if is_header or fields == [""]:
            continue
        size = len(vectors[0]) if vectors else max(len(fields) - 1, 1)
        try:
            vector = np.array(fields[-size:], np.float32)
        except ValueError:
            vector = np.full(1, np.nan, np.float32)
        if len(fields) <= size or not np.isfinite(vector).all():
            raise InputError(f"{path}, line {number}: expected a word and {size} numbers")
        words.append(" ".join(fields[:-size]))
        vectors.append(vector)
    return words, range(len(words)), np.array(vectors)


def _read_spacy(source: str) -> _Table:
    package = importlib.util.find_spec(source) if source.isidentifier() else None
    root = Path(package.origin).parent if package and package.origin else Path(source)
    found = [*root.glob("vocab/vectors"), *root.glob("*/vocab/vectors")]
    if not found:
        raise InputError(f"{source} is neither a file of word vectors nor an installed spaCy package")
    try:
        from spacy.vocab import Vocab

        vocab = Vocab().from_disk(found[0].parent)
    except (ImportError, OSError, ValueError) as error:
        raise InputError(f"spaCy cannot give the vectors of {source}: {error}") from error
    rows = vocab.vectors.key2row  # its keys come most frequent first; the rows are in no order
    return [vocab.strings[key] for key in rows], rows.values(), np.asarray(vocab.vectors.data)
