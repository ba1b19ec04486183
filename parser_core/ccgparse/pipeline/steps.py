"""The steps between the search and the writer. Each works on a whole batch's arrays, and only on demand."""

from collections.abc import Callable, Collection
from functools import cache
from pkgutil import resolve_name
from typing import Any, NamedTuple

from ccgparse.base.compiling import compiling
from ccgparse.derivations.analysis import GRAPH, HEADS, PREDICATES, RELATIONS, UD, UD_TREE, Analysis
from ccgparse.derivations.results import RankedParses
from ccgparse.formats import reads_of
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import ENTITIES, POS, VECTORS
from ccgparse.pipeline.options import Output


class Step(NamedTuple):
    loader: str  # "module:function", which makes a function of an `Analysis` from a model folder and tables
    reads: tuple[str, ...] = ()  # the tagger's labels, and earlier steps
    has_kernels: bool = True


STEPS = {
    HEADS: Step("ccgparse.derivations.heads:load", has_kernels=False),
    GRAPH: Step("ccgparse.semantics.graph.building:load", (POS,)),
    RELATIONS: Step("ccgparse.semantics.relations.step:load", (GRAPH,)),
    PREDICATES: Step("ccgparse.semantics.predicates.step:load", (GRAPH, ENTITIES)),
    UD_TREE: Step("ccgparse.ud.tree_step:load", (HEADS, POS, VECTORS)),
    UD: Step("ccgparse.ud.graph:load", (UD_TREE,)),
}


class Steps:
    """A step is loaded when it is first needed. `reads` are the names that an output asks for."""

    def __init__(self, folder: ModelFolder, tables: Tables) -> None:
        self._labels = folder.labels_and_vectors
        self._loaded: Callable[[str], Callable[[Analysis], Any]] = cache(
            lambda name: resolve_name(STEPS[name].loader)(folder, tables)
        )

    def labels(self, reads: Collection[str]) -> frozenset[str]:
        """Those to ask of the tagger, for the output and for its steps."""
        return self._labels & _with_inputs(reads)

    def run(self, ranked: RankedParses, reads: Collection[str]) -> Analysis:
        found: dict[str, Any] = {}
        analysis = Analysis(ranked.batch, ranked.scores, ranked.parses, found)
        for name in filter(_with_inputs(reads).__contains__, STEPS):
            with compiling():
                found[name] = self._loaded(name)(analysis)
        return analysis


def compiled_steps(output: Output) -> tuple[str, ...]:
    """Those that it reads itself, and that take long to compile."""
    reads = reads_of(output.format, output.fields)
    return tuple(name for name, step in STEPS.items() if step.has_kernels and name in reads)


def _with_inputs(reads: Collection[str]) -> set[str]:
    wanted = set(reads)
    for name in reversed(STEPS):
        if name in wanted:
            wanted.update(STEPS[name].reads)
    return wanted
