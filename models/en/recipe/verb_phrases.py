"""Verb phrases where they look like something else: joined, or as a subject. All are the corpus's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from ccgparse.english.verbs import intransitives
from ccgparse.text.lemmas import verb_lemma
from ccgparse.training.teacher.annotations import Annotation
from models.en.recipe.constructions import Constructions
from models.en.recipe.tree_edits import (
    Word,
    Words,
    annotation_of,
    dependents,
    hung,
    phrase_of,
    sentence_of,
    words_of,
)

_SHORT = 14
_USES_OF_A_VERB = 8
_COMPLEMENTS = ("dobj", "ccomp", "xcomp", "attr", "acomp", "prt", "prep")
_PAIRED_CONJUNCTIONS = (("neither", "nor"), ("neither", "nor"), ("either", "or"), ("both", "and"))


class VerbPhrases:
    def __init__(self, corpus: Sequence[Annotation]) -> None:
        self._chance, self._constructions = Random(0), Constructions(corpus)
        self._corpus = [tree for tree in corpus if "nsubj" in tree.relations]
        self._chance.shuffle(self._corpus)

    def sentences(self, count: int) -> Iterator[Annotation]:
        for made in self._joined_intransitives(), self._paired_transitives(), self._free_relatives():
            yield from (annotation_of(words) for words, _ in zip(made, range(count), strict=False))

    def _joined_intransitives(self) -> Iterator[Words]:
        """A clause that ends at its verb, joined to another's verb. In -s, both look like plural nouns."""
        clauses: dict[str, list[Words]] = defaultdict(list)
        for tree in self._corpus:
            for verb in (words := words_of(tree)) if "VBZ" in tree.pos else ():
                subjects = dependents(verb, words, "nsubj") if verb.pos == "VBZ" else []
                if not subjects or subjects[0].pos != "NN" or verb.relation in ("relcl", "parataxis"):
                    continue
                subject = phrase_of(subjects[0], words)
                is_bare = verb.text.isalpha() and not dependents(verb, words, *_COMPLEMENTS)
                if is_bare and len(subject) <= 3 and verb_lemma(verb.text, "VBZ") in intransitives():
                    clauses[verb.text.lower()].append([*subject, verb])
        chosen = [clause for own in clauses.values() for clause in own[:_USES_OF_A_VERB]]
        self._chance.shuffle(chosen)
        for clause in chosen:
            verb, other = clause[-1], self._chance.choice(chosen)[-1].text.lower()
            verb.head = None
            joined = [Word("and", "CC", "cc", verb), Word(other, "VBZ", "conj", verb)]
            yield sentence_of([*clause, *joined], ".")

    def _paired_transitives(self) -> Iterator[Words]:
        """Two verbs with one object, as in "Owls neither catch nor eat mice"."""
        while True:
            one, other = self._constructions.clause(), self._constructions.clause()
            first, second = one.verbs[-1], other.verbs[-1]
            if first.pos == second.pos and one.base != other.base:
                opener, conjunction = self._chance.choice(_PAIRED_CONJUNCTIONS)
                first.head, second.head, second.relation = None, first, "conj"
                pair = [Word(opener, "CC", "preconj", first), first, Word(conjunction, "CC", "cc", first)]
                yield sentence_of(
                    [*one.subject, *one.verbs[:-1], *pair, second, *other.article, *other.noun], "."
                )

    def _free_relatives(self) -> Iterator[Words]:
        """From "She keeps it" to "Whoever wins a prize keeps it"."""
        for tree in self._corpus:
            if len(tree.words) > _SHORT or tree.words[0] not in ("He", "She", "It"):
                continue
            pronoun, *rest = words_of(tree)
            if pronoun.relation != "nsubj" or not pronoun.head or pronoun.head.head:
                continue
            _, verbs, _, article, noun = self._constructions.clause()
            if verbs[0].pos != "VBP":
                verbs[-1].head = None
                opener = Word("Whatever" if pronoun.text == "It" else "Whoever", "WP", "nsubj", verbs[-1])
                yield [*hung([opener, *verbs, *article, *noun], pronoun.head, "csubj"), *rest]
