"""Appositives inside a coordination: the corpus's own, each joined to a phrase of another sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from ccgparse.training.teacher.annotations import Annotation
from models.en.recipe.tree_edits import Word, Words, annotation_of, copied, hung, mark, phrase_of, words_of

_LONGEST_PHRASE, _LONGEST_HOST = 10, 12
_FITS_A_PLURAL = ("VBD", "VBP", "MD")


def appositives_in_lists(corpus: Sequence[Annotation], count: int) -> Iterator[Annotation]:
    """From "The owners left." to "Ada, the cook, and the owners left.".

    Some have two appositives. Others are the look-alike, a list of three nouns or three names.
    """
    chance = Random(0)
    described = [
        found for tree in corpus if "appos" in tree.relations for found in _described(words_of(tree))
    ]
    hosts = [tree for tree in corpus if len(tree.words) <= _LONGEST_HOST and not {",", "CC"} & set(tree.pos)]
    chance.shuffle(hosts)
    places = ((words, top) for words in map(words_of, hosts) for top in _joinable(words))
    earlier: dict[str, list[Words]] = defaultdict(list)
    for (words, top), _ in zip(places, range(count if described else 0), strict=False):
        old = phrase_of(top, words)
        before, after = words[: words.index(old[0])], words[words.index(old[-1]) + 1 :]
        old[0].uncapitalise()
        alike = earlier[top.pos]
        is_list = len(alike) > 1 and chance.random() < 0.4
        first = _listed(*chance.sample(alike, 2)) if is_list else copied(chance.choice(described))
        head = next(word for word in hung(first, top.head, top.relation) if word.head is top.head)
        alike.append(copied(old))
        second = hung(
            copied(chance.choice(described) if not is_list and chance.random() < 0.25 else old), head, "conj"
        )
        if any(word.pos == "," for word in second) and after[0].pos != ".":
            second.append(mark(",", ",", head))
        made = [*before, *first, mark(",", ",", head), Word("and", "CC", "cc", head), *second, *after]
        made[0].capitalise()
        yield annotation_of(made)


def _listed(one: Words, other: Words) -> Words:
    one = copied(one)
    head = next(word for word in one if word.head is None)
    return [*one, mark(",", ",", head), *hung(copied(other), head, "conj")]


def _described(words: Words) -> Iterator[Words]:
    """A name and a singular description of it, in either order, with a comma between them."""
    for word in words:
        if word.relation == "appos" and word.head and {word.pos, word.head.pos} == {"NN", "NNP"}:
            phrase, appositive = phrase_of(word.head, words), phrase_of(word, words)
            marks = [one for one in phrase if one.pos in ("CC", ":") or not one.pos.strip("$").isalpha()]
            comma = [one for one in phrase[-len(appositive) - 1 : -len(appositive)] if one.text == ","]
            if comma and marks == comma and len(phrase) <= _LONGEST_PHRASE:
                phrase = copied(phrase)
                phrase[0].uncapitalise()
                yield phrase


def _joinable(words: Words) -> Iterator[Word]:
    """At most one noun: a subject whose verb fits a plural, or a name that is the sentence's last object."""
    for word, following in pairwise(words):
        is_subject = word.relation == "nsubj" and following.pos in _FITS_A_PLURAL and following.text != "was"
        is_object = word.relation in ("dobj", "pobj") and word.pos == "NNP" and following.pos == "."
        if word.pos.startswith("NN") and (is_subject or is_object):
            yield word
            return
