"""How records are taken from files."""

import codecs
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import compression_of
from ccgparse.text.options import USUAL_SPLITTING, Splitting

FILE_TYPES = ("text", "jsonl", "parquet", "conllu")
DEFAULT_ID_FIELD, DEFAULT_ENCODING = "id", "utf-8"
_TYPE_BY_SUFFIX = {".parquet": "parquet", ".conllu": "conllu"} | dict.fromkeys(
    [".jsonl", ".ndjson", ".json"], "jsonl"
)


class Reading(NamedTuple):
    input: str = "text"  # text, lines or tokens
    text_field: str = "text"
    id_field: str | None = None  # None: `id`, where there is one
    encoding: str = DEFAULT_ENCODING
    splitting: Splitting = USUAL_SPLITTING


def type_by_name(name: Path | str) -> str:
    plain = Path(name).with_suffix("") if compression_of(name) else Path(name)
    return _TYPE_BY_SUFFIX.get(plain.suffix.lower(), "text")


def checked_encoding(name: str) -> str:
    """Its standard name."""
    try:
        TextIOWrapper(BytesIO(), name)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {name!r}: try utf-16-le, cp1252 or latin-1") from None
    return codecs.lookup(name).name
