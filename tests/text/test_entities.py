import random

import numpy as np
import pytest

from ccgparse.text.batch import from_tokens
from ccgparse.text.entities import EntityScheme

TAGS = ["B-PERSON", "O", "I-PERSON", "I-ORG", "B-ORG", "I-WORK_OF_ART"]


def found(sentences, tags=TAGS, words=None):
    scheme = EntityScheme(tags)
    numbers = np.array([tags.index(tag) for sentence in sentences for tag in sentence], np.uint8)
    spans, bounds = scheme.spans(numbers, from_tokens(words or sentences))
    return [
        [
            (scheme.labels[label], start, end)
            for label, start, end in spans[bounds[i] : bounds[i + 1]].tolist()
        ]
        for i in range(len(sentences))
    ]


def plain_spans(tags, known=TAGS):
    spans = []
    for i, tag in enumerate(tags):
        if tag.startswith("I-") and spans and spans[-1][2] == i:
            spans[-1] = (tag[2:], spans[-1][1], i + 1)
        elif tag != "O":
            spans.append((tag[2:], i, i + 1))
    return [span for span in spans if (first := tags[span[1]])[0] == "B" or f"B{first[1:]}" not in known]


@pytest.mark.parametrize(
    ("tags", "spans"),
    [
        ("O O", []),
        ("B-PERSON I-PERSON O B-ORG", [("PERSON", 0, 2), ("ORG", 3, 4)]),
        ("B-ORG B-ORG I-ORG", [("ORG", 0, 1), ("ORG", 1, 3)]),
        ("I-ORG O I-PERSON I-PERSON B-ORG", [("ORG", 4, 5)]),
        ("O I-WORK_OF_ART", [("WORK_OF_ART", 1, 2)]),  # the model has no B- tag for it
        ("B-PERSON I-PERSON I-ORG", [("ORG", 0, 3)]),
    ],
)
def test_well_and_ill_formed_tags(tags, spans):
    assert found([tags.split()]) == [spans]


def test_no_entity_crosses_into_the_next_sentence():
    assert found([["B-ORG"], [], ["I-ORG", "B-ORG"], []]) == [[("ORG", 0, 1)], [], [("ORG", 1, 2)], []]


def test_a_tag_with_no_prefix_is_its_label():
    assert found([["PLACE", "PLACE", "O"]], ["O", "PLACE"]) == [[("PLACE", 0, 2)]]


@pytest.mark.parametrize("seed", range(30))
def test_a_batch_gives_what_a_plain_loop_gives(seed):
    rng = random.Random(seed)
    sentences = [rng.choices(TAGS, k=rng.choice([0, 1, 2, 30])) for _ in range(seed % 8)]
    assert found(sentences) == list(map(plain_spans, sentences))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("₹/O 40/O", [[("MONEY", 0, 2)]]),
        ("of/O ¥/O 8/B-CARDINAL billion/I-CARDINAL", [[("MONEY", 1, 4)]]),
        ("$/O 5/B-MONEY", [[("MONEY", 1, 2)]]),
        ("of/O £/I-MONEY 5/I-MONEY", [[("MONEY", 1, 3)]]),
        ("about/B-MONEY £/I-MONEY 5/I-MONEY", [[("MONEY", 0, 3)]]),
        ("Q1/O 1999/B-CARDINAL sales/O", [[("DATE", 0, 2)]]),
        ("in/O €/O | 40/O", [[], []]),
        ("Q/O 4/O £/O sign/O", [[]]),
    ],
)
def test_a_sign_before_a_number_decides_what_the_tags_missed(text, expected):
    pairs = [[word.split("/") for word in sentence.split()] for sentence in text.split("|")]
    words, tags = ([[pair[column] for pair in sentence] for sentence in pairs] for column in (0, 1))
    assert found(tags, ["O", "B-MONEY", "I-MONEY", "B-DATE", "B-CARDINAL", "I-CARDINAL"], words) == expected
