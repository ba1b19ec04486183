import random

import pytest

from ccgparse.text.batch import from_tokens
from ccgparse.text.features import AFFIX_KINDS, SHAPE_COLUMN, SHAPES, Vocabulary, affix_names, fold


def folded(*words):
    return fold(from_tokens([words]))


@pytest.mark.parametrize(
    ("expected", "spellings"),
    [
        ("owl", ["Owl", "OWL", "o\u00adwl", "\ufeffowl", "ｏＷｌ"]),
        ("cafe", ["café", "CAFÉ", "cafe\u0301"]),
        ("οδοσ", ["ΟΔΌΣ", "οδός"]),
        ("москва", ["МОСКВА"]),
        ("istanbul", ["İstanbul"]),
        ("𐐨", ["𐐀"]),
        ('"', ['"', "“", "”", "``", "''", "«"]),
        ("'", ["'", "‘", "’", "`"]),
        ("n't", ["n’t", "N'T"]),
        ("--", ["--", "—", "–", "---"]),
        ("-", ["-", "‐", "−"]),
        ("0000-00", ["1997–98", "2001-02"]),
        ("0/0", ["1/2", "1\\/2", "١/٢"]),
        ("(", ["(", "-LRB-"]),
        ("}", ["-RCB-"]),
        ("...", ["…"]),
        ("🦉\\", ["🦉\\"]),
        ("", ["", "\u200b"]),
    ],
)
def test_spellings_fold_together(expected, spellings):
    assert folded(*spellings).strings() == [expected] * len(spellings)


def test_shapes_tell_case_digits_hyphens_and_stops_apart():
    shapes = folded(",", "owl", "A", "OWL", "Owl", "mRNA", "12", "so-so", "etc.", "U.S.", "B-52").shapes
    assert len(set(shapes)) == len(shapes)
    assert len(set(folded("Owl", "Éric", "Ωμέγα").shapes)) == 1
    assert len(set(folded("(", "-LRB-").shapes)) == 1


def test_features_equal_dictionary_look_ups():
    chance = random.Random(0)
    words = ["".join(chance.choices("abÉß7-’\\/語🦉\0", k=chance.randint(0, 7))) for _ in range(2000)]
    strings = folded(*words).strings()
    known = sorted(set(strings[:500]))
    vocabulary = Vocabulary(known, sorted({name for word in known for name in affix_names(word)}))
    word_rows = {word: row for row, word in enumerate(known, 1)}
    affix_rows = {name: row for row, name in enumerate(vocabulary.affixes, AFFIX_KINDS)}
    expected = [
        [word_rows.get(word, 0), *(affix_rows.get(name, kind) for kind, name in enumerate(affix_names(word)))]
        for word in strings
    ]
    features = vocabulary.features(from_tokens([words]))
    assert features[:, :SHAPE_COLUMN].tolist() == expected
    assert 0 <= features[:, SHAPE_COLUMN].min() <= features[:, SHAPE_COLUMN].max() < SHAPES
