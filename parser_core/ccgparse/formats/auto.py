"""CCGbank's AUTO derivations, as lambeq and depccg read them."""

from collections.abc import Iterator

from ccgparse.derivations.results import NONE
from ccgparse.formats.parts.columns import Columns, by_columns, spelled
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.model.scores import POS
from ccgparse.treebank.brackets import escape_brackets

_OPENINGS = ("{}", "(<T {} 0 1> ", "(<T {} 0 2> ", "(<T {} 1 2> ")


def _records(columns: Columns) -> Iterator[str]:
    """As `format_auto` writes a tree, but from the arrays, in which children come before their parent."""
    parses = columns.parses
    words = escape_brackets(" ".join(columns.unspaced)).split(" ")
    names, pos = columns.legend.category_names, columns.pos
    # A leaf is 0, and a node of one child 1. One of two is 2 or 3, by its head.
    kinds = (parses.node_left != NONE) + (parses.node_right != NONE) * (2 - parses.node_head_is_left)
    openings = spelled(
        lambda category, kind: _OPENINGS[kind].format(_respelled(names[category])),
        parses.node_category,
        kinds,
    )
    all_kinds = kinds.tolist()
    for status, own_words, own_nodes in columns.sentences(parses.node_bounds):
        if status != "parsed":
            yield f"ID={NUMBER} STATUS={status}\n\n"
            continue
        trees, word = [], own_words.start
        for opening, kind in zip(openings[own_nodes], all_kinds[own_nodes], strict=True):
            if kind == 0:
                trees.append(f"(<L {opening} {pos[word]} {pos[word]} {words[word]} {opening}>)")
                word += 1
            elif kind == 1:
                trees[-1] = f"{opening}{trees[-1]} )"
            else:
                second = trees.pop()
                trees[-1] = f"{opening}{trees[-1]} {second} )"
        yield f"ID={NUMBER}\n{trees[0]}\n"


def _respelled(category: str) -> str:
    # lambeq rejects the categories of quotes; brackets combine in the same way.
    return category.replace("LQU", "LRB").replace("RQU", "RRB")


FORMAT = Format(PLAIN_TEXT, by_columns(_records), is_numbered=True, is_quick=True, reads=(POS,))
