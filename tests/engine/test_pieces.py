import pickle

import pytest

from ccgparse.engine.pieces import cut_batch, cut_items, piece_of
from ccgparse.pipeline.options import Output, Source
from ccgparse.text.batch import from_tokens

SENTENCES = [[f"w{i}"] * (i * 37 % 64) for i in range(500)] + [[]] * 5000


@pytest.mark.parametrize("words", [1, 2048, 10**6])
def test_pieces_cover_their_source_in_order_with_about_equal_work(words):
    whole = piece_of(Source("tokens", SENTENCES), Output())
    numbers = [*range(len(SENTENCES))]
    cut, divided = cut_items(whole, words), cut_batch(whole, from_tokens(SENTENCES), numbers, words)
    assert [piece[1:] for piece in cut] == [piece[1:] for piece in divided]
    assert sum(piece.words for piece in cut) == whole.words
    assert len(cut) == min(-(-whole.words // words), len(SENTENCES))
    for piece, sealed in zip(cut, divided, strict=True):
        own = slice(piece.first, piece.first + piece.sentences)
        batch, constraints = pickle.loads(sealed.content)
        assert piece.content.items == SENTENCES[own] == [*map(batch.words, range(batch.n_sentences))]
        assert constraints == numbers[own] and piece.words <= words + 64
