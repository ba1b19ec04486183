"""Derivations by the C&C parser's conventions, which its XML, Jigg, Boxer and lambeq all follow."""

from ccgparse.formats.sentences import Parse
from ccgparse.grammar.category import functor, without_conj
from ccgparse.grammar.derivation import Derivation, fold, leaves
from ccgparse.grammar.rules import Rule

RULE_NAMES = {
    Rule.FORWARD_APPLICATION: "fa",
    Rule.BACKWARD_APPLICATION: "ba",
    Rule.FORWARD_COMPOSITION: "fc",
    Rule.BACKWARD_COMPOSITION: "bc",
    Rule.BACKWARD_CROSSED_COMPOSITION: "bx",
    Rule.GENERALISED_FORWARD_COMPOSITION: "gfc",
    Rule.GENERALISED_BACKWARD_CROSSED_COMPOSITION: "gbx",
    Rule.BACKWARD_CROSSED_SUBSTITUTION: "bxs",
    Rule.CONJUNCTION: "conj",
    Rule.LEFT_PUNCTUATION: "lp",
    Rule.RIGHT_PUNCTUATION: "rp",
    Rule.LEFT_PUNCTUATION_CHANGE: "ltc",
    Rule.RIGHT_PUNCTUATION_CHANGE: "rtc",
    Rule.FORWARD_RAISING: "tr",
    Rule.BACKWARD_RAISING: "tr",
    Rule.TYPE_CHANGE: "lex",
}
# From OntoNotes' labels to the six that Boxer knows.
_ENTITY_TAGS = dict.fromkeys(["GPE", "LOC", "FAC"], "I-LOC") | {
    "PERSON": "I-PER",
    "ORG": "I-ORG",
    "DATE": "I-DAT",
    "TIME": "I-TIM",
    "MONEY": "I-MON",
}
_MARK_ON_LEFT = (Rule.LEFT_PUNCTUATION, Rule.LEFT_PUNCTUATION_CHANGE, Rule.CONJUNCTION)
_MARK_ON_RIGHT = (Rule.RIGHT_PUNCTUATION, Rule.RIGHT_PUNCTUATION_CHANGE)


def entity_column(parse: Parse) -> list[str]:
    """A tag for each word. An entity of a kind that C&C lacks is O, like a word outside any."""
    column = ["O"] * len(parse.words)
    for label, start, end in parse.entities:
        column[start:end] = [_ENTITY_TAGS.get(label, "O")] * (end - start)
    return column


def as_candc(root: Derivation) -> Derivation:
    """X[conj] is X\\X and is applied, conjuncts are alike, and punctuation is taken a mark at a time."""
    return fold(root, _converted)


def _converted(tree: Derivation, children: list[Derivation]) -> Derivation:
    category, rule = tree.category, tree.rule
    if category.conj:
        conjunct = without_conj(category)
        category = functor(conjunct, "\\", conjunct)
        if rule is Rule.UNLIKE_CONJUNCTION:
            rule, right = Rule.CONJUNCTION, children[1]
            children[1] = Derivation.node(conjunct, (right,), True, Rule.TYPE_CHANGE)
    if rule is Rule.COORDINATION:
        rule = Rule.BACKWARD_APPLICATION
    tree = Derivation(category, rule, tuple(children), *tree[3:])
    if rule in _MARK_ON_LEFT and children[0].children and children[0].category.is_punctuation:
        first, *marks = leaves(children[0])
        phrase = children[1]
        for mark in reversed(marks):
            phrase = Derivation.node(phrase.category, (mark, phrase), False, Rule.LEFT_PUNCTUATION)
        return tree._replace(children=(first, phrase))
    if rule in _MARK_ON_RIGHT and children[1].children:
        first, *marks = leaves(children[1])
        tree = tree._replace(children=(children[0], first), end=first.end)
        for mark in marks:
            tree = Derivation.node(category, (tree, mark), True, Rule.RIGHT_PUNCTUATION)
    return tree
