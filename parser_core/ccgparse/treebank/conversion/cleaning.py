"""Bringing the treebanks' differing habits to one form, with CCGbank's tokens."""

from ccgparse.treebank.penn import PennTree

QUOTES = ("``", "''")
PUNCTUATION = frozenset({",", ".", ":", "-LRB-", "-RRB-", *QUOTES})

_UNSPOKEN = frozenset({"CODE", "EDITED", "SU"})
_WRAPPERS = frozenset({"", "ROOT", "TOP", "CAPTION", "HEADING", "TITLE"})
_LABELS = {
    "-LSB-": "-LRB-",
    "-RSB-": "-RRB-",
    "NFP": ":",
    "XX": "FW",
    "AFX": "JJ",
    "NX": "NML",
    "CIT": "PRN",
    "WHADJP": "WHADVP",
}
_JOINERS = frozenset("-–‐/")


def clean(tree: PennTree) -> PennTree:
    """Drop markup and disfluencies, join hyphenated words and unwrap the root. Changes the tree."""
    for subtree in tree.subtrees():
        subtree.children = [child for child in subtree.children if child.label not in _UNSPOKEN]
        subtree.label = _LABELS.get(subtree.label, subtree.label)
        subtree.word = subtree.word.replace(" ", "_")
    _join_hyphenated(tree.words())
    prune(tree)
    while tree.label in _WRAPPERS and len(tree.children) == 1:
        tree = tree.children[0]
    if tree.label in _WRAPPERS:
        tree.label = "FRAG"
    return tree


def prune(tree: PennTree) -> None:
    """Remove phrases that have lost all their words and traces."""
    for child in tree.children:
        if not child.word:
            prune(child)
    tree.children = [child for child in tree.children if child.word or child.children]


def _join_hyphenated(words: list[PennTree]) -> None:
    """Move the text of each hyphenated word into its last leaf, and blank the others."""
    for before, hyphen, after in zip(words, words[1:], words[2:], strict=False):
        is_range = hyphen.label == "SYM" and hyphen.word in _JOINERS and before.label == after.label == "CD"
        if not (hyphen.label == "HYPH" or is_range) or not before.word or before.label in PUNCTUATION:
            continue
        if after.label in PUNCTUATION or (after.label == "CC" and before.label != "CC"):
            before.word += hyphen.word  # a suspended hyphen, as in "pre- and postwar"
        else:
            after.word = before.word + hyphen.word + after.word
            after.label = _joined_tag(before.label, after.label)
            before.word = ""
        hyphen.word = ""
    for word in words:
        if word.label == "HYPH":
            word.label = ":"


def _joined_tag(first: str, last: str) -> str:
    if last in ("CD", "SYM", "RP", "IN", "TO", "DT", "LS", "HYPH"):
        return "NN" if first.startswith("V") and last == "CD" else first
    if first == "CD" and last == "NN":
        return "JJ"
    return last
