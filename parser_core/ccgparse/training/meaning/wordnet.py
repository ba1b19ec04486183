"""What the lexicon keeps of WordNet 3.0: which lemmas there are, and the classes of their first senses."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ccgparse.base.files import read_lines
from ccgparse.semantics.drs.lexicon import Lexicon

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_BROAD_CLASSES = {"n15": "noun.location", "n18": "noun.person"}  # the rest keep their file's number
_DEPTHS = {"n": (4, 6, 8), "v": (0, 1, 2), "a": (0,), "r": ()}  # from the top, of the classes that are kept
_LONGEST_LEMMA = 3  # in words


class _Synset(NamedTuple):
    broad_class: str
    first_lemma: str
    parent: str | None
    is_instance: bool
    pertains_to: str | None


def read_wordnet(folder: Path) -> Lexicon:
    synsets = {key: synset for letter in _FILES for key, synset in _synsets(folder, letter)}
    classes: dict[tuple[str, ...], int] = {}
    lemmas, places = {}, {}
    for letter, name in _FILES.items():
        for lemma, _, count, *rest in _rows(folder / f"index.{name}"):
            first = letter + rest[-int(count)]
            if lemma.count("_") < _LONGEST_LEMMA:
                lemmas[letter + lemma] = classes.setdefault(_classes(first, synsets), len(classes))
            place = synsets.get(synsets[first].pertains_to or "")
            if letter == "a" and place and place.is_instance and place.broad_class == "noun.location":
                places[lemma] = place.first_lemma
    return Lexicon(lemmas=lemmas, classes=[*map(list, classes)], places=places, genders={})


def licence_of(folder: Path) -> str:
    """It must go with anything that is made of the database."""
    lines = (line.strip() for line in read_lines(folder / "index.adv") if line.startswith(" "))
    return "".join(line.partition(" ")[2] + "\n" for line in lines)


def _rows(path: Path) -> Iterator[list[str]]:
    return (line.partition("|")[0].split() for line in read_lines(path) if not line.startswith(" "))


def _synsets(folder: Path, letter: str) -> Iterator[tuple[str, _Synset]]:
    for offset, file, kind, words, *rest in _rows(folder / f"data.{_FILES[letter]}"):
        count, *fields = rest[2 * int(words, 16) :]
        pointers = {
            fields[at]: fields[at + 2] + fields[at + 1] for at in reversed(range(0, 4 * int(count), 4))
        }
        parent = pointers.get("&") if kind == "s" else pointers.get("@i") or pointers.get("@")
        broad_class = _BROAD_CLASSES.get(letter + file, letter + file)
        yield (
            letter + offset,
            _Synset(broad_class, rest[0].lower(), parent, "@i" in pointers, pointers.get("\\")),
        )


def _classes(key: str, synsets: dict[str, _Synset]) -> tuple[str, ...]:
    own, path = synsets[key], [key]
    while (parent := synsets[path[0]].parent) and parent not in path:
        path.insert(0, parent)
    above = path[:-1] if key[0] == "n" else path
    kept = [above[depth] for depth in _DEPTHS[key[0]] if depth < len(above)]
    names = [f"{key[0]}.{synsets[one].first_lemma}" for one in kept]
    return own.broad_class, *names, *([f"one {synsets[path[-2]].first_lemma}"] if own.is_instance else [])
