"""A fast CCG parser for English: `ccgparse.Parser.load().parse(text)`."""

from importlib import import_module
from typing import TYPE_CHECKING

from ccgparse.base.errors import CcgError, InputError, ModelError

if TYPE_CHECKING:
    from ccgparse.api.parser import Parser
    from ccgparse.decoders.options import Constraints
    from ccgparse.results.arrow import arrow_schema
    from ccgparse.results.meaning import Argument, Drs, Modifier, Predicate, Relation
    from ccgparse.results.sentence import Dependency, Entity, Sentence, Tag
    from ccgparse.results.tree import Tree
    from ccgparse.results.ud import UdArc, UdWord

__all__ = [
    "Argument",
    "CcgError",
    "Constraints",
    "Dependency",
    "Drs",
    "Entity",
    "InputError",
    "ModelError",
    "Modifier",
    "Parser",
    "Predicate",
    "Relation",
    "Sentence",
    "Tag",
    "Tree",
    "UdArc",
    "UdWord",
    "arrow_schema",
]

# Loaded on first use, so that `ccgparse --help` and the corpus tools do not wait for Numba.
_LAZY = {
    "Parser": "api.parser",
    **dict.fromkeys(["Dependency", "Entity", "Sentence", "Tag"], "results.sentence"),
    **dict.fromkeys(["Argument", "Drs", "Modifier", "Predicate", "Relation"], "results.meaning"),
    "Tree": "results.tree",
    **dict.fromkeys(["UdArc", "UdWord"], "results.ud"),
    "arrow_schema": "results.arrow",
    "Constraints": "decoders.options",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
