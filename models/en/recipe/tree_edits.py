"""Edits to a sentence that keep its dependency tree in step."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass

from ccgparse.training.teacher.annotations import Annotation


@dataclass(eq=False)
class Word:
    text: str
    pos: str
    relation: str
    head: Word | None = None
    entity: str | None = None

    def is_under(self, top: Word) -> bool:
        return self is top or (self.head is not None and self.head.is_under(top))

    def capitalise(self) -> None:
        if self.text != "n't":
            self.text = self.text[:1].upper() + self.text[1:]

    def uncapitalise(self) -> None:
        if not self.pos.startswith("NNP") and self.text != "I" and not self.text[1:2].isupper():
            self.text = self.text.lower()


Words = list[Word]


def words_of(tree: Annotation) -> Words:
    entities = tree.entities or [None] * len(tree.words)
    rows = zip(tree.words, tree.pos, tree.relations, entities, strict=True)
    words = [Word(text, pos, relation, None, entity) for text, pos, relation, entity in rows]
    for word, head in zip(words, tree.heads, strict=True):
        word.head = None if words[head] is word else words[head]
    return words


def annotation_of(words: Sequence[Word]) -> Annotation:
    """A word whose head was left out hangs on the nearest ancestor that is here, or else is the root."""
    places = {word: place for place, word in enumerate(words)}
    heads = []
    for word in words:
        head = word.head
        while head and head not in places:
            head = head.head
        heads.append(places[head or word])
    entities, previous = [], "O"
    for word in words:
        tag = word.entity or "O"
        previous = f"B{tag[1:]}" if tag[0] == "I" and tag[1:] != previous[1:] else tag
        entities.append(previous)
    return Annotation(
        tuple(word.text for word in words),
        tuple(word.pos for word in words),
        tuple(heads),
        tuple("ROOT" if heads[place] == place else word.relation for word, place in places.items()),
        tuple(entities) if any(word.entity for word in words) else None,
    )


def phrase_of(top: Word, words: Sequence[Word]) -> Words:
    """The words under `top`, less the commas and stops at their edges."""
    phrase = [word for word in words if word.is_under(top)]
    spoken = [place for place, word in enumerate(phrase) if word is top or word.pos not in (",", ".", ":")]
    return phrase[spoken[0] : spoken[-1] + 1]


def dependents(head: Word, words: Sequence[Word], *relations: str) -> Words:
    return [word for word in words if word.head is head and word.relation in relations]


def mark(text: str, pos: str, head: Word) -> Word:
    return Word(text, pos, "punct", head)


def sentence_of(words: Words, stop: str) -> Words:
    words[0].capitalise()
    return [*words, mark(stop, ".", next(word for word in words if word.head is None))]


def copied(words: Sequence[Word]) -> Words:
    copies = {word: copy(word) for word in words}
    for word in copies.values():
        word.head = copies.get(word.head) if word.head else None
    return list(copies.values())


def hung(words: Words, head: Word | None, relation: str) -> Words:
    """The phrase, with its top word hung on `head`."""
    top = next(word for word in words if word.head not in words)
    top.head, top.relation = head, relation
    return words
