"""Lemmas from a word and its Penn tag, by the rules that ship with ccgparse or by a model folder's own."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from ccgparse import english
from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import write_whole
from ccgparse.english.auxiliaries import BARE_CLITICS, CLIPPED

LEMMA_FILE = "lemmas.json"
FORMAT_VERSION = 1
LONGEST_SUFFIX = 5
SHORTEST_STEM = 2
PROPER_TAGS = ("NNP", "NNPS")
INFLECTED_TAGS = ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS")
PERFECT_TAG = "VBZ, perfect"  # ours: "'s" is then "has"
SHIPPED_FOLDER = Path(english.__file__).parent

_PREFIXED = re.compile(r"(.+-|co|de|dis|mis|out|over|pre|re|sub|under|un)([a-z]{3,20})")
_STRAIGHT_QUOTES = str.maketrans("‘“”", '\'""')
_CACHED_WORDS = 50_000
_LONGEST_CACHED_WORD = 40


class Lemmatiser:
    """Tries, in this order:

    1. `exceptions[tag][word]`, as written and then in lower case;
    2. the edits in `suffixes[tag]`, longest suffix first, for one that gives a lemma in `known`;
    3. other tags, since the word's own is probably wrong: for a verb, the one that its ending suggests,
       and then `usual[word]`;
    4. the lemma of the part after a hyphen or a prefix;
    5. the edit of the longest suffix.
    """

    def __init__(
        self,
        *,
        exceptions: dict[str, dict[str, str]],
        suffixes: dict[str, dict[str, list[tuple[int, str]]]],
        known: dict[str, list[str]],
        usual: dict[str, str],
    ) -> None:
        self.exceptions = exceptions
        self.suffixes = suffixes  # an edit is (letters to cut, ending to add)
        self.known = {word_class: frozenset(lemmas) for word_class, lemmas in known.items()}
        self.usual = usual
        self._cached_lemma = lru_cache(_CACHED_WORDS)(self.lemma)

    def lemmas(self, words: Sequence[str], tags: Sequence[str]) -> list[str]:
        are_short = max(map(len, words), default=0) <= _LONGEST_CACHED_WORD
        return [*map(self._cached_lemma if are_short else self.remembered, words, tags)]

    def remembered(self, word: str, tag: str) -> str:
        return (self._cached_lemma if len(word) <= _LONGEST_CACHED_WORD else self.lemma)(word, tag)

    def lemma(self, word: str, tag: str) -> str:
        spelling = straighten(word)
        lower = spelling.lower()
        if tag == PERFECT_TAG:
            return "have" if lower in ("'s", "s") else self.lemma(word, "VBZ")
        if tag[:2] in ("MD", "VB") and lower in CLIPPED:
            return CLIPPED[lower]
        if lower.endswith("in'"):
            return self.lemma(word[:-1] + "g", tag)
        exceptions = self.exceptions.get(tag, {})
        if found := exceptions.get(spelling) or (None if tag in PROPER_TAGS else exceptions.get(lower)):
            return found
        known = self.known.get(class_of(tag), ())
        cased, first = word if keeps_case(word, tag) else word.lower(), None
        for guess in self._edited(cased, tag):
            if guess.lower() in known:
                return guess
            first = first or guess
        if tag not in PROPER_TAGS:
            is_mistagged = class_of(tag) == "VB" and tag != verb_tag(lower)
            if is_mistagged and (verb := self.lemma(word, verb_tag(lower))) in known:
                return verb
            if found := self.usual.get(lower):
                return found
            if tag in INFLECTED_TAGS and (parts := _PREFIXED.fullmatch(cased)):
                found = self.lemma(parts[2], tag)
                if found in known or parts[1].endswith("-"):
                    return parts[1] + found
        return first or cased

    def universal_lemma(self, word: str, tag: str, upos: str) -> str:
        """Where the two tags disagree, UPOS decides: "involved" is its own lemma as an ADJ."""
        if upos in ("PUNCT", "SYM") and not word.isalpha():
            return straighten(word).translate(_STRAIGHT_QUOTES)
        if upos == "PART" and tag == "POS":
            return "'s"
        if upos == "AUX" and tag != PERFECT_TAG and word.lower() in BARE_CLITICS:
            return BARE_CLITICS[word.lower()]
        is_plural = tag in ("NNS", "NNPS", "VBZ", PERFECT_TAG)
        if upos == "NOUN":
            tag = "NNS" if is_plural else "NN"
        elif upos == "PROPN":
            tag = "NNPS" if is_plural else "NNP"
        elif upos == "ADJ" and class_of(tag) not in ("JJ", "RB"):
            tag = "JJ"
        elif upos in ("VERB", "AUX") and class_of(tag) not in ("VB", "MD"):
            tag = verb_tag(word.lower())
        return self.lemma(word, tag)

    def _edited(self, word: str, tag: str) -> Iterator[str]:
        suffixes = self.suffixes.get(tag, {})
        for length in range(min(LONGEST_SUFFIX, len(word)), 0, -1):
            for cut, ending in suffixes.get(word[-length:], ()):
                if len(word) - cut >= SHORTEST_STEM:
                    yield word[: len(word) - cut] + ending
        yield word

    def save(self, folder_path: Path) -> None:
        rules = {
            "format_version": FORMAT_VERSION,
            "exceptions": self.exceptions,
            "suffixes": self.suffixes,
            "known": {word_class: sorted(lemmas) for word_class, lemmas in self.known.items()},
            "usual": self.usual,
        }
        text = json.dumps(rules, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
        write_whole(folder_path / LEMMA_FILE, text + "\n")


def class_of(tag: str) -> str:
    """VB for every verb, NN for every noun, and so on."""
    return tag[:2]


def verb_tag(word: str) -> str:
    """The tag that a verb has by its ending, if it is not a base form."""
    return "VBG" if word.endswith("ing") else "VBZ" if word.endswith("s") else "VBD"


def straighten(word: str) -> str:
    return word.replace("’", "'")


def keeps_case(word: str, tag: str) -> bool:
    """Names do, and so do acronyms, addresses, flags and emoticons: no position gave them capitals."""
    if tag in PROPER_TAGS:
        return True
    is_acronym = class_of(tag) == "NN" and len(word) <= 4 and word[:2].isupper()
    return is_acronym or "@" in word or "://" in word or word.startswith(("-", ":", ";", "="))


def load_lemmatiser(folder_path: Path) -> Lemmatiser:
    """A model folder's own, or else the shipped one."""
    path = folder_path / LEMMA_FILE
    return _read(path) if path.is_file() else shipped_lemmatiser()


@cache
def shipped_lemmatiser() -> Lemmatiser:
    return _read(SHIPPED_FOLDER / LEMMA_FILE)


def verb_lemma(word: str, tag: str = "VB") -> str:
    """The lemma of a word that is used as a verb, whatever its tag says."""
    return shipped_lemmatiser().remembered(word, tag if class_of(tag) == "VB" else "VB")


def is_verb(lemma: str) -> bool:
    return lemma in shipped_lemmatiser().known["VB"]


def _read(path: Path) -> Lemmatiser:
    try:
        rules = json.loads(path.read_bytes())
        check_format(path, rules.pop("format_version"), FORMAT_VERSION)
        return Lemmatiser(**rules)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{path} is damaged: {error}") from error
