"""Reading numbers, dates and times of day."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

_FIRST = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven")
_TEENS = ("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen")
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SMALL = {word: value for value, word in enumerate(_FIRST + _TEENS)} | {
    w: 10 * i for i, w in enumerate(_TENS, 2)
}
_SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "million": 10**6,
    "billion": 10**9,
    "trillion": 10**12,
}
_RANKS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_DIGITS = re.compile(r"-?([0-9]{1,3}(,[0-9]{3}){1,5}|[0-9]{1,18})(\.[0-9]{1,9})?")
_HALF = Decimal("0.5")
_RANK_DIGITS = re.compile(r"([0-9]{1,9})(st|nd|rd|th)")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-3])(?:[:.]([0-5][0-9]))? ?(a\.?m\.?|p\.?m\.?|o'clock)?")
_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: n for n, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
CURRENCIES = {"$": "dollar", "us$": "dollar", "£": "pound", "€": "euro", "¥": "yen", "%": "percent"}
# How the true amount stands to the one that is named: the comparison, and whether the named one is first.
BOUNDS = {
    **dict.fromkeys(["about", "around", "approximately", "roughly", "some"], ("APX", False)),
    **dict.fromkeys(["over", "more than", "above"], ("LES", True)),
    **dict.fromkeys(["under", "less than", "fewer than", "almost", "nearly", "below"], ("LES", False)),
    **dict.fromkeys(["at least", "no fewer than", "no less than"], ("LEQ", True)),
    **dict.fromkeys(["at most", "up to", "no more than"], ("LEQ", False)),
}


def cardinal(words: Sequence[str]) -> str | None:
    """The number that lower-cased words spell, in digits."""
    text = " ".join(word if word[:1] == "-" else word.replace("-", " ") for word in words)
    parts = text.replace("and a half", "+half").replace("half a ", "half ").split(" ")
    sums: list[Decimal] = []  # falling in size: two million, three thousand, forty
    for place, part in enumerate(parts):
        if part in _SCALES and len(parts) < 12:
            smaller = [one for one in sums if one < _SCALES[part] or len(sums) == 1]
            times = sum(smaller, Decimal(0)) if smaller else Decimal(1)
            sums[len(sums) - len(smaller) :] = [times * _SCALES[part]]
        elif part in _SMALL and sum(sums) % (10 if _SMALL[part] < 10 else 100) == 0:
            sums.append(Decimal(_SMALL[part]))
        elif place == 0 and _DIGITS.fullmatch(part):
            sums.append(Decimal(part.replace(",", "")))
        elif (part == "half" and not place and parts[1:]) or (part == "+half" and 0 < sum(sums) < 100):
            sums.append(_HALF)
        elif not (part == "and" and 0 < place < len(parts) - 1 and parts[place - 1] in _SCALES):
            return None
    is_falling = all(larger > smaller for larger, smaller in pairwise(sums))
    return f"{sum(sums, Decimal(0)).normalize():f}" if is_falling else None


def ordinal(word: str) -> int | None:
    if digits := _RANK_DIGITS.fullmatch(word):
        return int(digits[1])
    tens, _, last = word.rpartition("-")
    rank = _RANKS.get(last) or (last.endswith("th") and _SMALL.get(last[:-2].replace("tie", "ty")))
    return rank + _SMALL.get(tens, 0) if rank and (not tens or tens in _TENS) else None


def month(word: str) -> int | None:
    return _MONTHS.get(word.removesuffix("."))


def clock_time(text: str) -> str | None:
    """As HH:MM. A bare number is no time."""
    if text in ("noon", "midday", "midnight"):
        return "00:00" if text == "midnight" else "12:00"
    if text.isalpha():
        return None
    found = _CLOCK.fullmatch(
        text := " ".join([cardinal(text.split()[:1]) or text.split()[0], *text.split()[1:]])
    )
    if not found or not (found[3] or ":" in text):
        return None
    hour, half = int(found[1]), (found[3] or "o")[0]
    return f"{hour if half == 'o' else hour % 12 + 12 * (half == 'p'):02}:{found[2] or '00'}"
