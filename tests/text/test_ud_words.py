import random
import unicodedata

import pytest

from ccgparse.text.options import Splitting
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

AS_UD = Splitting(as_ud=True)
PARTS = [
    *"-/.,:!?<>'’@_ \n",
    *("a", "e", "pre", "im", "its", "5", "1960", "s", "km", "U.S", "é", "e\u0301", "猫"),
]


@pytest.mark.parametrize(
    "marked",
    [
        "a well|-|known 31|-|year|-|old F|-|16 pilot",
        "e-mail the non-profit co-op about anti-U.S. and pre-1990 plans",
        "year|-|over|-|year and cost-wise",
        "pre- and post-war|, short|- and long|-|term",
        "the U.S.|-|led force",
        "and|/|or w/o $|9|/|day",
        "on 1/2/2003 or 2003-01-02 ring 555-0199 or 212-555-0199",
        "pages 3|-|4 of 500|-|1000 in 1990|–|95",
        "35|mm at 7:30|pm for 1.5|m or 4|-|5|kg",
        "the 4th 3D film of the 1990s and 1960's",
        "see a-b.example/c-d or ada-lee@b.example or my-notes.txt or /|usr/local-bin with --dry-run",
        "What|?! No|!!! In the U.K.|? <<|Yes|>>",
        "i|m sure you|re right|, it|s a cat and its tail",
        "do|n't|, can|not",
        "cafe\u0301|-|style cre\u0300me|/|brûlée",
    ],
)
def test_words(marked):
    assert tokenise_sentences([marked.replace("|", "")], AS_UD).words(0) == marked.replace("|", " ").split()


def test_sentences_and_their_characters_are_those_of_the_usual_words():
    draw = random.Random(0)
    texts = ["".join(draw.choices(PARTS, k=draw.randrange(12))) for _ in range(3000)]
    whole = " ".join(texts)
    for cut, given in (split_text, whole), (tokenise_sentences, texts):
        usual, batch = cut(given), cut(given, AS_UD)
        assert batch.n_sentences == usual.n_sentences and batch.n_words != usual.n_words
        for sentence in range(batch.n_sentences):
            text, words = whole if given is whole else texts[sentence], batch.words(sentence)
            offsets = batch.offsets[slice(*batch.sentence_bounds[sentence : sentence + 2])]
            assert words == [text[start:end] for start, end in offsets] and all(words)
            assert "".join(words) == "".join(usual.words(sentence))


def test_decomposed_accents_give_the_same_words():
    text = "Éric's café-théâtre à 5é/où"
    composed, apart = (tokenise_sentences([unicodedata.normalize(f, text)], AS_UD) for f in ("NFC", "NFD"))
    assert [unicodedata.normalize("NFC", word) for word in apart.words(0)] == composed.words(0)
