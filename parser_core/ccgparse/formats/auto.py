"""CCGbank's AUTO derivations, as lambeq and depccg read them."""

from collections.abc import Sequence

from ccgparse.formats.writer import Records, records_of, tagged_words
from ccgparse.search.results import NONE, ParseBatch, Status
from ccgparse.tagger.beam import Beam
from ccgparse.text.batch import TokenBatch
from ccgparse.treebank.brackets import escape_brackets

# A record completes the line that its ID starts.
NUMBERING = b"ID=%d"

# lambeq rejects the categories of quotes; brackets combine in the same way.
_KNOWN_TO_READERS = {"LQU": "LRB", "RQU": "RRB"}


class AutoWriter:
    def __init__(self, category_names: Sequence[str], pos_tags: Sequence[str]) -> None:
        self._categories = [_KNOWN_TO_READERS.get(name, name) for name in category_names]
        self._pos_tags = pos_tags
        self.needs_pos = bool(pos_tags)

    def write(self, batch: TokenBatch, beam: Beam, parses: ParseBatch) -> Records:
        return records_of(
            f"\n{self._derivation(batch, beam, parses, sentence)}\n".encode()
            if status == Status.PARSED
            else f" STATUS={Status(status).name.lower()}\n\n".encode()
            for sentence, status in enumerate(parses.status.tolist())
        )

    def _derivation(self, batch: TokenBatch, beam: Beam, parses: ParseBatch, sentence: int) -> str:
        own = slice(parses.node_bounds[sentence], parses.node_bounds[sentence + 1])
        columns = parses.node_category, parses.node_left, parses.node_right, parses.node_head_is_left
        words = tagged_words(batch, beam, parses, sentence, self._pos_tags)
        nodes: list[str] = []
        for category_id, left, right, head_is_left in zip(*(c[own].tolist() for c in columns), strict=True):
            category = self._categories[category_id]
            if left == NONE:
                word, pos, _ = next(words)
                nodes.append(f"(<L {category} {pos} {pos} {escape_brackets(word)} {category}>)")
            elif right == NONE:
                nodes.append(f"(<T {category} 0 1> {nodes[left]} )")
            else:
                nodes.append(f"(<T {category} {0 if head_is_left else 1} 2> {nodes[left]} {nodes[right]} )")
        return nodes[-1]
