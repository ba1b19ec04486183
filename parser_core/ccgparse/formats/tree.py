"""JSON Lines that hold the derivation and little else."""

from functools import partial

from ccgparse.formats.json import JsonWriter
from ccgparse.formats.writer import JSON_LINES, Format, merge_as_alternatives

_FIELDS = ("status", "reason", "words", "score", "tree")

FORMAT = Format(JSON_LINES, partial(JsonWriter, fields=_FIELDS), merge_as_alternatives, is_quick=True)
