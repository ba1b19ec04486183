"""A document's text and id, from a line of JSON or a row of Parquet."""

import json
from typing import Any

from ccgparse.base.errors import InputError
from ccgparse.reading.decoding import SURROGATE
from ccgparse.reading.options import DEFAULT_ID_FIELD, Reading


def row_of(line: str) -> dict[str, Any]:
    try:
        # Not orjson, which would round an id of more than 64 bits.
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError(_json_fault(line, error)) from None
    if not isinstance(row, dict):
        raise InputError(_json_fault(line))
    return row


def opens_an_array(line: str) -> bool:
    """Whether a JSON array begins on this line and goes on past it."""
    return line.lstrip().startswith("[") and not line.rstrip().endswith("]")


def _json_fault(line: str, error: Exception | None = None) -> str:
    cause = str(error or "it is another kind of value")
    if line.lstrip().startswith("["):
        cause = "it begins an array, and JSON Lines has an object on each line"
    elif "}\r{" in line:
        cause = "only a line feed ends a line, and not a carriage return"
    elif isinstance(error, json.JSONDecodeError):
        cause = f"{error.msg}, column {error.pos + 1}"
    return f"the line is not one JSON object: {cause}"


def no_field(field: str, names: Any) -> str:
    return f"there is no field {field!r}, only {', '.join(map(repr, list(names)[:10])) or 'an empty object'}"


def text_of(row: dict[str, Any], reading: Reading) -> str:
    field = reading.text_field
    if field not in row:
        raise InputError(no_field(field, row))
    text = row[field]
    if reading.input == "tokens" and isinstance(text, list):
        if not all(isinstance(word, str) and word.split() == [word] for word in text):
            raise InputError(f"{field!r} has a word that is empty, holds white space or is not a string")
        text = " ".join(text)
    if not isinstance(text, str):
        raise InputError(f"{field!r} is {'null' if text is None else 'not a string'}")
    if not text.isascii() and SURROGATE.search(text):
        raise InputError(f"{field!r} is not valid Unicode: it has a lone surrogate")
    return text


def id_of(row: dict[str, Any], reading: Reading) -> str | int | None:
    """Strings and whole numbers are kept as they are, and anything else becomes a string."""
    if reading.id_field is not None and reading.id_field not in row:
        raise InputError(no_field(reading.id_field, row))
    id = row.get(reading.id_field or DEFAULT_ID_FIELD)
    if id is None or type(id) is int:
        return id
    id = json.dumps(id, default=str) if isinstance(id, list | dict | bool) else str(id)
    if not id.isascii() and SURROGATE.search(id):
        raise InputError("the id is not valid Unicode: it has a lone surrogate")
    return id
