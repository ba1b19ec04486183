"""JSON Lines: one object a sentence, with the fields that were asked for."""

from collections.abc import Callable, Collection
from itertools import pairwise
from operator import methodcaller

import numpy as np
import orjson

from ccgparse.derivations.analysis import RELATIONS, Analysis
from ccgparse.formats.parts.compiled_json import COMPILED_FIELDS, CompiledJson
from ccgparse.formats.parts.escaping import json_string, without_line_breaks
from ccgparse.formats.parts.predicate_json import predicates_json
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Format, Legend, merge_as_alternatives
from ccgparse.results.sentence import DEFAULT_FIELDS, FIELDS, spaced
from ccgparse.semantics.relations.notation import Detail, Type

_Producer = Callable[[Legend], Callable[[Analysis], list[str]]]  # of a field's JSON for each sentence

_TYPES = np.array([type.name.lower() for type in Type], object)
_DETAILS = np.array(
    [f'"subtype":null,"marker":{word}' for word in [*range(Detail.NONE), "null"]]
    + [f'"subtype":"{detail.name.lower()}","marker":null' for detail in Detail if detail != Detail.NONE],
    object,
)


def _multitags(parse: Parse) -> str:
    words = (
        ",".join(
            f'{{"category":{json_string(tag)},"probability":{probability}}}' for tag, probability in tags
        )
        for tags in parse.multitags
    )
    return f"[{','.join(f'[{tags}]' for tags in words)}]"


def _relations(analysis: Analysis) -> list[str]:
    types, heads, dependents, details, bounds = analysis.found[RELATIONS]
    columns = (_TYPES[types], heads, dependents, _DETAILS[details])
    objects = [
        f'{{"type":"{type}","head":{head},"dependent":{dependent},{detail}}}'
        for type, head, dependent, detail in zip(*(column.tolist() for column in columns), strict=True)
    ]
    return [f"[{','.join(objects[start:end])}]" for start, end in pairwise(bounds.tolist())]


def _ud(legend: Legend) -> Callable[[Analysis], list[str]]:
    from ccgparse.formats.parts.ud_json import UdJson  # costs nothing unless it is asked for

    return UdJson(legend)


def _text(parse: Parse) -> str:
    return json_string(spaced(parse.words, parse.offsets))


def _drs(parse: Parse) -> str:
    clauses, reason = parse.meaning()
    return _dumped({"partial": bool(reason), "reason": reason, "clauses": clauses})


def _dumped(value: object) -> str:
    """A named tuple becomes an object."""
    return without_line_breaks(orjson.dumps(value, default=methodcaller("_asdict")).decode())


def _by_sentence(of: Callable[[Parse], str]) -> _Producer:
    return lambda legend: lambda analysis: [*map(of, parses_of(legend, analysis))]


# For each field that `CompiledJson` does not write.
_PRODUCERS: dict[str, _Producer] = {
    "text": _by_sentence(_text),
    "multitags": _by_sentence(_multitags),
    "ud": _ud,
    "relations": lambda legend: _relations,
    "predicates": lambda legend: predicates_json,
    "drs": _by_sentence(_drs),
}
_QUICK = {*COMPILED_FIELDS, "text", "ud", "relations", "predicates"}


class JsonWriter:
    """Compiled code writes the first fields, and Python adds the rest."""

    def __init__(self, legend: Legend, fields: Collection[str] = DEFAULT_FIELDS) -> None:
        names = [name for name in FIELDS if name in fields]
        compiled = [name for name in names if name in COMPILED_FIELDS]
        self._compiled = CompiledJson(legend, compiled) if compiled else None
        self._others = {name: _PRODUCERS[name](legend) for name in names if name not in compiled}
        self.is_quick = _QUICK.issuperset(names)

    def __call__(self, analysis: Analysis) -> list[bytes]:
        if self._compiled:
            records = self._compiled.write(analysis)
            if not self._others:
                return records
            starts = [line[:-2] + b"," for line in records]
        else:
            starts = [b"{"] * analysis.batch.n_sentences
        columns = [[f'"{name}":{value}' for value in of(analysis)] for name, of in self._others.items()]
        return [
            b"%b%b}\n" % (start, ",".join(own).encode()) for start, *own in zip(starts, *columns, strict=True)
        ]


FORMAT = Format("application/json", JsonWriter, merge_as_alternatives, is_quick=True)
