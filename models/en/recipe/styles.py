"""Real sentences in the forms that edited prose lacks: typed otherwise, or cut short.

No style adds a word, so all the vocabulary is the corpus's own.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation
from ccgparse.text.lemmas import verb_lemma
from ccgparse.training.teacher.annotations import Annotation
from ccgparse.treebank.conversion.plans import LEFT, modifier_of
from models.en.recipe.tree_edits import (
    Word,
    annotation_of,
    dependents,
    mark,
    phrase_of,
    words_of,
)

_ARTICLES = ("the", "a", "an")
_QUOTES = ("``", "''")
_BULLETS = "**+-•"
_CURRENCIES = "$$££€¥"
_SCALES = {"million": "m", "billion": "bn", "trillion": "tn"}
_SHORT = 16
_HYPHEN = Derivation.leaf(parse_category(":"), "-", "HYPH")


def retyped(tree: Annotation, chance: Random) -> Annotation:
    """Now and then in lower case, after a bullet, with no final stop, or with no comma after its opening."""
    if chance.random() < 0.015:
        tree = tree._replace(words=tuple(word.lower() for word in tree.words))
    if chance.random() < 0.005:
        words = words_of(tree)
        root = next(word for word in words if word.head is None)
        return annotation_of([mark(chance.choice(_BULLETS), ":", root), *words])
    dropped = set()
    if tree.pos[-1] == "." and len(tree.words) > 2 and chance.random() < 0.02:
        dropped.add(len(tree.words) - 1)
    if tree.relations[0] == "prep" and "," in tree.words[:8] and chance.random() < 0.25:
        comma = tree.words.index(",")
        if tree.relations[tree.heads[comma]] == "ROOT" and tree.heads[comma] > comma:
            dropped.add(comma)
    if not dropped:
        return tree
    return annotation_of([word for place, word in enumerate(words_of(tree)) if place not in dropped])


def split_hyphens(derivation: Derivation) -> Derivation:
    """As other tokenisers do. A word's last part keeps its category, and the others modify it."""
    if derivation.children:
        return derivation._replace(children=tuple(map(split_hyphens, derivation.children)))
    first, _, rest = derivation.word.partition("-")
    if not first or not all(rest.split("-")):
        return derivation
    modifier = modifier_of(derivation.category, LEFT)
    before = Derivation.node(modifier, (Derivation.leaf(modifier, first, derivation.pos), _HYPHEN), True)
    return Derivation.node(
        derivation.category, (before, split_hyphens(derivation._replace(word=rest))), False
    )


