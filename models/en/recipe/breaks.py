"""Rebuild what the sentence splitter has learned.

    python -m models.en.recipe.breaks DATA

Raw text says which words are abbreviations, and which start and end sentences. Treebanks show where
sentences end with no stop, and the raw text's own sentences show where they do not.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate, islice, pairwise
from pathlib import Path

import numpy as np
from numba import njit
from numpy.typing import NDArray

from ccgparse import english
from ccgparse.base.files import read_lines
from ccgparse.base.writing import write_whole
from ccgparse.english import full_stops
from ccgparse.text import gaps, stops
from ccgparse.text.lexicon import LEARNED_FILE, WEIGHTS, Lexicon, lexicon_of, word_key
from ccgparse.text.tokeniser import scan_text
from ccgparse.treebank.conllu import read_conllu

_TIDY_PASSAGES = {"wikipedia": 12_000, "wikinews": 3000, "oanc": 3000, "speeches": 1000, "everyday": 5000}
_WORD = re.compile(r"(?<![\w.'’-])([A-Za-z]+)(?=(\.?)(\s*\S?))")
_LEAST_COUNT, _LONGEST_ABBREVIATION = 4, 6
_GRADE_EDGES = {"starts": (0.02, 0.1, 0.3, 0.6, 0.85, 0.96), "ends": (0.002, 0.01, 0.03, 0.08, 0.15, 0.3)}
_STEPS, _RATE, _DECAY = 200, 0.1, 0.3
_CAUTION = 0.5  # taken from every gap's score: a wrong break costs more than a missed one


def word_flags(passages: Iterator[str]) -> dict[int, int]:
    seen, capitals, first, stopped, goes_on = (Counter[str]() for _ in range(5))
    for passage in passages:
        for found in _WORD.finditer(passage):
            word, before = found[1].lower(), passage[max(found.start() - 4, 0) : found.start()].rstrip(' "“')
            seen[word] += 1
            capitals[word] += found[1][0].isupper()
            first[word] += found[1][0].isupper() and before[-1:] in ".?!"
            stopped[word] += bool(found[2])
            goes_on[word] += bool(found[2]) and re.fullmatch(r"[,;]|\s[a-z0-9]", found[3]) is not None
    flags = {}
    for word, count in seen.items():
        is_mostly_stopped = stopped[word] > 0.7 * count and 1 < len(word) <= _LONGEST_ABBREVIATION
        if is_mostly_stopped and goes_on[word] >= max(2, 0.2 * count):
            flags[word_key(word)] = full_stops.ABBREVIATION
        elif count >= _LEAST_COUNT:
            # A word that is seldom capitalised has a capital because it comes first.
            shares = {
                "starts": (first[word] + 1 - capitals[word] / count) / (capitals[word] + 1),
                "ends": stopped[word] / count,
            }
            starts, ends = (
                1 + int(np.searchsorted(_GRADE_EDGES[name], share)) for name, share in shares.items()
            )
            flags[word_key(word)] = full_stops.ORDINARY + starts * full_stops.STARTS + ends * full_stops.ENDS
    return flags


def paragraphs_of(path: Path) -> Iterator[list[str]]:
    sentences = [sentence for sentence in read_conllu(path) if sentence.text]
    starts = [place for place, sentence in enumerate(sentences) if sentence.starts_paragraph or not place]
    return (
        [one.text or "" for one in sentences[start:stop]]
        for start, stop in pairwise([*starts, len(sentences)])
    )


@njit
def _gaps(
    shapes: NDArray, spans: NDArray, kinds: NDArray, is_start: NDArray, lexicon: Lexicon
) -> list[NDArray]:
    """The label and the features of each gap that the splitter would ask about."""
    rows, facts, first = [np.empty(0, np.int64) for _ in range(0)], np.empty(gaps.FACTS, np.int64), 0
    for token in range(1, len(spans)):
        is_open = kinds[token - 1] < stops.FULL_STOP and (
            token < 2 or kinds[token - 1] != stops.CLOSER or kinds[token - 2] < stops.FULL_STOP
        )
        if is_open and gaps.may_break(shapes, spans, token):
            gaps.find_facts(shapes, spans[first:], lexicon, token - first, facts)
            rows.append(
                np.array(
                    [np.int64(is_start[token])]
                    + [gaps.feature_of(facts, i) for i in range(len(gaps.TEMPLATES))]
                )
            )
        first = token if is_start[token] else first
    return rows


def gap_weights(
    paragraphs: Sequence[list[str]], passages: Sequence[str], lexicon: Lexicon
) -> NDArray[np.float64]:
    rows = []
    for sentences in [*paragraphs, *([passage] for passage in passages)]:
        scanned = scan_text(" ".join(sentences))
        shapes, spans, kinds, written = *scanned[1:4], scanned.written
        is_start = np.isin(written[:, 0], [*accumulate(len(sentence) + 1 for sentence in sentences)])
        if len(sentences) == 1:
            is_start[1:] = kinds[:-1] == stops.FULL_STOP
        rows += _gaps(shapes, spans, kinds, is_start, lexicon)
    labels, features = np.array(rows)[:, 0], np.array(rows)[:, 1:]
    weights, mean, square = np.zeros((3, WEIGHTS))
    for step in range(1, _STEPS + 1):
        errors = 1 / (1 + np.exp(-weights[features].sum(axis=1))) - labels
        gradient = (
            np.bincount(features.ravel(), np.repeat(errors, features.shape[1]), WEIGHTS) + _DECAY * weights
        )
        mean, square = 0.9 * mean + 0.1 * gradient, 0.99 * square + 0.01 * gradient**2
        weights -= _RATE * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    weights[features[0, 0]] -= _CAUTION
    return weights.round(2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    flags = word_flags(line for path in sorted((data / "text").glob("*.txt.xz")) for line in read_lines(path))
    paragraphs = [
        one for name in ("ewt-train", "gum") for one in paragraphs_of(data / "ud" / f"{name}.conllu.xz")
    ]
    passages = [
        line.strip()
        for name, count in _TIDY_PASSAGES.items()
        for line in islice(read_lines(data / "text" / f"{name}.txt.xz"), count)
    ]
    weights = gap_weights(paragraphs, [*filter(None, passages)], lexicon_of(flags, np.zeros(WEIGHTS)))
    keys = sorted(flags)
    np.savez_compressed(
        archive := BytesIO(),
        keys=np.array(keys, np.uint32),
        flags=np.array([flags[key] for key in keys], np.uint32),
        weights=weights.astype(np.float16),
    )
    write_whole(Path(english.__file__).with_name(LEARNED_FILE), archive.getvalue())


if __name__ == "__main__":
    main()
