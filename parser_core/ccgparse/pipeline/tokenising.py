"""From each kind of source to words."""

from ccgparse.pipeline.options import Source, TooManySentencesError
from ccgparse.text.batch import TokenBatch, from_tokens
from ccgparse.text.splitter import split_text
from ccgparse.text.tokeniser import tokenise_sentences


def tokenise(source: Source) -> TokenBatch:
    match source.kind:
        case "text":
            batch = split_text(source.items[0], source.splitting)
            if (most := source.max_sentences) and batch.n_sentences > most:
                message = f"text has {batch.n_sentences:,} sentences, and the limit is {most:,}"
                raise TooManySentencesError(message)
            batch.offsets[:] += source.offset
            return batch
        case "sentences":
            return tokenise_sentences(source.items, source.splitting)
        case "spaced":
            return from_tokens([line.split() for line in source.items])
        case "tokens":
            return from_tokens(source.items)