class Styles:
    """Makes new sentences of a corpus's. Each verb gets a few turns, so that rare ones count too."""

    def __init__(self, corpus: Sequence[Annotation]) -> None:
        self._corpus = corpus
        self._chance = Random(0)
        self._turns = Counter[tuple[str, str]]()
        self._uses = Counter(
            pair
            for tree in corpus
            for pair in zip(tree.words, tree.pos, strict=True)
            if pair[1] in ("NN", "VB")
        )

    def sentences(self) -> Iterator[tuple[str, Annotation]]:
        styles: dict[str, tuple[Callable[[list[Word]], list[Word]], Callable[[Annotation], bool], float]] = {
            "headline": (self._headline, lambda tree: len(tree.words) <= _SHORT, 0.08),
            "command": (self._command, lambda tree: "dobj" in tree.relations, 0.6),
            "noun phrase": (self._noun_phrase, lambda tree: "relcl" in tree.relations, 0.25),
            "list item": (self._list_item, lambda tree: len(tree.words) <= _SHORT, 0.06),
            "amount": (self._short_amount, lambda tree: "$" in tree.words, 0.6),
        }
        for name, (rewrite, fits, share) in styles.items():
            for tree in filter(fits, self._corpus):
                if self._chance.random() < share and (words := rewrite(words_of(tree))):
                    yield name, annotation_of(words)

    def _has_turn(self, style: str, verb: str, turns: int) -> bool:
        self._turns[style, verb] += 1
        return self._turns[style, verb] <= turns

    def _headline(self, words: list[Word]) -> list[Word]:
        """The present tense, no articles and no stop; mostly in title case."""
        root = next(word for word in words if word.head is None)
        if words[-1].text != "." or any(word.pos in ("PRP", *_QUOTES) for word in words):
            return []
        if (
            root.pos == "VBD"
            and (base := self._base(root))
            and (subjects := dependents(root, words, "nsubj"))
        ):
            if subjects[0].pos.endswith("S"):
                root.text, root.pos = base, "VBP"
            elif base[-1] not in "sxzhoy":
                root.text, root.pos = base + "s", "VBZ"
        kept = [word for word in words[:-1] if word.relation != "det" or word.text.lower() not in _ARTICLES]
        for word in kept if self._chance.random() < 0.6 else kept[:1]:
            word.capitalise()
        return kept

    def _command(self, words: list[Word]) -> list[Word]:
        """A verb and what follows it, at times with no articles. A verb that is a noun too has more turns."""
        verb = self._chance.choice([word.head for word in words if word.relation == "dobj"])
        if not verb or not verb.pos.startswith("VB") or not (base := self._base(verb)):
            return []
        phrase = phrase_of(verb, words)
        phrase = phrase[phrase.index(verb) :]
        if (
            len(phrase) > _SHORT - 4
            or not dependents(verb, phrase, "dobj")
            or dependents(verb, phrase, "conj", "cc", "ccomp")
            or any(word.pos in _QUOTES for word in phrase)
            or not self._has_turn("command", base, 12 if self._uses[base, "NN"] > 2 else 2)
        ):
            return []
        if self._chance.random() < 0.4:
            phrase = [word for word in phrase if word.relation != "det" or word.text not in _ARTICLES]
        verb.text, verb.pos, verb.head = base.capitalize(), "VB", None
        return [*phrase, mark(".", ".", verb)]

    def _noun_phrase(self, words: list[Word]) -> list[Word]:
        """A noun with its relative clause. Those whose gap is not the subject are rarer, so all are kept."""
        clause = next(word for word in words if word.relation == "relcl")
        if not clause.head or not clause.head.pos.startswith("NN"):
            return []
        subjects = dependents(clause, words, "nsubj", "nsubjpass")
        if all(word.pos.startswith("W") for word in subjects) and self._chance.random() < 0.8:
            return []
        phrase = phrase_of(clause.head, words)
        return phrase if len(phrase) <= _SHORT - 4 else []

    def _list_item(self, words: list[Word]) -> list[Word]:
        """A bullet in the place of the subject, as in a list of features or of changes."""
        root = next(word for word in words if word.head is None)
        if root.pos not in ("VBZ", "VBD") or not self._base(root) or not dependents(root, words, "dobj"):
            return []
        item = words[words.index(root) : len(words) - (self._chance.random() < 0.7)]
        if words[-1].text != "." or any(w.pos in _QUOTES or w.relation.startswith("nsubj") for w in item):
            return []
        root.capitalise()
        return [mark(self._chance.choice(_BULLETS), ":", root), *item]

    def _short_amount(self, words: list[Word]) -> list[Word]:
        """From "$5 billion" to "£5bn"."""
        for sign, number, scale in zip(words, words[1:], words[2:], strict=False):
            if sign.text == "$" and number.text[0].isdigit() and scale.text in _SCALES:
                sign.text, scale.text = self._chance.choice(_CURRENCIES), number.text + _SCALES[scale.text]
                return [word for word in words if word is not number]
        return []

    def _base(self, verb: Word) -> str | None:
        """The form that the corpus uses as an infinitive; none for what may be an auxiliary."""
        if (base := verb_lemma(verb.text, verb.pos)) in ("be", "have", "do"):
            return None
        if verb.pos in ("VB", "VBP"):
            return verb.text.lower() if verb.text.isalpha() else None
        return base if self._uses[base, "VB"] and base != verb.text.lower() else None
