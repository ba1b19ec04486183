"""Sentences are parted by | in these texts, and words by a space in the lists."""

import pytest

from ccgparse import InputError
from ccgparse.text.options import Splitting
from ccgparse.text.splitter import split_text


def sentences_of(text, **options):
    batch = split_text(text, Splitting.of(options.get("abbreviations"), options.get("line_breaks", False)))
    firsts, lasts = batch.sentence_bounds[:-1], batch.sentence_bounds[1:] - 1
    return [
        text[start:end] for start, end in zip(batch.offsets[firsts, 0], batch.offsets[lasts, 1], strict=True)
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "The sermon was on Rom. 8:28 and ran long. |We left.",
        "Their song (prod. Ana Reyes) sold well.",
        "It is an old trick (cf. Vol. II. See the notes) that still works.",
        "At 9 p.m. Dr. Okafor locked the door.",
        "We left at 9 p.m. |The door was locked.",
        'He wrote, "Nobody came." (Ibarra 12). |That was false.',
        'She cried "Stop!" (Lee, 2004, p. 7)',
        "1) Wash the rice\n|2) Boil it\n|3) Serve",
        "1. The first step |2. The second step",
        "a. Open the lid |b. Pour the water |c. Wait",
        "Bring these:\n|- A tent\n|- Two lamps",
        "• Cheap |• Fast",
        "She came 2. |He came 3.",
        "It appeared in Zool. Anz. & Mitt. last year.",
        "She left Oslo. |Mr. Berg stayed.",
        "That was fun :) |See you soon. :D |Bye now.",
        "We waited... |I gave up. |Is it far? |take the bus. |It was good. |and cheap!",
        "Yahoo! is a company. |“Dear me! how late it is,” she said.",
        "Thanks for your help |Please call tomorrow.",
        "The Prime Minister met Angela Merkel on Monday in Berlin.",
    ],
)
def test_where_sentences_end(marked):
    assert sentences_of(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("They kept talkin' and jumpin’.", "They kept talkin' and jumpin’ ."),
        ("Wait 'til I get 'em.", "Wait 'til I get 'em ."),
        ("He called it 'the cabin' once.", "He called it ' the cabin ' once ."),
        ("We call it 'cause and effect'.", "We call it ' cause and effect ' ."),
        ("’Tis hard goin’, an’ ’ere is ‘too thin’.", "’Tis hard goin’ , an’ ’ere is ‘ too thin ’ ."),
        ("Nice one :-)) or not ;P (see: (a))", "Nice one :-)) or not ;P ( see : ( a ) )"),
        ("Add --no-cache or -v --- not -this", "Add --no-cache or -v --- not - this"),
        ("I didnt and cant go, as I am wont to.", "I did nt and ca nt go , as I am wont to ."),
        ("Open 3 April–9 May.", "Open 3 April – 9 May ."),
    ],
)
def test_where_words_end(text, words):
    assert split_text(text).all_words() == words.split()


def test_a_users_own_abbreviations_and_line_breaks(parser):
    text = "Ask the Amb. The rest\nwait outside."
    assert sentences_of(text, abbreviations=["amb"], line_breaks=True) == [
        "Ask the Amb. The rest",
        "wait outside.",
    ]
    assert len(parser.parse("Owls hunt\nmice run", line_breaks=True)) == 2
    assert "trap." in parser.parse(sentences=["A trap. Door"], abbreviations=["trap."])[0].words


@pytest.mark.parametrize("given", ["approx", ["two words"], [""], [3], ["a"] * 5001])
def test_bad_abbreviations_are_refused(given):
    with pytest.raises(InputError, match="abbreviation"):
        Splitting.of(given, False)


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("They devoured it.", "devour"),
        ("She was canoeing.", "canoe"),
        ("I shan't go.", "shall"),
        ("He was runnin' home.", "run"),
    ],
)
def test_lemmas_are_words(parser, text, lemma):
    assert lemma in parser.parse(text, fields=["lemmas"])[0].lemmas
