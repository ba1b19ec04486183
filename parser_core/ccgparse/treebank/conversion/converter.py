"""Penn-style trees to CCG derivations, after Hockenmaier and Steedman (2007)."""

from ccgparse.grammar.category import Category
from ccgparse.grammar.derivation import Derivation, is_valid, leaves
from ccgparse.treebank.conversion import nominals, subordination, verb_phrases  # noqa: F401  (they register planners)
from ccgparse.treebank.conversion.cleaning import clean
from ccgparse.treebank.conversion.coordination import group_conjuncts
from ccgparse.treebank.conversion.gaps import resolve_traces
from ccgparse.treebank.conversion.marks import place_marks
from ccgparse.treebank.conversion.planning import content, plan
from ccgparse.treebank.conversion.plans import FRAGMENT, PP, ConversionError
from ccgparse.treebank.conversion.quotes import remove_quotes
from ccgparse.treebank.conversion.repair import repair
from ccgparse.treebank.conversion.shaping import mark_finiteness, mark_quotes, reshape
from ccgparse.treebank.conversion.verb_forms import mark_forms
from ccgparse.treebank.penn import PennTree

MAX_WORDS = 250


def convert(tree: PennTree) -> Derivation:
    """The tree's derivation, or a ConversionError that says why it has none. Changes the tree."""
    tree = clean(tree)
    words = [leaf.word for leaf in tree.words()]
    if not content(tree.words()):
        raise ConversionError("no words")
    if len(words) > MAX_WORDS:
        raise ConversionError(f"more than {MAX_WORDS} words")
    quotes = remove_quotes(tree)
    _prepare(tree)
    planned = plan(tree)
    derivation, gap = planned.derive(_root_category(planned.natural))
    if gap:
        raise ConversionError("a gap has no filler")
    derivation = place_marks(derivation, quotes)
    if [leaf.word for leaf in leaves(derivation)] != words:
        raise ConversionError("a word has no place in the derivation")
    if not is_valid(derivation):
        raise ConversionError("no rule joins two phrases")
    return derivation


def _prepare(tree: PennTree) -> None:
    tree.mark("ROOT")
    repair(tree)
    for part in tree.phrases():
        mark_quotes(part)
    resolve_traces(tree)
    mark_forms(tree)
    for part in list(tree.phrases())[::-1]:
        mark_finiteness(part)
    for part in tree.phrases():
        if not part.is_empty:
            reshape(part)
    for part in tree.phrases():
        group_conjuncts(part)
    mark_forms(tree)  # for the phrases that grouping made


def _root_category(natural: Category) -> Category:
    is_fragment = natural is PP or natural.target.feature in ("adj", "em", "for") or natural.is_punctuation
    return FRAGMENT if is_fragment else natural
