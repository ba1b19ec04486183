"""Reading files of clauses, as the Parallel Meaning Bank publishes them."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.semantics.drs.clause_form import Clause

_TITLE = "%%%"
_SPAN = re.compile(r"\[([0-9]{1,10})\.\.\.([0-9]{1,10})\]")

Span = tuple[int, int]


class Structure(NamedTuple):
    text: str  # that of its last title line; empty if it has none
    clauses: list[Clause]
    spans: list[list[Span]]  # for each clause, the characters that it comes from


def read_structures(path: Path) -> Iterator[Structure]:
    lines = enumerate(map(str.strip, read_lines(path)), start=1)
    for block in (block for filled, block in groupby(lines, lambda line: bool(line[1])) if filled):
        text, clauses, spans = "", [], []
        for number, line in block:
            clause, _, comment = line.partition("%")
            if line.startswith(_TITLE):
                text = line.removeprefix(_TITLE).strip()
            elif len(fields := clause.split()) > 2:
                clauses.append(Clause(fields[0], fields[1], tuple(fields[2:])))
                spans.append([(int(start), int(end)) for start, end in _SPAN.findall(comment)])
            elif fields:
                raise InputError(f"{path}, line {number}: a clause has a box, an operator and arguments")
        yield Structure(text, clauses, spans)
