"""CoNLL-U's ten columns: the derivation's heads as a tree, and the CCG dependencies as its graph."""

from collections.abc import Iterator
from functools import cache
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from ccgparse.derivations.analysis import HEADS, LEMMAS
from ccgparse.derivations.results import MAX_WORDS, NONE
from ccgparse.english.universal_tags import DECIDING_LEMMAS, universal_tag
from ccgparse.formats.parts.columns import ANALYSED, Columns, all_unspaced, by_columns, named, spelled
from ccgparse.formats.sentences import UNKNOWN_POS
from ccgparse.formats.writer import PLAIN_TEXT, SENTENCE_ID, Format, merge_with_ranks
from ccgparse.grammar.category import PUNCTUATION, parse_category
from ccgparse.model.scores import POS

_RELATIONS = ("root", "dep", "punct")
_NO_SPACE = "SpaceAfter=No"
_UNKNOWN_COLUMNS = "\t_" * 7


def _records(columns: Columns) -> Iterator[str]:
    """CoNLL-U has no sentence without words, so an empty one leaves only a gap in the numbers."""
    forms, is_joined = columns.unspaced, _joined_words(columns)
    spaced = [""] * (2 * len(forms))
    spaced[::2], spaced[1::2] = forms, named((" ", ""), is_joined)
    rows = _rows(columns, is_joined)
    for (status, words), score in zip(columns.sentences(), columns.parses.score.tolist(), strict=True):
        comments = f"{SENTENCE_ID}\n# status = {status}\n"
        text = f"# text = {''.join(spaced[2 * words.start : 2 * words.stop - 1])}\n"
        if status in ANALYSED:
            yield f"{comments}# score = {round(score, 4) + 0.0}\n{text}{''.join(rows[words])}\n"
        elif words.start < words.stop:
            blank = (
                f"{i}\t{forms[word]}{_UNKNOWN_COLUMNS}\t{_NO_SPACE if is_joined[word] else '_'}\n"
                for i, word in enumerate(range(words.start, words.stop), 1)
            )
            yield f"{comments}{text}{''.join(blank)}\n"
        else:
            yield ""


def _joined_words(columns: Columns) -> NDArray[np.uint8]:
    """Whether the next word of its sentence follows with no space."""
    offsets, ends = columns.batch.offsets, columns.batch.sentence_bounds[1:]
    is_joined = np.append(False, (offsets[:, 1] == np.roll(offsets[:, 0], -1)) & (offsets[:, 0] >= 0))
    is_joined[ends] = False
    return is_joined[1:].astype(np.uint8)


def _rows(columns: Columns, is_joined: NDArray[np.uint8]) -> list[str]:
    firsts = columns.first_words(columns.batch.sentence_bounds)
    names, categories = columns.legend.category_names, columns.parses.categories
    lemmas = all_unspaced(columns.legend.lemmas(columns.words, columns.scores.pos, categories))
    pos_tags = columns.legend.pos_tags or [UNKNOWN_POS]
    pos = columns.scores.pos if columns.legend.pos_tags else 0 * firsts
    tags = spelled(lambda tag, category: _tags(pos_tags[tag], names[category], ""), pos, categories)
    for word in compress(count(), map(DECIDING_LEMMAS.__contains__, lemmas)):
        tags[word] = _tags(columns.pos[word], names[categories[word]], lemmas[word])
    heads = columns.found[HEADS].governors
    cells = (
        spelled(str, np.minimum(np.arange(1, len(firsts) + 1) - firsts, MAX_WORDS)),
        columns.unspaced,
        lemmas,
        tags,
        spelled(_governor, np.where(heads == NONE, 0, heads + 1 - firsts), _relations(columns)),
        _graph(columns),
        spelled(lambda category, joined: _miscellany(names[category], joined), categories, is_joined),
    )
    return [*map("\t".join, zip(*cells, strict=True))]


def _relations(columns: Columns) -> NDArray[np.intp]:
    """Into `_RELATIONS`."""
    names, phrases = columns.legend.category_names, columns.found[HEADS].phrases
    marks = [
        number for number in np.unique(columns.parses.categories).tolist() if names[number] in PUNCTUATION
    ]
    return np.where(phrases == NONE, 0, 1 + np.isin(phrases, marks))


def _graph(columns: Columns) -> list[str]:
    parses, graph = columns.parses, ["_"] * columns.batch.n_words
    arguments = columns.first_words(parses.dependency_bounds) + parses.dependency_argument
    edges = spelled(
        lambda head, slot: f"{head + 1}:arg{slot}", parses.dependency_head, parses.dependency_slot
    )
    for argument, edge in zip(arguments.tolist(), edges, strict=True):
        graph[argument] = edge if graph[argument] == "_" else f"{graph[argument]}|{edge}"
    return graph


def _governor(head: int, relation: int) -> str:
    return f"{head}\t{_RELATIONS[relation]}"


@cache
def _tags(pos: str, category: str, lemma: str) -> str:
    """UPOS, XPOS and FEATS."""
    parsed = parse_category(category)
    wanted = parsed.argument.target if parsed.slash == "/" and not parsed.is_modifier else None
    # The "to" after "have" makes it a main verb.
    takes = "" if wanted is None or (lemma and wanted.feature == "to") else wanted.atom
    return f"{universal_tag(pos, lemma, takes=takes, is_phrase=not parsed.is_functor)}\t{pos}\t_"


def _miscellany(category: str, is_joined: int) -> str:
    return f"Category={category}|{_NO_SPACE}\n" if is_joined else f"Category={category}\n"


FORMAT = Format(
    PLAIN_TEXT,
    by_columns(_records),
    merge_with_ranks,
    is_numbered=True,
    is_quick=True,
    reads=(POS, LEMMAS, HEADS),
)
