"""Finding the numbers, dates and times among a sentence's words."""

from collections.abc import Sequence

from ccgparse.english import numbers
from ccgparse.english.function_words import DAYS
from ccgparse.english.words import word_set
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.words import Kind, Word

_LONGEST_NUMBER = 6
_YEARS = range(1000, 2200)
_NUMERIC_TAGS = ("CD", "JJ")
_TIME_WORDS = frozenset({*DAYS, *numbers.WEEKDAYS, *(f"{day}s" for day in numbers.WEEKDAYS)}) | word_set(
    "now noon midday midnight am pm first second third"
)


def join(word: Word, parts: Sequence[Word]) -> None:
    """Let one word carry the meaning of others."""
    word.places = tuple(sorted([*word.places, *(place for part in parts for place in part.places)]))
    for part in parts:
        part.kind = Kind.SILENT


def find_amounts(words: Sequence[Word]) -> None:
    for place in reversed(range(len(words))):
        word = words[place]
        if word.kind is Kind.SILENT or word.category.target.atom not in ("N", "NP", "S"):
            continue
        if word.text in numbers.CURRENCIES:
            word.kind, word.lemma = Kind.UNIT, numbers.CURRENCIES[word.text]
        elif not _read_date(words, place) and (word.pos == "CD" or word.text == "dozen"):
            _read_number(words, place)
        elif word.kind is not Kind.DATE and word.pos == "JJ" and (rank := numbers.ordinal(word.text)):
            word.kind, word.value = Kind.ORDINAL, str(rank)


def _read_date(words: Sequence[Word], place: int) -> bool:
    word = words[place]
    text, is_proper = word.text, word.pos.startswith("NNP")
    if text.isalpha() and word.pos not in _NUMERIC_TAGS and not is_proper and text not in _TIME_WORDS:
        return False
    day = int(text) if text.isascii() and text.isdigit() and len(text) < 5 else numbers.ordinal(text)
    follows_number = place > 0 and words[place - 1].pos == "CD" and words[place - 1].category.is_modifier
    if text in DAYS or text == "now":
        word.operator, word.value = "EQU", "now"
    elif text.removesuffix("s") in numbers.WEEKDAYS:
        word.operator, word.value = "DayOfWeek", text.removesuffix("s")
    elif is_proper and (month := numbers.month(text)) and word.entity != "PERSON":
        word.operator, word.value = "MonthOfYear", f"{month:02}"
    elif day and day < 32 and _is_beside_a_month(words, place):
        word.operator, word.value = "DayOfMonth", f"{day:02}"
    elif day and day in _YEARS and text.isdigit() and (word.entity == "DATE" or word.category.text == "N"):
        word.operator, word.value = "YearOfCentury", text
    elif follows_number and (time := numbers.clock_time(f"{word.before} {text}")):
        word.operator, word.value = "ClockTime", time
        join(word, [words[place - 1]])
    elif text.strip() and (time := numbers.clock_time(f"{text} o'clock" if _is_an_hour(word) else text)):
        word.operator, word.value = "ClockTime", time
    else:
        return False
    word.kind = Kind.DATE
    return True


def _is_an_hour(word: Word) -> bool:
    """As in "we met at seven"."""
    is_alone = word.pos == "CD" and word.category.text == "N" and word.after != "of"
    return (
        is_alone and word.before in ("at", "until", "till") and word.text.isalnum() and "m" not in word.text
    )


def _is_beside_a_month(words: Sequence[Word], place: int) -> bool:
    after = place + 1 + (words[place].after == "of")
    return any(
        w.pos == "NNP" and numbers.month(w.text)
        for w in (*words[place - 1 : place], *words[after : after + 1])
    )


def _read_number(words: Sequence[Word], place: int) -> None:
    word, first = words[place], place
    if word.text == "one" and word.category.text == "N" and word.after != "of":
        word.kind = Kind.FUNCTION
        return
    for start in reversed(range(max(place - _LONGEST_NUMBER, 0), place)):
        if not (
            words[start].category.is_functor or (words[start].text == "and" and word.category.is_modifier)
        ):
            break
        first = start if numbers.cardinal([other.text for other in words[start : place + 1]]) else first
    word.kind = Kind.NUMBER
    word.value = numbers.cardinal([other.text for other in words[first : place + 1]]) or word.text
    join(word, words[first:place])
    first -= first > 0 and words[first - 1].text in numbers.CURRENCIES
    for parts in (words[max(first - size, 0) : first] for size in (3, 2, 1)):
        if (bound := " ".join(part.text for part in parts)) in numbers.BOUNDS and any(
            map(_is_a_degree, parts)
        ):
            word.operator = bound
            join(word, parts)
            return


def _is_a_degree(word: Word) -> bool:
    """Whether it modifies a noun's parts and takes no phrase, as "over" does in "over 50 people"."""
    frame = frame_of(word.category)
    return frame.core.is_functor and frame.core.target.atom in ("N", "NP") and not frame.phrases
