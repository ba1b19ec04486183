"""From each kind of source to words."""

import numpy as np

from ccgparse.pipeline.options import Source, TooManySentencesError
from ccgparse.text.batch import TokenBatch, concatenate, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences

_BLANK_LINE = "\n\n"


def tokenise(source: Source) -> TokenBatch:
    """A sentence with constraints keeps the usual words, since those are what its constraints count."""
    batch, constraints = _words(source), source.constraints or ()
    if not source.splitting.as_ud or len(constraints) != batch.n_sentences:
        return batch
    usual = _words(source._replace(splitting=source.splitting._replace(as_ud=False)))
    rows = [row + len(constraints) * (given is not None) for row, given in enumerate(constraints)]
    return concatenate([batch, usual]).take(rows)


def _words(source: Source) -> TokenBatch:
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
