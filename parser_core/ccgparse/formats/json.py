"""JSON Lines: one object a sentence, with the fields that were asked for."""

from collections.abc import Callable, Collection

import orjson

from ccgparse.derivations.results import ParseBatch
from ccgparse.formats.fields import DEFAULT_FIELDS, FLAT_FIELDS
from ccgparse.formats.parts.escaping import json_string, without_line_breaks
from ccgparse.formats.parts.flat_json import FlatJsonWriter
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Format, Legend, Records, merge_as_alternatives, records_of
from ccgparse.grammar.derivation import Derivation, spell
from ccgparse.model.scores import ENTITIES, POS, Scores
from ccgparse.semantics.predicates import predicates_of
from ccgparse.semantics.relations.mapping import relations_of
from ccgparse.text.batch import TokenBatch


def _tree(parse: Parse) -> str:
    def brackets_of(tree: Derivation) -> tuple[str, str]:
        common = (
            f'{{"category":{json_string(tree.category.text)},"rule":"{tree.rule.name.lower()}",'
            f'"start":{tree.start},"end":{tree.end}'
        )
        if not tree.children:
            return f'{common},"word":{json_string(tree.word)}', "}"
        return f'{common},"head":{tree.head},"children":[', "]}"

    trees = ",".join(spell(tree, brackets_of, ",") for tree in parse.trees)
    if parse.is_full or not trees:
        return trees or "null"
    whole = f'"category":null,"rule":"fragments","start":0,"end":{len(parse.words)},"head":null'
    return f'{{{whole},"children":[{trees}]}}'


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
    found = predicates_of(parse) if parse.is_analysed else []
    return _dumped([one._asdict() | {"arguments": [a._asdict() for a in one.arguments]} for one in found])


def _drs(parse: Parse) -> str:
    clauses, reason = parse.meaning()
    return _dumped({"partial": bool(reason), "reason": reason, "clauses": [one._asdict() for one in clauses]})


def _dumped(value: object) -> str:
    return without_line_breaks(orjson.dumps(value).decode())


# Each with the labels that it reads.
_NESTED: dict[str, tuple[Callable[[Parse], str], tuple[str, ...]]] = {
    "tree": (_tree, ()),
    "multitags": (_multitags, ()),
    "relations": (_relations, (POS,)),
    "predicates": (_predicates, (POS, ENTITIES)),
    "drs": (_drs, (POS, ENTITIES)),
}


class JsonWriter:
    """Compiled code writes the flat fields, and Python adds any that nest."""

    def __init__(self, legend: Legend, fields: Collection[str] = DEFAULT_FIELDS) -> None:
        self._legend = legend
        self._nested = [field for field in _NESTED if field in fields]
        self._flat = None if set(fields).isdisjoint(FLAT_FIELDS) else FlatJsonWriter(legend, fields)
        self.labels = legend.labels_among(label for field in self._nested for label in _NESTED[field][1])
        self.labels |= self._flat.labels if self._flat else frozenset()

    def write(self, batch: TokenBatch, scores: Scores, parses: ParseBatch) -> Records:
        if self._flat:
            flat = self._flat.write(batch, scores, parses)
            if not self._nested:
                return flat
            starts = [line[:-2] + b"," for line in flat.split()]
        else:
            starts = [b"{"] * batch.n_sentences
        return records_of(
            start
            + ",".join(f'"{field}":{_NESTED[field][0](parse)}' for field in self._nested).encode()
            + b"}\n"
            for start, parse in zip(starts, parses_of(self._legend, batch, scores, parses), strict=True)
        )


FORMAT = Format("application/json", JsonWriter, merge_as_alternatives)
