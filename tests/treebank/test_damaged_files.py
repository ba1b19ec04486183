"""Files with bytes changed at random are read, or refused in one line. Nothing else may happen."""

import bz2
import gzip
import lzma
import random
from collections import Counter

import pytest

from ccgparse.base.errors import InputError
from ccgparse.treebank.auto import format_auto, parse_auto, read_auto
from ccgparse.treebank.penn import parse_tree, read_trees

AUTO = r"""ID=1 PARSER=GOLD NUMPARSE=1
(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Owls N>) ) (<T S[dcl]\NP 0 2> (<L (S[dcl]\NP)/NP VBP VBP hunt (S[dcl]\NP_1)/NP_2>) (<L NP NNP NNP Zoë NP>) ) )
ID=2
(<T NP[conj] 1 2> (<L conj CC CC and conj>) (<L NP -LRB- -LRB- -LRB- NP>) )
""".encode()  # noqa: E501
TREES = """# barn
( (S (NP-SBJ-1 (NNS Mice))
     (VP (VBD were) (VP (VBN seen) (NP (-NONE- *-1)) (PP=2 (IN by) (NP (NNP Zoë))))) (. .)) )
(ROOT (FRAG (-LRB- -LRB-) (NN owl) (-RRB- -RRB-)))
""".encode()
PIECES = [
    *(bytes([byte]) for byte in b"()<>[]/\\ \t\r\n#=-*012TL\x00\xff"),
    "\u2028".encode(),
    b"\xef\xbb\xbf",
]


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        start = chance.randint(0, len(data))
        elsewhere = chance.randint(0, len(data))
        replacements = [b"", chance.randbytes(1), chance.choice(PIECES), data[elsewhere : elsewhere + 30]]
        times = chance.choice([1, 1, 1, 2, 2000])
        data[start : start + chance.choice([0, 1, 1, 5, 1000])] = chance.choice(replacements) * times
    return bytes(data)


def read_derivations(path):
    for derivation in read_auto(path):
        written = format_auto(derivation)
        assert format_auto(parse_auto(written)) == written


def read_penn(path):
    for _, text in read_trees(path):
        stack = [parse_tree(text)]
        while stack:
            tree = stack.pop()
            assert bool(tree.word) != bool(tree.children)
            stack += tree.children


def outcome(read, path, data):
    path.write_bytes(data)
    try:
        read(path)
    except InputError as error:
        assert "\n" not in str(error)
        return "refused"
    return "read"


@pytest.mark.parametrize(
    ("read", "data"), [(read_derivations, AUTO), (read_penn, TREES)], ids=["auto", "trees"]
)
def test_damaged_text(read, data, tmp_path):
    chance, path = random.Random(0), tmp_path / "corpus"
    assert outcome(read, path, data) == "read"
    outcomes = Counter(outcome(read, path, damaged(data, chance)) for _ in range(3000))
    assert min(outcomes["read"], outcomes["refused"]) > 50


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_damaged_archives(suffix, library, tmp_path):
    chance, path, data = random.Random(0), tmp_path / f"corpus.{suffix}", library.compress(AUTO)
    assert outcome(read_derivations, path, data) == "read"
    assert "refused" in {outcome(read_derivations, path, damaged(data, chance)) for _ in range(300)}
