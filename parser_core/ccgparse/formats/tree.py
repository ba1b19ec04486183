"""The JSON fields that nest, `tree` and `multitags`, and the format that holds only the tree."""

from collections.abc import Callable, Collection

from ccgparse.derivations.results import ParseBatch
from ccgparse.formats.escaping import json_string
from ccgparse.formats.json import NESTED_FIELDS, JsonWriter
from ccgparse.formats.sentences import Parse, parses_of
from ccgparse.formats.writer import JSON_LINES, Format, Records, Vocabulary, merge_as_alternatives, records_of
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


_VALUES: dict[str, Callable[[Parse], str]] = {"tree": _tree, "multitags": _multitags}


class NestedJsonWriter:
    """Adds the nested fields to the objects that the compiled writer makes."""

    def __init__(
        self, vocabulary: Vocabulary, fields: Collection[str] = ("status", "reason", "words", "score", "tree")
    ) -> None:
        self._vocabulary = vocabulary
        self._nested = [field for field in NESTED_FIELDS if field in fields]
        self._flat = JsonWriter(vocabulary, fields) if set(fields) - set(NESTED_FIELDS) else None
        self.labels = self._flat.labels if self._flat else frozenset()

    def write(self, batch: TokenBatch, scores: Scores, parses: ParseBatch) -> Records:
        starts = [b"{"] * batch.n_sentences
        if self._flat:
            starts = [flat[:-2] + b"," for flat in self._flat.write(batch, scores, parses).split()]
        return records_of(
            start + ",".join(f'"{field}":{_VALUES[field](parse)}' for field in self._nested).encode() + b"}\n"
            for start, parse in zip(starts, parses_of(self._vocabulary, batch, scores, parses), strict=True)
        )


FORMAT = Format(JSON_LINES, NestedJsonWriter, merge_as_alternatives)
