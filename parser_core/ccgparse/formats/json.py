"""JSON Lines: one object a sentence, with the fields that were asked for."""

from collections.abc import Callable, Collection

from ccgparse.derivations.results import ParseBatch
from ccgparse.formats.fields import DEFAULT_FIELDS, FLAT_FIELDS
from ccgparse.formats.parts.escaping import json_string
from ccgparse.formats.parts.flat_json import FlatJsonWriter
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import Format, Legend, Records, merge_as_alternatives, records_of
from ccgparse.grammar.derivation import Derivation, spell
from ccgparse.model.scores import Scores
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


_NESTED: dict[str, Callable[[Parse], str]] = {"tree": _tree, "multitags": _multitags}


class JsonWriter:
    """Compiled code writes the flat fields, and Python adds any that nest."""

    def __init__(self, legend: Legend, fields: Collection[str] = DEFAULT_FIELDS) -> None:
        self._legend = legend
        self._nested = [field for field in _NESTED if field in fields]
        self._flat = None if set(fields).isdisjoint(FLAT_FIELDS) else FlatJsonWriter(legend, fields)
        self.labels = self._flat.labels if self._flat else frozenset()

    def write(self, batch: TokenBatch, scores: Scores, parses: ParseBatch) -> Records:
        if self._flat:
            flat = self._flat.write(batch, scores, parses)
            if not self._nested:
                return flat
            starts = [line[:-2] + b"," for line in flat.split()]
        else:
            starts = [b"{"] * batch.n_sentences
        return records_of(
            start + ",".join(f'"{field}":{_NESTED[field](parse)}' for field in self._nested).encode() + b"}\n"
            for start, parse in zip(starts, parses_of(self._legend, batch, scores, parses), strict=True)
        )


FORMAT = Format("application/json", JsonWriter, merge_as_alternatives)
