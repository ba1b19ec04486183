"""CCGbank's AUTO derivations, as lambeq and depccg read them."""

from ccgparse.formats.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.trees import Tree, spell
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.treebank.brackets import escape_brackets


def _record(parse: Parse) -> str:
    if not parse.is_full:
        return f"ID={NUMBER} STATUS={parse.status}\n\n"

    def brackets_of(tree: Tree) -> tuple[str, str]:
        # lambeq rejects the categories of quotes; brackets combine in the same way.
        category = tree.category.text.replace("LQU", "LRB").replace("RQU", "RRB")
        if tree.children:
            head = 0 if tree.head_is_left else len(tree.children) - 1
            return f"(<T {category} {head} {len(tree.children)}> ", " )"
        pos, word = parse.pos[tree.start], escape_brackets(unspaced(parse.words[tree.start]))
        return f"(<L {category} {pos} {pos} {word} {category}>", ")"

    return f"ID={NUMBER}\n{spell(parse.trees[0], brackets_of, ' ')}\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), is_numbered=True)
