"""Rebuild the lemma rules that ship with ccgparse.

    python -m models.en.recipe.lemmas DATA

They are learned from the UD treebanks, and from the inflected forms of WordNet's lemmas and of the labelled
text's. A form that several lemmas share goes to the most frequent.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from ccgparse.base.files import read_lines
from ccgparse.english.auxiliaries import WITHOUT_APOSTROPHE
from ccgparse.text.lemmas import SHIPPED_FOLDER, verb_tag
from ccgparse.training.lemma_rules import Dictionary, build_lemma_rules
from ccgparse.training.teacher.annotations import read_annotations
from models.en.recipe.after_training import WORDNET

Uses = Counter[tuple[str, str]]  # of each word in lower case, by tag
Form = tuple[str, str]  # a word and its tag

_CLASSES = {"VB": "verb", "NN": "noun", "JJ": "adj", "RB": "adv"}
_SENSE_TYPES = {"1": "NN", "2": "VB", "3": "JJ", "4": "RB", "5": "JJ"}
_TEXT_TO_WORDNET = 30  # about the ratio of their sizes
_MIN_USES = 3  # of a lemma that WordNet lacks
_WORD = re.compile(r"[a-z]+(-[a-z]+)*")
_SHORT_ENDING = re.compile(r"(^|[^aeiou]|qu)[aeiou][^aeiouwxy]$")
_ONE_SYLLABLE = re.compile(r"([^aeiou]|qu)*[aeiou][^aeiouy]")
_SYLLABLE = re.compile(r"[aeiouy]+(?!$)|y$")


def dictionary_of(uses: Uses) -> Dictionary:
    dictionary: dict[Form, str] = {}
    for base_tag, name in _CLASSES.items():
        rows = (line.split() for line in read_lines(WORDNET / f"index.{name}") if line[0] != " ")
        senses = {row[0]: int(row[2]) for row in rows if _WORD.fullmatch(row[0])}
        counts = _frequencies(base_tag, uses)
        listed = _candidates(base_tag, senses, _ir_regular_forms(base_tag))
        unlisted = [*_unlisted_lemmas(base_tag, uses, {*senses, *(word for word, _ in listed)})]
        for form, lemmas in (_candidates(base_tag, unlisted, {}) | listed).items():
            own = {form[0]: uses[form[0], base_tag]}  # WordNet counts "arms" as a lemma, even as a plural
            ranks = [
                (is_usual, own.get(lemma, counts[lemma]), lemma not in own, senses.get(lemma, 0), lemma)
                for lemma, is_usual in lemmas.items()
            ]
            dictionary[form] = max(ranks)[-1]
    return dictionary | {(word, verb_tag(word)): lemma for word, lemma in WITHOUT_APOSTROPHE.items()}


def _frequencies(tag: str, uses: Uses) -> Counter[str]:
    """The text counts only a lemma's base form. WordNet's smaller corpus counts all its forms."""
    counts = Counter({word: count for (word, own_tag), count in uses.items() if own_tag == tag})
    for key, _, count in map(str.split, read_lines(WORDNET / "cntlist.rev")):
        lemma, _, sense = key.partition("%")
        if _SENSE_TYPES[sense[0]] == tag:
            counts[lemma] += _TEXT_TO_WORDNET * int(count)
    return counts


def _candidates(
    tag: str, lemmas: Iterable[str], irregular: dict[str, set[Form]]
) -> dict[Form, dict[str, bool]]:
    """Each form's possible lemmas, and whether it is a usual form of each: "singed" is not, of "sing"."""
    found: dict[Form, dict[str, bool]] = defaultdict(dict)
    for lemma in lemmas:
        own = sorted(irregular.get(lemma, ()))
        for word, form_tag in _regular_forms(lemma, tag):
            found[word, form_tag][lemma] = tag == "NN" or all(form_tag != other for _, other in own)
        for form in [(lemma, tag), *own]:
            found[form][lemma] = True
        # Some lemmas only look inflected, and so are often tagged as if they were: "physics", "embed".
        if tag == "NN" and lemma.endswith("s"):
            found[lemma, "NNS"][lemma] = True
        elif tag == "VB" and lemma.endswith(("s", "ing", "d", "t")):  # or may be their own past: "beat"
            for form in _verb_forms(lemma):
                found[form][lemma] = lemma.endswith(("s", "ing", "ed"))
    return found


