"""A tiny model whose tagger looks its scores up in `scores.txt`, so that no network is run."""

import math
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import plain_trees

from ccgparse import Parser
from ccgparse.decoders.forests.model import ParseModel, save_parse_model
from ccgparse.derivations.analysis import UD_TREE
from ccgparse.grammar.tables import build_tables, save_tables
from ccgparse.model.folder import LSTM, UD_FILE, ModelFolder
from ccgparse.model.scores import ARCS, CATEGORIES, DEFAULT_BEAM, ENTITIES, POS, Scores, ShortLists
from ccgparse.pipeline.steps import STEPS, Step
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.taggers import TAGGERS, TaggerKind
from ccgparse.text.batch import bounds_of
from ccgparse.text.lemmas import Lemmatiser
from ccgparse.ud.scorer import UdScorer

# The rules that the grammar allows only where it has seen them.
SEEN_RULES = Counter([(",", "NP"), ("conj", "NP"), ("S/S", ","), (r"(S\NP)/(S\NP)", r"(S\NP)\(S\NP)")])
LEMMATISER = Lemmatiser(
    exceptions={
        "NNS": {"mice": "mouse"},
        "VBD": {"did": "do", "said": "say", "saw": "see", "spoke": "speak", "was": "be"},
        "VBN": {"referred": "refer", "sold": "sell"},
        "RB": {"n't": "not"},
    },
    suffixes={"NNS": {"s": [(1, "")]}},
    known={},
    usual={},
)


def _row(line):
    """A word, and what the tagger gives it."""
    tagged, _, heads = line.rpartition(" | ")
    (word, pos, entity, *categories), heads = tagged.split(), heads.split()
    return word, {
        POS: pos,
        ENTITIES: entity,
        CATEGORIES: [*zip(categories[::2], map(float, categories[1::2]), strict=True)],
        ARCS: [*zip(map(int, heads[::2]), map(float, heads[1::2]), strict=True)],
    }


_BLOCKS = Path(__file__).with_name("scores.txt").read_text("utf-8").split("\n\n")[1:]
SCORES = dict(zip(*map(_row, block.splitlines()), strict=True) for block in _BLOCKS)
_ROWS = [row for rows in SCORES.values() for row in rows]


def _as_compound(words):
    """Any other sentence is one long noun."""
    last = len(words) - 1
    lines = (f"_ NN O {'N/N' if i < last else 'N'} -0.25 | {min(i, 1)} -0.01" for i in range(len(words)))
    return [_row(line)[1] for line in lines]


def _short_lists(entries, number_of, beam):
    kept = [[entry for entry in own if entry[1] >= own[0][1] + math.log(beam)] for own in entries]
    return ShortLists(
        np.array([number_of(name) for own in kept for name, _ in own], np.int16),
        np.array([score for own in kept for _, score in own], np.float32),
        bounds_of(np.array([*map(len, kept)], np.int32)),
    )


class FixedTagger:
    def __init__(self, folder):
        self._folder = folder

    def tag(self, batch, beam=DEFAULT_BEAM, labels=()):
        sentences = (tuple(batch.words(sentence)) for sentence in range(batch.n_sentences))
        rows = [row for words in sentences for row in SCORES.get(words) or _as_compound(words)]
        lists = {
            CATEGORIES: _short_lists([row[CATEGORIES] for row in rows], self._folder.categories.index, beam),
            ARCS: _short_lists([row[ARCS] for row in rows], int, DEFAULT_BEAM),
        }
        tags = {name: [self._folder.tags_of(name).index(row[name]) for row in rows] for name in labels}
        return Scores(lists, {name: np.array(column, np.uint8) for name, column in tags.items()})


def _write_folder(path):
    folder = ModelFolder(
        path=path,
        name="fixed",
        categories=sorted({name for row in _ROWS for name, _ in row[CATEGORIES]}),
        tags={label: sorted({row[label] for row in _ROWS}) for label in (POS, ENTITIES)},
        training={},
    )
    folder.write_files(SimpleNamespace(words=[], affixes=[]), b"")
    save_tables(build_tables(folder.categories, SEEN_RULES), path)
    LEMMATISER.save(path)
    (path / UD_FILE).touch()
    Lexicon(lemmas={}, classes=[], places={}, genders={}).save(path)
    no_features = {"keys": np.empty(0, np.uint32), "weights": np.empty(0, np.float32)}
    save_parse_model(ParseModel(decoder="combined", tagger_weight=0.5, **no_features), path)


@contextmanager
def fixed_parser():
    with TemporaryDirectory() as path:
        _write_folder(Path(path))
        with patch.dict(TAGGERS, {LSTM: TaggerKind(f"{__name__}:FixedTagger")}):
            parser = Parser.load(path, device="cpu")
        with (
            patch.dict(STEPS, {UD_TREE: Step(f"{plain_trees.__name__}:load")}),
            patch.object(UdScorer, "open", return_value=SimpleNamespace(labels=plain_trees.LABELS)),
            parser,
        ):
            yield parser
