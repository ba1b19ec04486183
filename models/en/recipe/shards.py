"""Derivations as training data, kept on disk in shards so that they are converted once."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from ccgparse.base.writing import write_whole
from ccgparse.grammar.derivation import Derivation, rule_instances
from ccgparse.training.table import SentenceTable
from ccgparse.treebank.tagged import TaggedSentence
from models.en.recipe.rare_constructions import kinds_of

Parsed = tuple[TaggedSentence, Derivation | None]


class Shard(NamedTuple):
    table: SentenceTable
    rule_counts: Counter[tuple[str, str]]
    kinds: dict[str, list[int]]  # the sentences that have each rare construction

    @classmethod
    def of(cls, parsed: Iterable[Parsed]) -> Self:
        sentences, rule_counts, kinds = [], Counter[tuple[str, str]](), defaultdict(list)
        for number, (sentence, derivation) in enumerate(parsed):
            sentences.append(sentence)
            if derivation:
                rule_counts.update(rule_instances(derivation))
                for kind in sorted(kinds_of(derivation)):
                    kinds[kind].append(number)
        return cls(SentenceTable.of(sentences), rule_counts, kinds)

    @classmethod
    def load(cls, path: Path) -> Self:
        notes = json.loads(path.with_suffix(".json").read_bytes())
        rule_counts = Counter({(left, right): count for left, right, count in notes["rule_counts"]})
        return cls(SentenceTable.load(path), rule_counts, notes["kinds"])

    def save(self, path: Path) -> None:
        """The file at `path` appears last, so a shard that has one is whole."""
        counts = [(*pair, count) for pair, count in self.rule_counts.items()]
        notes = {"rule_counts": counts, "kinds": self.kinds}
        write_whole(path.with_suffix(".json"), json.dumps(notes).encode())
        self.table.save(path)
