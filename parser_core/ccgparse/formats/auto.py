"""CCGbank's AUTO derivations, as lambeq and depccg read them."""

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.auto import format_auto


def _record(parse: Parse) -> str:
    if not parse.is_full:
        return f"ID={NUMBER} STATUS={parse.status}\n\n"
    return f"ID={NUMBER}\n{format_auto(parse.trees[0], _respelled)}\n"


def _respelled(tree: Derivation) -> tuple[str, str]:
    # lambeq rejects the categories of quotes; brackets combine in the same way.
    category = tree.category.text.replace("LQU", "LRB").replace("RQU", "RRB")
    return category, "" if tree.children else unspaced(tree.word)


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), is_numbered=True)