def _unlisted_lemmas(tag: str, uses: Uses, listed: set[str]) -> Iterator[str]:
    """Nouns, and verbs that may be made of nouns. To rule out slips, the text must inflect them too."""
    for (word, own_tag), count in uses.items():
        is_new = (
            own_tag in (tag, "NN") and count >= _MIN_USES and word not in listed and _WORD.fullmatch(word)
        )
        forms = _regular_forms(word, tag) if is_new and tag in ("NN", "VB") else []
        if any(form in uses and form[0] not in listed and form[1] != "VBZ" for form in forms):
            yield word


def _ir_regular_forms(tag: str) -> dict[str, set[Form]]:
    """By lemma. WordNet does not say which form each is."""
    forms = defaultdict(set)
    names = ("adj", "adv") if tag in ("JJ", "RB") else (_CLASSES[tag],)
    for word, *lemmas in (line.split() for name in names for line in read_lines(WORDNET / f"{name}.exc")):
        for lemma in lemmas if _WORD.fullmatch(word) else ():
            if tag == "VB":
                forms[lemma].update(_verb_forms(word))
            elif word != lemma:
                forms[lemma].add((word, tag + ("S" if tag == "NN" or word.endswith("st") else "R")))
    return forms


def _verb_forms(word: str) -> list[Form]:
    return [(word, tag) for tag in (("VBD", "VBN") if verb_tag(word) == "VBD" else (verb_tag(word),))]


def _regular_forms(lemma: str, tag: str) -> list[Form]:
    if tag == "NN":
        others = [re.sub("man$", "men", lemma), re.sub("(?<=[sx])is$", "es", lemma)]
        return [(word, "NNS") for word in (*_with_s(lemma), *others) if word != lemma]
    if tag == "VB":
        words = (*_with_s(lemma), *_with_ending(lemma, "ed"), *_with_ending(lemma, "ing"))
        return [form for word in words for form in _verb_forms(word)]
    if len(_SYLLABLE.findall(lemma)) > 2 or "-" in lemma or (tag == "RB" and re.search("....ly$", lemma)):
        return []
    return [
        (word, tag + end)
        for end, ending in (("R", "er"), ("S", "est"))
        for word in _with_ending(lemma, ending)
    ]


def _with_s(lemma: str) -> list[str]:
    if re.search("[^aeiou]y$", lemma):
        return [lemma[:-1] + "ies"]
    if re.search("([^aeiou]o|ch)$", lemma):
        return [lemma + "s", lemma + "es"]
    return [lemma + ("es" if lemma.endswith(("s", "x", "z", "sh")) else "s")]


def _with_ending(lemma: str, ending: str) -> list[str]:
    """Spelling does not show the stress, so a longer word may or may not double its last letter."""
    if ending == "ing" and lemma.endswith(("ie", "ee", "oe", "ye")):
        return [re.sub("ie$", "y", lemma) + ending]
    if lemma.endswith("e"):
        return [lemma[:-1] + ending]
    if ending != "ing" and re.search("[^aeiou]y$", lemma):
        return [lemma[:-1] + "i" + ending]
    doubled = lemma + lemma[-1].replace("c", "k") + ending
    if _SHORT_ENDING.search(lemma) and _ONE_SYLLABLE.fullmatch(lemma):
        return [doubled]
    may_double = _SHORT_ENDING.search(lemma) and lemma[-1] in "bcglmpt" and ending in ("ed", "ing")
    return [lemma + ending, *([doubled] if may_double else [])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    data = parser.parse_args().data
    uses = Uses()
    for path in sorted((data / "labelled").glob("*.tsv.xz")):
        for tree in read_annotations(path):
            uses.update(zip(map(str.lower, tree.words), tree.pos, strict=True))
    treebanks = [data / "ud" / f"{name}.conllu.xz" for name in ("ewt-train", "gum")]
    build_lemma_rules(treebanks, SHIPPED_FOLDER, dictionary_of(uses))


if __name__ == "__main__":
    main()
