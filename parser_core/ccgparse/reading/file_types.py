"""The types of input file, and the names that tell them apart."""

from pathlib import Path
from typing import NamedTuple

from ccgparse.base.files import compression_of


class FileType(NamedTuple):
    suffixes: tuple[str, ...]
    options: tuple[str, ...]  # those of READING_OPTIONS that it heeds


_SPLITTING, _FIELDS = ("abbreviations", "line_breaks"), ("text_field", "id_field")
_PROSE = ("encoding", *_SPLITTING)
READING_OPTIONS = (*_PROSE, *_FIELDS)
FILE_TYPES = {
    "text": FileType((".txt", ".text"), _PROSE),
    "jsonl": FileType((".jsonl", ".ndjson", ".json"), READING_OPTIONS),
    "csv": FileType((".csv",), READING_OPTIONS),
    "tsv": FileType((".tsv", ".tab"), READING_OPTIONS),
    "parquet": FileType((".parquet",), (*_SPLITTING, *_FIELDS)),
    "conllu": FileType((".conllu",), ("encoding",)),
    "markdown": FileType((".md", ".markdown"), _PROSE),
    "html": FileType((".html", ".htm", ".xhtml"), _PROSE),
}
UNREADABLE = "unreadable"
_ADVICE = {
    suffix: advice
    for suffixes, advice in {
        ".pdf": "take out its text first, as `pdftotext` does",
        ".doc .docx .docm .odt .rtf .pages .ppt .pptx .odp .epub .mobi": "save it as text or HTML first",
        ".xls .xlsx .xlsm .xlsb .ods .numbers": "save the sheet as CSV first",
        ".arrow .feather .avro .orc .db .sqlite .pkl": "export it as Parquet, JSON Lines or CSV first",
        ".xml .ipynb .eml .mbox .mht .mhtml .warc": "take out its text first, or give --type text",
        ".zip .tar .tgz .7z .rar .lz4 .br": "unpack it first",
        ".png .jpg .jpeg .gif .tif .tiff .webp .svg .mp3 .mp4 .wav": "give a file of its text",
    }.items()
    for suffix in suffixes.split()
}
_TYPE_BY_SUFFIX = dict.fromkeys(_ADVICE, UNREADABLE) | {
    suffix: name for name, type in FILE_TYPES.items() for suffix in type.suffixes
}


def _suffix(name: str) -> str:
    return Path(Path(name).stem if compression_of(name) else name).suffix.lower()


def type_by_name(name: str) -> str | None:
    return _TYPE_BY_SUFFIX.get(_suffix(name))


def why_unreadable(name: str) -> str:
    return f"{_suffix(name)} files are not read: {_ADVICE[_suffix(name)]}"
