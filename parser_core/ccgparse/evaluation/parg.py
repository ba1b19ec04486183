"""CCGbank's predicate-argument (PARG) files."""

import re
from collections.abc import Iterable
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.files import parse_lines
from ccgparse.evaluation.analysis import Link, comparable
from ccgparse.grammar.category import parse_category

_OPENING = re.compile(r'<s id="([^"]+)">')
_DEPENDENCY = re.compile(
    r"(?P<argument>\d{1,9})\s+(?P<head>\d{1,9})\s+(?P<category>\S+)\s+(?P<slot>\d{1,9})\s"
)


def read_parg(paths: Iterable[Path]) -> dict[str, set[Link]]:
    """The dependencies of each sentence, by its ID."""
    sentences: dict[str, set[Link]] = {}
    for path in paths:
        links = None
        for item in parse_lines(path, _parse_line, skip=("<\\s>", "</s>")):
            if isinstance(item, str):
                if item in sentences:
                    raise InputError(f"{path}: sentence {item} is in the PARG files twice")
                links = sentences[item] = set()
            elif links is None:
                raise InputError(f'{path}: a dependency comes before the first <s id="...">')
            else:
                links.add(item)
    return sentences


def _parse_line(line: str) -> str | Link:
    if opening := _OPENING.match(line):
        return opening[1]
    if row := _DEPENDENCY.match(line):
        category = comparable(parse_category(row["category"]).text)
        return Link(int(row["head"]), category, int(row["slot"]), int(row["argument"]))
    raise InputError('a PARG line is <s id="..."> or `argument head category slot word word`')
