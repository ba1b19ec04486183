"""Learns a model's lemma rules from CoNLL-U files.

Run as `python -m ccgparse.training.lemma_rules MODEL_FOLDER FILE...`.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from ccgparse.base.errors import CcgError, InputError
from ccgparse.model.folder import ModelFolder
from ccgparse.text.lemmas import INFLECTED_TAGS, LONGEST_SUFFIX, Lemmatiser, class_of, straighten
from ccgparse.treebank.conllu import ConlluWord, read_conllu

Edit = tuple[int, str]
LemmaCounts = dict[tuple[str, str], Counter[str]]  # by (word, tag)
Dictionary = Mapping[tuple[str, str], str]  # the lemma of each (word, tag)

_MIN_WORDS_FOR_EDIT = 2
_MIN_COUNT_FOR_USUAL = 3
_MIN_COUNT_AGAINST_DICTIONARY = 3


def build_lemma_rules(paths: Iterable[Path], folder_path: Path, dictionary: Dictionary | None = None) -> None:
    """Write a folder's lemma file, from CoNLL-U files and a dictionary of more words than they have."""
    words = (word for path in paths for sentence in read_conllu(path) for word in sentence.words)
    learn_lemmatiser(words, dictionary or {}).save(folder_path)


def learn_lemmatiser(words: Iterable[ConlluWord], dictionary: Dictionary) -> Lemmatiser:
    counts: LemmaCounts = defaultdict(Counter)
    for word in words:
        if word.lemma and word.pos and not word.is_typo:  # treebanks correct typos in the lemma; we do not
            counts[straighten(word.form), word.pos][word.lemma] += 1
    if not counts:
        raise InputError("no word in the CoNLL-U files has both a lemma and an XPOS tag")
    usual, known = _irregular(dictionary) | _usual(counts), defaultdict(list)
    # The dictionary has no capitals, so the treebanks decide that "french" is "French".
    lemmas = {
        (form, tag): lemma for (form, tag), lemma in dictionary.items() if usual.get(form) != lemma.title()
    }
    # Its other words would only take memory: the exceptions get them right.
    known["VB"] = [lemma for (_, tag), lemma in dictionary.items() if tag == "VB"]
    for (form, tag), found in counts.items():
        lemma, count = found.most_common(1)[0]
        is_doubtful = tag in INFLECTED_TAGS and count < _MIN_COUNT_AGAINST_DICTIONARY
        lemmas[form, tag] = lemma = dictionary.get((form.lower(), tag), lemma) if is_doubtful else lemma
        if lemma.isalpha():
            known[class_of(tag)].append(lemma.lower())
    lemmatiser = Lemmatiser(exceptions={}, suffixes=_suffix_edits(lemmas), known=known, usual=usual)
    # Only what the rules get wrong is kept. Lower case goes first, since it answers for capitals too.
    # One word's exception can change another's lemma, so all are checked until none is wrong.
    keys, is_settled = sorted(lemmas, key=lambda key: key[0] != key[0].lower()), False
    while not is_settled:
        is_settled = True
        for form, tag in keys:
            wanted = lemmas[form, tag]
            if form not in lemmatiser.exceptions.get(tag, ()) and lemmatiser.lemma(form, tag) != wanted:
                lemmatiser.exceptions.setdefault(tag, {})[form], is_settled = wanted, False
    return lemmatiser


def _suffix_edits(lemmas: dict[tuple[str, str], str]) -> dict[str, dict[str, list[Edit]]]:
    """For each inflected tag and suffix, the edits that several words share, commonest first."""
    votes: dict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
    pairs = {(word.lower(), tag, lemma.lower()) for (word, tag), lemma in lemmas.items()}
    for word, tag, lemma in sorted(pairs):
        is_own_past = word == lemma and tag in ("VBD", "VBN")  # a known lemma needs no edit
        if tag in INFLECTED_TAGS and word.isalpha() and not is_own_past:
            stem = max(size for size in range(len(word) + 1) if lemma.startswith(word[:size]))
            cut = len(word) - stem
            is_doubled = cut > 0 and word[stem] == word[stem - 1]  # "barred" says nothing of "cratered"
            for length in range(max(cut + is_doubled, 1), min(LONGEST_SUFFIX, len(word)) + 1):
                votes[tag, word[-length:]][cut, lemma[stem:]] += 1
    edits: dict[str, dict[str, list[Edit]]] = defaultdict(dict)
    for (tag, suffix), found in sorted(votes.items(), key=lambda item: len(item[0][1])):
        shared = [edit for edit, count in found.most_common() if count >= _MIN_WORDS_FOR_EDIT]
        shorter = (edits[tag].get(suffix[start:]) for start in range(1, len(suffix)))
        if shared and shared != next(filter(None, shorter), [])[: len(shared)]:
            edits[tag][suffix] = shared
    return edits


def _irregular(dictionary: Dictionary) -> dict[str, str]:
    """The irregular pasts and plurals that are not also lemmas."""
    lemmas = set(dictionary.values())
    return {
        word: lemma
        for (word, tag), lemma in dictionary.items()
        if tag in ("VBD", "NNS") and word not in lemmas and not word.endswith(("ed", "s"))
    }


def _usual(counts: LemmaCounts) -> dict[str, str]:
    """The commonest lemma of each frequent word that is not its own lemma, whatever its tag."""
    by_word: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, _), found in counts.items():
        by_word[word.lower()].update(found)
    best = {word: found.most_common(1)[0] for word, found in by_word.items()}
    return {
        word: lemma
        for word, (lemma, count) in best.items()
        if count >= _MIN_COUNT_FOR_USUAL and lemma != word
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Add lemma rules to a model folder.")
    parser.add_argument("folder", type=Path, help="the model folder")
    parser.add_argument("files", type=Path, nargs="+", help="CoNLL-U files with lemmas and Penn tags")
    args = parser.parse_args()
    try:
        build_lemma_rules(args.files, ModelFolder.open(args.folder).path)
    except (CcgError, OSError) as error:
        parser.exit(1, f"{error}\n")
