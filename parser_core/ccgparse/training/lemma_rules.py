"""Learns a model's lemma rules from CoNLL-U files.

Run as `python -m ccgparse.training.lemma_rules MODEL_FOLDER FILE...`.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from ccgparse.base.errors import CcgError, InputError
from ccgparse.model.folder import ModelFolder
from ccgparse.text.lemmas import LONGEST_SUFFIX, Lemmatiser, class_of, straighten
from ccgparse.treebank.conllu import ConlluWord, read_conllu

Edit = tuple[int, str]
LemmaCounts = dict[tuple[str, str], Counter[str]]  # by (word, tag)

_INFLECTED_TAGS = ("NNS", "NNPS", "VBD", "VBG", "VBN", "VBZ", "JJR", "JJS", "RBR", "RBS")
_MIN_WORDS_FOR_EDIT = 2
_MIN_COUNT_FOR_USUAL = 3


def build_lemma_rules(conllu_paths: Iterable[Path], folder_path: Path, verbs: Iterable[str] = ()) -> None:
    """Write the lemma file of a model folder. `verbs` are more lemmas than the files have."""
    words = (word for path in conllu_paths for sentence in read_conllu(path) for word in sentence.words)
    learn_lemmatiser(words, verbs).save(folder_path)


def learn_lemmatiser(words: Iterable[ConlluWord], verbs: Iterable[str] = ()) -> Lemmatiser:
    counts: LemmaCounts = defaultdict(Counter)
    for word in words:
        if word.lemma and word.pos and not word.is_typo:  # treebanks correct typos in the lemma; we do not
            counts[straighten(word.form), word.pos][word.lemma] += 1
    if not counts:
        raise InputError("no word in the CoNLL-U files has both a lemma and an XPOS tag")
    lemmas = {key: found.most_common(1)[0][0] for key, found in counts.items()}
    known = defaultdict(list, {"VB": [*verbs]})
    for (_, tag), lemma in lemmas.items():
        if lemma.isalpha():
            known[class_of(tag)].append(lemma.lower())
    lemmatiser = Lemmatiser(exceptions={}, suffixes=_suffix_edits(lemmas), known=known, usual=_usual(counts))
    # Only what the rules get wrong is kept. Lower case goes first, since it answers for capitals too.
    for form, tag in sorted(lemmas, key=lambda key: key[0] != key[0].lower()):
        if lemmatiser.lemma(form, tag) != lemmas[form, tag]:
            lemmatiser.exceptions.setdefault(tag, {})[form] = lemmas[form, tag]
    return lemmatiser


def _suffix_edits(lemmas: dict[tuple[str, str], str]) -> dict[str, dict[str, list[Edit]]]:
    """For each inflected tag and suffix, the edits that several words share, commonest first."""
    votes: dict[tuple[str, str], Counter[Edit]] = defaultdict(Counter)
    pairs = {(word.lower(), tag, lemma.lower()) for (word, tag), lemma in lemmas.items()}
    for word, tag, lemma in sorted(pairs):
        if tag in _INFLECTED_TAGS and word.isalpha():
            stem = max(size for size in range(len(word) + 1) if lemma.startswith(word[:size]))
            cut = len(word) - stem
            for length in range(max(cut, 1), min(LONGEST_SUFFIX, len(word)) + 1):
                votes[tag, word[-length:]][cut, lemma[stem:]] += 1
    edits: dict[str, dict[str, list[Edit]]] = defaultdict(dict)
    for (tag, suffix), found in sorted(votes.items(), key=lambda item: len(item[0][1])):
        shared = [edit for edit, count in found.most_common() if count >= _MIN_WORDS_FOR_EDIT]
        shorter = (edits[tag].get(suffix[start:]) for start in range(1, len(suffix)))
        if shared and shared != next(filter(None, shorter), [])[: len(shared)]:
            edits[tag][suffix] = shared
    return edits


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
