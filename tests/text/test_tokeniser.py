import random

import pytest

from ccgparse.base.errors import InputError
from ccgparse.text.batch import concatenate, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences


def sentences_of(batch):
    return [batch.words(i) for i in range(batch.n_sentences)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Owls hunt mice.", "Owls hunt mice ."),
        ("I can't, won’t and cannot.", "I ca n't , wo n’t and can not ."),
        ("They'd say it's Ada's; we're SURE HE ISN'T", "They 'd say it 's Ada 's ; we 're SURE HE IS N'T"),
        ("You shouldn't've", "You should n't 've"),
        ("the owls' nest at 5 o'clock", "the owls ' nest at 5 o'clock"),
        ("a well-known and/or U.S.-led pre- and post-war plan", None),
        ("It rose 4.5% to $1,200.50, £3m or US$7.", "It rose 4.5 % to $ 1,200.50 , £ 3m or US$ 7 ."),
        ("at 10:30 on 1/2/2003 it fell to -5 or .25 in 1990–95", None),
        ("red,green:blue", "red , green : blue"),
        (
            "Dr. J. R. Lee, Ph.D., of Acme Inc. met Mrs. Ng",
            "Dr. J. R. Lee , Ph.D. , of Acme Inc. met Mrs. Ng",
        ),
        ("She left the U.S.", "She left the U.S ."),
        ('He said "join Acme Inc."', 'He said " join Acme Inc . "'),
        ("Is it in the U.K.?", "Is it in the U.K. ?"),
        ("the U.S.'s No. 1 said no. Then", "the U.S. 's No. 1 said no . Then"),
        (
            "See https://a.example/x_(y)?q=1&r=2, or (www.b.example).",
            "See https://a.example/x_(y)?q=1&r=2 , or ( www.b.example ) .",
        ),
        ("Write to ada.Lee+x@mail.example.", "Write to ada.Lee+x@mail.example ."),
        ("“Well… ‘no’—never--ever...”", "“ Well … ‘ no ’ — never -- ever ... ”"),
        ("``Yes'' [sic] {x}", "`` Yes '' [ sic ] { x }"),
        ("AT&T's C++ and C# in the '90s #now @ada", "AT&T 's C++ and C# in the '90s #now @ada"),
        ("He does n't know Ada 's owl .", None),
        ("cafe\u0301 naïve 東京 ok👍🏽🇫🇷", "cafe\u0301 naïve 東京 ok 👍🏽 🇫🇷"),
        ("\ufeffOwls\xa0hunt\u2009\x00\x1bsmall\u200bmice\u200e.\r\n", "Owls hunt small mice ."),
        ("hy\xadphen", None),
        ("\x1b[1;32mOwls\x1b[0m, \x1b[5]", "Owls , [ 5 ]"),
    ],
)
def test_words(text, expected):
    assert tokenise_sentences([text]).words(0) == (expected or text).split(" ")


def test_each_string_is_one_sentence_with_its_own_offsets():
    batch = tokenise_sentences(["😀 é. Two", "", " \ufeff", "a\n\nb"])
    assert sentences_of(batch) == [["😀", "é.", "Two"], [], [], ["a", "b"]]
    assert batch.offsets.tolist() == [[0, 1], [2, 4], [5, 8], [0, 1], [3, 4]]
    assert tokenise_sentences([]).n_sentences == 0


def random_texts(count):
    rng = random.Random(2)
    words = "Mr. No U.S a It 5 n't é 語 😀 - and www."
    pieces = [*words.split(), *"....?!\"'()[]“”,     \n\n\0\ufeff"]
    return ["".join(rng.choices(pieces, k=rng.randrange(25))) for _ in range(count)]


def test_words_are_the_users_substrings_and_nothing_visible_is_lost():
    for text in random_texts(2000):
        for batch in (tokenise_sentences([text]), split_text(text)):
            words = [word for sentence in sentences_of(batch) for word in sentence]
            assert words == [text[start:end] for start, end in batch.offsets]
            invisible = dict.fromkeys(map(ord, " \n\0\ufeff"))
            assert "".join(words).translate(invisible) == text.translate(invisible)


def test_a_sentence_does_not_depend_on_its_neighbours():
    texts = random_texts(2000)
    together, apart = tokenise_sentences(texts), concatenate([tokenise_sentences([text]) for text in texts])
    assert [column.tolist() for column in together] == [column.tolist() for column in apart]


def test_paragraphs_may_be_split_apart_or_together():
    texts = random_texts(2000)
    apart = [sentence for text in texts for sentence in sentences_of(split_text(text))]
    assert sentences_of(split_text("\n\n".join(texts))) == apart


# Quadratic work on any of these would take hours.
@pytest.mark.parametrize(
    "unit", ["a", "a ", "a.", ". ", "ab.Cd", "a://(", "a://.", "! (", "A. ", "[1]", "\u0301"]
)
def test_a_megabyte_of_one_thing(unit):
    text = "x" + unit * (2**20 // len(unit))
    assert split_text(text).text.tobytes() == text.replace(" ", "").encode()


@pytest.mark.parametrize(
    "read", [split_text, lambda s: tokenise_sentences([s]), lambda s: from_tokens([[s]])]
)
def test_a_lone_surrogate_is_refused(read):
    with pytest.raises(InputError, match=r"lone surrogate, U\+D83D, after 'bad'"):
        read("bad\ud83d")


def test_batches_are_taken_sliced_and_joined():
    sentences = [["é", "a b"], [], ["", "😀", "x"], ["last"]]
    batch = from_tokens(sentences)
    assert sentences_of(batch) == sentences
    assert (batch.offsets == -1).all()
    assert sentences_of(batch.take([3, 1, 0, 3])) == [sentences[i] for i in (3, 1, 0, 3)]
    assert sentences_of(concatenate([batch.slice(2, 4), batch.take([]), batch])) == sentences[2:] + sentences
    assert tokenise_sentences(["a", "  bc d"]).take([1]).offsets.tolist() == [[2, 4], [5, 6]]
