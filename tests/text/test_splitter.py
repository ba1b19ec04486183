import random
from unicodedata import normalize

import pytest

from ccgparse.text.splitter import split_text


def spans_of(text):
    batch = split_text(text)
    starts, ends = batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    return [
        text[start:end] for start, end in zip(batch.offsets[starts, 0], batch.offsets[ends, 1], strict=True)
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "Owls hunt. |Do they? |Yes! |3 did.",
        "Mr. Lee met Dr. A. B. Ng at St. Mary's on Jan. 5. |They left.",
        "She moved to the U.S. |The U.S. Senate met at 5 p.m. Monday.",
        "It was made by Acme Inc. |However, it broke.",
        "See Fig. 2 and No. 7, e.g. The Times. |He said no. |Ada agreed.",
        "He lives in Boston, Mass. and is ill. |Doctors came.",
        'He said, "Go home." |"Why?" she asked. |"Why not?" Ada asked. |"Stop!" |Ada said nothing.',
        "“It ended.” |(So they say.) |Nobody knows.",
        "It ended . '' |`` Good , '' he said .",
        "Well... perhaps not... |Then again.",
        "It was . . . not good.",
        "Really?! |Yes.",
        "It is old.[1][2] |It is big. [3] |Many agree. |[4] shows why.",
        "1. Open the box. |2. Lift the lid.",
        "i went home. |then i slept. |did you? |no.",
        "It cost ten dols. more than that.",
        "Sales fell. |iPhone sales rose.",
        "It was 30°C. |Rain fell.",
        "He left.|Then she came.",
        "A line\nthat wraps.\r\n|Another\r\none.",
        "A heading\n\n|Mr.\r\n \t\r\n|lower case\r\r|more\u2029|end",
        "Open (\n\n|) closed",
    ],
)
def test_breaks(marked):
    assert spans_of(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("text", ["", " \n\n\ufeff\r\n"])
def test_blank_text_has_no_sentences(text):
    assert split_text(text).n_sentences == 0


def test_an_abbreviation_gives_up_its_stop_only_at_the_end():
    batch = split_text("The U.S. is in the U.N. It pays.")
    assert batch.words(0) == ["The", "U.S.", "is", "in", "the", "U.N", "."]


def test_decomposed_accents_change_no_break_and_stay_as_written():
    words = "É. é. Å.Ø. José résumé. Zoë. café. naïve Việt Élan déjà the She left. 12 Dr. Thanks"
    choices = random.Random(0).choices
    text = "\n\n".join(" ".join(choices(words.split(), k=12)) for _ in range(300))
    assert spans_of(normalize("NFD", text)) == [normalize("NFD", one) for one in spans_of(text)]
