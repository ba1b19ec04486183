"""Derivations by the C&C parser's conventions, which its XML, Jigg, Boxer and lambeq all follow."""

from ccgparse.formats.trees import Tree, fold, walk
from ccgparse.grammar.category import functor, without_conj
from ccgparse.grammar.rules import Rule

RULE_NAMES = {
    Rule.FORWARD_APPLICATION: "fa",
    Rule.BACKWARD_APPLICATION: "ba",
    Rule.FORWARD_COMPOSITION: "fc",
    Rule.BACKWARD_COMPOSITION: "bc",
    Rule.BACKWARD_CROSSED_COMPOSITION: "bx",
    Rule.GENERALISED_FORWARD_COMPOSITION: "gfc",
    Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION: "gbx",
    Rule.CONJUNCTION: "conj",
    Rule.LEFT_PUNCTUATION: "lp",
    Rule.RIGHT_PUNCTUATION: "rp",
    Rule.LEFT_PUNCTUATION_CHANGE: "ltc",
    Rule.RIGHT_PUNCTUATION_CHANGE: "rtc",
    Rule.FORWARD_RAISING: "tr",
    Rule.BACKWARD_RAISING: "tr",
    Rule.TYPE_CHANGE: "lex",
}
_MARK_ON_LEFT = (Rule.LEFT_PUNCTUATION, Rule.LEFT_PUNCTUATION_CHANGE, Rule.CONJUNCTION)
_MARK_ON_RIGHT = (Rule.RIGHT_PUNCTUATION, Rule.RIGHT_PUNCTUATION_CHANGE)


def as_candc(root: Tree) -> Tree:
    """X[conj] is X\\X and is applied, conjuncts are alike, and punctuation is taken a mark at a time."""
    return fold(root, _converted)


def _converted(tree: Tree, children: list[Tree]) -> Tree:
    category, rule = tree.category, tree.rule
    if category.conj:
        conjunct = without_conj(category)
        category = functor(conjunct, "\\", conjunct)
        if rule is Rule.UNLIKE_CONJUNCTION:
            rule, right = Rule.CONJUNCTION, children[1]
            children[1] = Tree(conjunct, Rule.TYPE_CHANGE, (right,), True, right.start, right.end)
    if rule is Rule.COORDINATION:
        rule = Rule.BACKWARD_APPLICATION
    tree = Tree(category, rule, tuple(children), tree.head_is_left, tree.start, tree.end)
    if rule in _MARK_ON_LEFT and children[0].children and children[0].category.is_punctuation:
        first, *marks = _leaves(children[0])
        phrase = children[1]
        for mark in reversed(marks):
            phrase = Tree(phrase.category, Rule.LEFT_PUNCTUATION, (mark, phrase), False, mark.start, tree.end)
        return tree._replace(children=(first, phrase))
    if rule in _MARK_ON_RIGHT and children[1].children:
        first, *marks = _leaves(children[1])
        tree = tree._replace(children=(children[0], first), end=first.end)
        for mark in marks:
            tree = Tree(category, Rule.RIGHT_PUNCTUATION, (tree, mark), True, tree.start, mark.end)
    return tree


def _leaves(root: Tree) -> list[Tree]:
    return [tree for tree in walk(root) if not tree.children]
