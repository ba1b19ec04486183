"""Dependencies as the C&C parser writes them and its scorer reads them."""

from collections.abc import Sequence

from ccgparse.formats.writer import Records, records_of, tagged_words
from ccgparse.search.results import ParseBatch, Status, dependencies
from ccgparse.tagger.beam import Beam
from ccgparse.text.batch import TokenBatch

PREFACE = b"# CCG dependencies from ccgparse\n# head_i category slot argument_j 0\n\n"


class DepsWriter:
    def __init__(self, category_names: Sequence[str], pos_tags: Sequence[str]) -> None:
        self._categories = category_names
        self._pos_tags = pos_tags
        self.needs_pos = bool(pos_tags)

    def write(self, batch: TokenBatch, beam: Beam, parses: ParseBatch) -> Records:
        return records_of(
            self._block(batch, beam, parses, sentence).encode() if status <= Status.FRAGMENTS else b"\n"
            for sentence, status in enumerate(parses.status.tolist())
        )

    def _block(self, batch: TokenBatch, beam: Beam, parses: ParseBatch, sentence: int) -> str:
        rows = list(tagged_words(batch, beam, parses, sentence, self._pos_tags))
        # A head's category is always complex, and the scorer strips one pair of brackets from it.
        lines = [
            f"{rows[head][0]}_{head + 1} ({self._categories[rows[head][2]]}) {slot} "
            f"{rows[argument][0]}_{argument + 1} 0\n"
            for head, slot, argument, _ in dependencies(parses, sentence)
        ]
        tags = " ".join(f"{word}|{pos}|{self._categories[category]}" for word, pos, category in rows)
        return f"{''.join(lines)}<c> {tags}\n\n"
