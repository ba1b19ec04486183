"""Spellings of a word that keep it text, whatever it holds."""

import json
import re
import unicodedata

# Control characters become their pictures, such as ␛, or U+FFFD where Unicode has none.
_VISIBLE = (
    {code: chr(0x2400 + code) for code in range(0x20)}
    | {0x7F: "\u2421"}
    | dict.fromkeys([*range(0x80, 0xA0), 0xFFFE, 0xFFFF], "\ufffd")
)
_LINE_BREAKS = (0x85, 0x2028, 0x2029)
_IN_JSON = {code: f"\\u{code:04x}" for code in _LINE_BREAKS}
_IN_CSV = _VISIBLE | dict.fromkeys([*b"\t\n\r", *_LINE_BREAKS], " ")
# The validator takes U+FFFD for a fault of the file, so the picture of a substitute stands for it.
_IN_CONLLU = {code: shown.replace("\ufffd", "\u2426") for code, shown in _VISIBLE.items()} | {
    0xFFFD: "\u2426"
}
_IN_XML = (
    _VISIBLE
    | {code: f"&#{code};" for code in (*b"\t\n\r", *_LINE_BREAKS)}
    | str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
)
_STRAY_SPACE = re.compile(r"^\s|\s\Z|(?<=\s)\s|[\u2028\u2029]")
_FORMULA = re.compile(r"\s*[-=+@＝＋－＠]")
_NEEDS_QUOTES = re.compile('[",;]')


def unspaced(word: str) -> str:
    """For columns that end at white space: never empty, and without spaces or control characters."""
    return word if word.isalnum() else "_".join(word.split()).translate(_VISIBLE) or "_"


def in_conllu(word: str) -> str:
    """Composed (NFC) and never empty, as CoNLL-U demands. It allows only single spaces, inside a word."""
    if word.isascii() and word.isalnum():
        return word
    return unicodedata.normalize("NFC", _STRAY_SPACE.sub("\u2420", word.translate(_IN_CONLLU))) or "_"


def in_xml(text: str) -> str:
    """For content, or an attribute between double quotes. XML cannot hold most control characters."""
    return text.translate(_IN_XML)


def csv_cell(text: str) -> str:
    """On one line. An apostrophe goes before what a spreadsheet would run as a formula."""
    if not text.isprintable():
        text = text.translate(_IN_CSV)
    if _FORMULA.match(text):
        text = f"'{text}"
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def json_string(text: str) -> str:
    return without_line_breaks(json.encoder.encode_basestring(text))


def without_line_breaks(json_text: str) -> str:
    """All of Unicode's line breaks are escaped, for readers of JSON Lines."""
    return json_text if json_text.isascii() else json_text.translate(_IN_JSON)
