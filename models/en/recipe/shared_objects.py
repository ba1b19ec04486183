"""Right node raising: two of the corpus's clauses with one object.

The treebanks have hardly any, and a dependency tree cannot show the sharing, so these are phrase trees.
"""

from collections.abc import Iterator
from random import Random

from ccgparse.treebank.dependencies.phrases import tree_from_dependencies
from ccgparse.treebank.penn import PennTree, phrase, trace
from models.en.recipe.constructions import Clause, Constructions
from models.en.recipe.tree_edits import annotation_of


def shared_objects(corpus: Constructions, count: int) -> Iterator[PennTree]:
    chance = Random(0)
    for _ in range(count):
        first, second = corpus.clause(), corpus.clause()
        first.subject[0].capitalise()
        (left, _), (right, shared) = _without_object(first), _without_object(second)
        commas = [[PennTree(",", word=",")] for _ in range(2)] if chance.random() < 0.25 else [[], []]
        conjunction = PennTree("CC", word=chance.choice(["and", "and", "but"]))
        stop = PennTree(".", word=".")
        yield phrase("S", [left, *commas[0], conjunction, right, *commas[1], shared, stop])


def _without_object(clause: Clause) -> tuple[PennTree, PennTree]:
    """The clause with a trace for its object, and the object."""
    words = [*clause.subject, *clause.verbs, *clause.article, *clause.noun]
    tree = verb_phrase = tree_from_dependencies(*annotation_of(words)[:4])
    while verb_phrase.children[-1].label == "VP":
        verb_phrase = verb_phrase.children[-1]
    taken, verb_phrase.children[-1] = verb_phrase.children[-1], trace("NP", "*RNR*")
    return tree, taken
