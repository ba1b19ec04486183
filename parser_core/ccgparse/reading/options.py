"""How records are taken from files."""

import codecs
from io import BytesIO, TextIOWrapper
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.text.options import USUAL_SPLITTING, Splitting

DEFAULT_ID_FIELD, DEFAULT_ENCODING = "id", "utf-8"


class Reading(NamedTuple):
    input: str = "text"  # text, lines or tokens
    text_field: str = "text"
    id_field: str | None = None  # None: `id`, where there is one
    encoding: str = DEFAULT_ENCODING
    splitting: Splitting = USUAL_SPLITTING


def checked_encoding(name: str) -> str:
    """Its standard name."""
    try:
        TextIOWrapper(BytesIO(), name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}: try utf-16-le, cp1252 or latin-1") from None
    return codecs.lookup(name).name
