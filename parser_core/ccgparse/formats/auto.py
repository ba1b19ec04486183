"""CCGbank's AUTO derivations, as lambeq and depccg read them."""

from collections.abc import Iterator
from functools import cache

from ccgparse.derivations.results import NONE
from ccgparse.formats.parts.columns import Columns, by_columns, named
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.treebank.brackets import escape_brackets


def _records(columns: Columns) -> Iterator[str]:
    """As `format_auto` writes a tree, but from the arrays, in which children come before their parent."""
    parses = columns.parses
    words = escape_brackets(" ".join(columns.unspaced)).split(" ")
    categories = [*map(_respelled, named(columns.legend.category_names, parses.node_category))]
    nodes = (parses.node_left, parses.node_right, parses.node_head_is_left)
    rows, pos = [*zip(categories, *(column.tolist() for column in nodes), strict=True)], columns.pos
    for status, own_words, own_nodes in columns.sentences(parses.node_bounds):
        if status != "parsed":
            yield f"ID={NUMBER} STATUS={status}\n\n"
            continue
        trees, word = [], own_words.start
        for category, left, right, head_is_left in rows[own_nodes]:
            if left == NONE:
                trees.append(f"(<L {category} {pos[word]} {pos[word]} {words[word]} {category}>)")
                word += 1
            elif right == NONE:
                trees[-1] = f"(<T {category} 0 1> {trees[-1]} )"
            else:
                second = trees.pop()
                trees[-1] = f"(<T {category} {'0' if head_is_left else '1'} 2> {trees[-1]} {second} )"
        yield f"ID={NUMBER}\n{trees[0]}\n"


@cache
def _respelled(category: str) -> str:
    # lambeq rejects the categories of quotes; brackets combine in the same way.
    return category.replace("LQU", "LRB").replace("RQU", "RRB")


FORMAT = Format(PLAIN_TEXT, by_columns(_records), is_numbered=True)
