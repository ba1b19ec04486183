"""How wide text is on a terminal."""

import unicodedata


def width_of(text: str) -> int:
    """The cells that the text takes in a font of fixed width."""
    if text.isascii():
        return len(text)
    spacing = (c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in spacing)
