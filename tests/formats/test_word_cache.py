import random

import numpy as np
import pytest

from ccgparse.formats.parts import word_cache
from ccgparse.formats.parts.word_cache import WordCache
from ccgparse.text.batch import from_tokens


def value_of(word, tag):
    return f"{tag}:{word[::-1]}".encode()


def read(cache, words, tags):
    values = cache.values(from_tokens([words]), np.array(tags, np.int32))
    found = [values.text[values.bounds[i] : values.bounds[i + 1]].tobytes() for i in values.entries]
    assert values.size() == sum(map(len, found))
    return found


@pytest.mark.parametrize("limit", ["_ENTRIES", "_KEY_BYTES"])
def test_it_gives_what_the_function_gives_however_often_it_fills(monkeypatch, limit):
    monkeypatch.setattr(word_cache, limit, 50)
    draw, cache = random.Random(0), WordCache(value_of)
    for _ in range(200):
        words = ["".join(draw.choices("aé猫\0", k=draw.randrange(5))) for _ in range(draw.randrange(80))]
        tags = draw.choices(range(3), k=len(words))
        assert read(cache, words, tags) == [*map(value_of, words, tags)]


def test_a_word_is_worked_out_once_and_a_failure_leaves_nothing_behind():
    calls = []

    def counted(word, tag):
        calls.append(word)
        return value_of(word, 1 // tag)

    cache = WordCache(counted)
    with pytest.raises(ZeroDivisionError):
        read(cache, ["lost"], [0])
    for _ in range(2):
        assert read(cache, ["owl", "lost", "owl"], [1, 1, 1]) == [b"1:lwo", b"1:tsol", b"1:lwo"]
    assert calls == ["lost", "owl", "lost"]
