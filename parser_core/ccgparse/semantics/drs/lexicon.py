"""What a model has learned of meaning: WordNet's classes, and weights for each kind of choice."""

import lzma
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import orjson

from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import write_whole

MEANING_FILE = "meaning.json.xz"
FORMAT_VERSION = 1


@dataclass(kw_only=True)
class Lexicon:
    """A lemma is keyed with the letter of its class before it: "ndog"."""

    lemmas: dict[str, int]  # into `classes`
    classes: list[list[str]]
    places: dict[str, str]  # by the adjective for their people: spanish
    genders: dict[str, str]  # by first name
    spellings: dict[str, str] = field(default_factory=dict)  # the lemmas that the data writes otherwise
    weights: dict[str, dict[str, dict[str, float]]] = field(default_factory=dict)  # choice, feature, label

    def classes_of(self, letter: str, lemma: str) -> Sequence[str]:
        """Broadest first. There are none for an unknown lemma."""
        number = self.lemmas.get(letter + lemma)
        return () if number is None else self.classes[number]

    def choose(
        self, choice: str, features: Sequence[str], default: str, about: object, barred: Collection[str] = ()
    ) -> str:
        """The label that the features favour. Training looks up the right one by what it is `about`."""
        # Starting from the longest row saves most of the additions.
        rows = sorted(filter(None, map(self.weights.get(choice, {}).get, features)), key=len)
        scores = {default: 0.0} | (rows.pop() if rows else {})
        known = scores.get
        for row in rows:
            for label, weight in row.items():
                scores[label] = known(label, 0.0) + weight
        for label in barred:
            scores.pop(label, None)
        return max(scores, key=scores.__getitem__, default=default)

    def save(self, folder_path: Path) -> None:
        content = orjson.dumps(
            {"format_version": FORMAT_VERSION, **asdict(self)}, option=orjson.OPT_SORT_KEYS
        )
        write_whole(folder_path / MEANING_FILE, lzma.compress(content))


def load_lexicon(folder_path: Path) -> Lexicon:
    path = folder_path / MEANING_FILE
    try:
        content = orjson.loads(lzma.decompress(path.read_bytes()))
        check_format(path, content.pop("format_version"), FORMAT_VERSION)
        return Lexicon(**content)
    except (OSError, lzma.LZMAError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path} cannot be read: {error}") from error
