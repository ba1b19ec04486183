"""The symbols of TPTP, and the background axioms that some of them need."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

_UNSAFE = re.compile(r"[^a-z0-9_]")
_NUMERAL = re.compile(r"[0-9]{1,30}(\.[0-9]{1,9})?")

ORDER = (
    "(! [X] : (~ less(X,X)))",
    "(! [X] : leq(X,X))",
    "(! [X,Y] : (less(X,Y) => leq(X,Y)))",
    "(! [X,Y,Z] : ((leq(X,Y) & leq(Y,Z)) => leq(X,Z)))",
    "(! [X,Y,Z] : ((less(X,Y) & leq(Y,Z)) => less(X,Z)))",
    "(! [X,Y,Z] : ((leq(X,Y) & less(Y,Z)) => less(X,Z)))",
)
ACTUAL_CASE = "(! [W] : accessible(c_if,W,W))"


def symbol(prefix: str, text: str) -> str:
    """Any other character becomes its number between capitals, so no word can be taken for syntax."""
    return prefix + _UNSAFE.sub(
        lambda found: "_" if found[0] in "~- " else f"U{ord(found[0]):x}X", text.lower()
    )


def is_someone(noun: str) -> str:
    return f"(! [W,X] : ({noun}(W,X) => someone(X)))"


def holds_of_greater_degrees(adjective: str) -> str:
    """Whoever is as tall as a tall person is tall."""
    name, scale = symbol("a_", adjective), symbol("c_", adjective)
    lesser = f"(? [S,Y] : ({name}(W,S) & subject(W,S,Y) & leq(degree(W,{scale},Y),degree(W,{scale},X))))"
    return f"(! [W,X] : ({lesser} => (? [T] : ({name}(W,T) & subject(W,T,X)))))"


def place_among_numbers(numeral: str) -> str | None:
    """A sentence does not know the numbers of others, so each places its own among the round numbers.

    347 has 1, 10, 100, 200, 300, 310 and so on below it, and 348, 350, 400 and 1000 above. Any two
    numbers have one of these between them, or one is among the other's.
    """
    if not _NUMERAL.fullmatch(numeral):
        return None
    number = Decimal(numeral)
    chain = [symbol("c_", f"{one.normalize():f}") for one in sorted({number, *_round_numbers(number)})]
    return "(" + " & ".join(f"less({a},{b})" for a, b in pairwise(chain)) + ")"


def _round_numbers(number: Decimal) -> Iterator[Decimal]:
    whole, _, fraction = f"{number:f}".partition(".")
    yield from (Decimal(10) ** power for power in range(len(whole) + 1))
    below = Decimal(0)
    for place, digit in enumerate(whole + fraction, 1):
        step = Decimal(10) ** (len(whole) - place)
        yield from (below + step * times for times in range(int(digit) + 2))
        below += step * int(digit)
