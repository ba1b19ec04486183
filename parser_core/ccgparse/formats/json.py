"""JSON Lines: one object a sentence, with the fields that were asked for."""

from collections.abc import Callable, Collection
from operator import methodcaller

import orjson

from ccgparse.derivations.analysis import Analysis
from ccgparse.formats.parts.compiled_json import COMPILED_FIELDS, CompiledJson
from ccgparse.formats.parts.escaping import json_string, without_line_breaks
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Format, Legend, merge_as_alternatives
from ccgparse.results.sentence import DEFAULT_FIELDS, FIELDS
from ccgparse.semantics.predicates import predicates_of
from ccgparse.semantics.relations.mapping import relations_of


def _multitags(parse: Parse) -> str:
    words = (
        ",".join(
            f'{{"category":{json_string(tag)},"probability":{probability}}}' for tag, probability in tags
        )
        for tags in parse.multitags
    )
    return f"[{','.join(f'[{tags}]' for tags in words)}]"


def _relations(parse: Parse) -> str:
    return _dumped(
        [
            {
                "type": name,
                "head": head,
                "dependent": dependent,
                "subtype": detail if isinstance(detail, str) and detail != "_" else None,
                "marker": detail if isinstance(detail, int) else None,
            }
            for name, head, dependent, detail in (relations_of(parse) if parse.is_analysed else ())
        ]
    )


def _predicates(parse: Parse) -> str:
    return _dumped(predicates_of(parse) if parse.is_analysed else [])


def _drs(parse: Parse) -> str:
    clauses, reason = parse.meaning()
    return _dumped({"partial": bool(reason), "reason": reason, "clauses": clauses})


def _dumped(value: object) -> str:
    """A named tuple becomes an object."""
    return without_line_breaks(orjson.dumps(value, default=methodcaller("_asdict")).decode())


# For each field that compiled code does not write.
_PRODUCERS: dict[str, Callable[[Parse], str]] = {
    "multitags": _multitags,
    "relations": _relations,
    "predicates": _predicates,
    "drs": _drs,
}


class JsonWriter:
    """Compiled code writes the first fields, and Python adds the rest."""

    def __init__(self, legend: Legend, fields: Collection[str] = DEFAULT_FIELDS) -> None:
        self._legend = legend
        names = [name for name in FIELDS if name in fields]
        compiled = [name for name in names if name in COMPILED_FIELDS]
        self._compiled = CompiledJson(legend, compiled) if compiled else None
        self._others = {name: _PRODUCERS[name] for name in names if name not in compiled}
        self.is_quick = not self._others

    def __call__(self, analysis: Analysis) -> list[bytes]:
        if self._compiled:
            records = self._compiled.write(analysis)
            if not self._others:
                return records
            starts = [line[:-2] + b"," for line in records]
        else:
            starts = [b"{"] * analysis.batch.n_sentences
        return [
            start + ",".join(f'"{name}":{of(parse)}' for name, of in self._others.items()).encode() + b"}\n"
            for start, parse in zip(starts, parses_of(self._legend, analysis), strict=True)
        ]


FORMAT = Format("application/json", JsonWriter, merge_as_alternatives, is_quick=True)
