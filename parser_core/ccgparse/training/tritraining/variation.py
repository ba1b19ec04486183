"""Varied copies of tagged sentences. A style proposes one, and it must parse with exactly its categories."""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from ccgparse.training.tritraining.decoding import SupertagParser
from ccgparse.training.tritraining.styles import STYLES, Row
from ccgparse.treebank.tagged import TaggedSentence


def variations(
    sentences: Sequence[TaggedSentence], decoder: SupertagParser
) -> dict[str, list[TaggedSentence]]:
    """The copies, by style."""
    chance = Random(0)
    rows = [[Row(w, p, c or "") for w, p, c in zip(*sentence[:3], strict=True)] for sentence in sentences]
    varied = {}
    for name, (rewrite, share, root, draws_on) in STYLES.items():
        drawn = [(own, other) for other, own in pairwise(filter(draws_on, rows)) if chance.random() < share]
        proposed = [new for own, other in drawn if (new := rewrite(own, other, chance)) and new != own]
        columns = [_tagged(new) for new in proposed]
        parses = decoder.decode(
            [s.words for s in columns], [[{r.category: 1.0} for r in new] for new in proposed]
        )
        varied[name] = [
            sentence
            for sentence, parse in zip(columns, parses, strict=True)
            if tuple(parse.categories) == sentence.categories and root in (None, parse.root)
        ]
    return varied


def _tagged(rows: list[Row]) -> TaggedSentence:
    words, pos, categories = zip(*rows, strict=True)
    return TaggedSentence(words, pos, categories)
