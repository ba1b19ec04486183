"""From each kind of source to words."""

import numpy as np

from ccgparse.pipeline.options import Source, TooManySentencesError
from ccgparse.text.batch import TokenBatch, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

_BLANK_LINE = "\n\n"


def tokenise(source: Source) -> TokenBatch:
    match source.kind:
        case "text":
            batch = _split(source)
            batch.offsets[:] += source.offset
            return batch
        case "documents":
            return split_documents(source)[0]
        case "sentences":
            return tokenise_sentences(source.items, source.splitting)
        case "spaced":
            return from_tokens([line.split() for line in source.items])
        case "tokens":
            return from_tokens(source.items)


def split_documents(source: Source) -> tuple[TokenBatch, list[int]]:
    """Their sentences, with offsets into each one's own document, and how many each document has."""
    batch = _split(source)
    sizes = source.sizes() + len(_BLANK_LINE)
    ends = np.cumsum(sizes)
    documents = np.searchsorted(ends, batch.offsets[batch.sentence_bounds[:-1], 0], "right")
    batch.offsets[:] -= np.repeat((ends - sizes)[documents], batch.lengths)[:, None]
    return batch, np.bincount(documents, minlength=len(ends)).tolist()


def _split(source: Source) -> TokenBatch:
    """Documents are split as one text, since the splitter never looks across a blank line."""
    batch = split_text(_BLANK_LINE.join(source.items), source.splitting)
    if (most := source.max_sentences) and batch.n_sentences > most:
        message = f"{source.kind} has {batch.n_sentences:,} sentences, and the limit is {most:,}"
        raise TooManySentencesError(source.kind, message)
    return batch
