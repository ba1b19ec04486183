"""The reply to `documents`: an object for each, as a line of a stream would hold it."""

from ccgparse.formats import FORMATS
from ccgserve.chunks import Chunk, Chunker, chunk_of


class ByDocument:
    """In place of a `Chunker`. It runs in the front end, since it must see the records in order."""

    def __init__(self, format: str, gzip: bool) -> None:
        self._gzip, self._with_id = gzip, FORMATS[format].with_id
        self._each = Chunker(format, gzip, in_line=True)
        self._opening, self._closing = self._each.opening(b""), self._each.closing().rstrip()
        self._document = self._sentence = 0  # that the next record belongs to
        self.counts: list[int] = []  # of each document's sentences

    def __call__(self, records: list[bytes], first: int) -> Chunk:
        """It ends with any empty documents that come next."""
        parts, start = list[bytes](), 0
        while self._document < len(self.counts):
            left = self.counts[self._document] - self._sentence
            own = records[start : start + left]
            if left and not own:
                break
            if not self._sentence:
                parts += b"," if self._document else b"", self._opening
            parts.append(self._each.join(self._with_id(self._document, own), self._sentence))
            start, self._sentence = start + len(own), self._sentence + len(own)
            if len(own) == left:
                parts.append(self._closing)
                self._document, self._sentence = self._document + 1, 0
        return chunk_of(b"".join(parts), gzip=self._gzip)

    def opening(self, members: bytes) -> bytes:
        return b'{%b"documents":[' % members

    def closing(self, members: bytes = b"") -> bytes:
        """`members` end a line that is cut short. Without them, every document must be whole."""
        if not members and self._document < len(self.counts):
            raise RuntimeError("the documents gave fewer sentences than were counted")
        return b"%b]%b}\n" % (self._closing if self._sentence else b"", members)
