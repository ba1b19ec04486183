"""Coordinated argument clusters, as in "gave [Al tea] and [Jo milk]"."""

from dataclasses import dataclass

from ccgparse.grammar.category import Category, functor
from ccgparse.grammar.derivation import Derivation
from ccgparse.grammar.rules import unary_results
from ccgparse.grammar.unification import without_features
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS, coordinate
from ccgparse.treebank.conversion.planning import adjunct, complement, is_punctuation
from ccgparse.treebank.conversion.plans import LEFT, RIGHT, Built, ConversionError, Plan, join, modifier_of
from ccgparse.treebank.conversion.verb_forms import verb_of
from ccgparse.treebank.penn import PennTree, phrase

_NO_CLUSTER = "no rule joins a cluster of arguments"


def group_clusters(tree: PennTree) -> None:
    """Where later conjuncts lack their verb, coordinate them with the phrases that end the first."""
    first, *rest = tree.children
    later = [child for child in rest if child.label == "VP"]
    if first.label != "VP" or not later or rest[-1] is not later[-1] or any(map(verb_of, later)):
        return
    host = first
    while host.children[-1].label == "VP":
        host = host.children[-1]
    cluster = host.children[-2:]
    shapes = {tuple(part.label for part in parts) for parts in (cluster, *(vp.children for vp in later))}
    if len(shapes) > 1 or verb_of(host) not in host.children[:-2] or any(part.is_empty for part in cluster):
        return
    parts, marks = [phrase("CLUSTER", cluster)], list[PennTree]()
    for child in rest:
        if child.label == "VP" and marks:
            parts += [phrase("MARKS", marks), phrase("CLUSTER", child.children)]
            marks = []
        elif is_punctuation(child) or child.label in CONJUNCTIONS:
            marks.append(child)
        else:
            return
    host.children[-2:] = [phrase("CLUSTERS", parts, "COORDINATED")]
    tree.children = first.children


def plan_clusters(verb: Plan, clusters: PennTree, taken: list[PennTree]) -> Plan:
    """`taken` holds those phrases of the first cluster that are complements."""
    are_taken = [part in taken for part in clusters.children[0].children]
    if not are_taken[0]:
        raise ConversionError(_NO_CLUSTER)
    conjuncts = []
    for cluster in clusters.children[::2]:
        first, second = cluster.children
        conjuncts.append(_Cluster(complement(first), (complement if are_taken[1] else adjunct)(second)))
    arguments = [part.natural for part in (conjuncts[0].first, conjuncts[0].second)[: sum(are_taken)]]
    for conjunct in conjuncts:
        conjunct.natural = conjuncts[0].natural
    return _TakeClusters(verb, coordinate(clusters, [*conjuncts]), arguments)


@dataclass
class _TakeClusters(Plan):
    verb: Plan
    clusters: Plan
    arguments: list[Category]

    def __post_init__(self) -> None:
        self.natural = self.verb.natural

    def derive(self, category: Category) -> Built:
        if category.target.atom != "S" or category.arity != 1:
            raise ConversionError(_NO_CLUSTER)
        seeking = category
        for argument in reversed(self.arguments):
            seeking = functor(seeking, RIGHT, argument)
        verb = self.verb.derive(seeking)
        clusters = self.clusters.derive(without_features(functor(category, LEFT, seeking)))
        return join(verb.derivation, clusters.derivation, category, None)


@dataclass
class _Cluster(Plan):
    """A raised complement, composed with another or with an adjunct."""

    first: Plan
    second: Plan

    def __post_init__(self) -> None:
        self.natural = self.first.natural

    def derive(self, category: Category) -> Built:
        result, verb = category.parts
        first = _raised(self.first, verb)
        if verb.result is result:
            second = self.second.derive(modifier_of(result, RIGHT)).derivation
        else:
            second = _raised(self.second, verb.result)
        return join(first, second, category, None)


def _raised(argument: Plan, verb: Category) -> Derivation:
    inner, category = argument.derive(verb.argument).derivation, functor(verb.result, LEFT, verb)
    if not any(option.category is category for option in unary_results(inner.category)):
        raise ConversionError(_NO_CLUSTER)
    return Derivation.node(category, (inner,), True)
