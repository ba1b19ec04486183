"""One line of JSON a sentence, for lambeq's `CCGTree.from_json`."""

from functools import cache

from ccgparse.formats.parts.candc import RULE_NAMES, as_candc
from ccgparse.formats.parts.escaping import json_string
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import JSON_LINES, Format, merge_as_alternatives
from ccgparse.grammar.category import Category
from ccgparse.grammar.derivation import Derivation, fold, spell
from ccgparse.grammar.rules import Rule

_RULES = {rule: name.upper() for rule, name in RULE_NAMES.items()} | {
    Rule.LEFT_PUNCTUATION_CHANGE: "LP",
    Rule.RIGHT_PUNCTUATION_CHANGE: "RP",
    Rule.FORWARD_RAISING: "FTR",
    Rule.BACKWARD_RAISING: "BTR",
    Rule.TYPE_CHANGE: "U",
}
# With the rule that is left when the gap has gone, and the child that has the gap.
_CARRYING_A_GAP = {
    Rule.FORWARD_COMPOSITION: (Rule.FORWARD_APPLICATION, 1),
    Rule.BACKWARD_CROSSED_COMPOSITION: (Rule.BACKWARD_APPLICATION, 0),
    Rule.LEFT_PUNCTUATION: (Rule.LEFT_PUNCTUATION, 1),
    Rule.RIGHT_PUNCTUATION: (Rule.RIGHT_PUNCTUATION, 0),
}


def _record(parse: Parse) -> str:
    if not parse.is_full:
        return "null\n"

    def brackets_of(tree: Derivation) -> tuple[str, str]:
        start = f'{{"type":{json_string(_type(tree.category))},"rule":'
        if tree.children:
            return f'{start}"{_RULES[tree.rule]}","children":[', "]}"
        return f'{start}"L","text":{json_string(tree.word)}', "}"

    return spell(fold(as_candc(parse.trees[0]), _with_plain_changes), brackets_of, ",") + "\n"


def _with_plain_changes(tree: Derivation, children: list[Derivation]) -> Derivation:
    """Give a composed phrase that changes its type before a comma a unary rule of its own.

    lambeq pushes the new type down into the phrase, and only a unary rule can turn its slash round.
    """
    if tree.rule is Rule.BACKWARD_CROSSED_SUBSTITUTION:  # which lambeq lacks
        children[1] = _without_gap(children[1])
        tree = tree._replace(rule=Rule.BACKWARD_CROSSED_COMPOSITION)
    if tree.rule is Rule.RIGHT_PUNCTUATION_CHANGE and _is_composed(phrase := children[0]):
        children[0] = phrase._replace(category=tree.category, rule=Rule.TYPE_CHANGE, children=(phrase,))
    return tree._replace(children=tuple(children))


def _without_gap(tree: Derivation) -> Derivation:
    """An adjunct as if its verb lacked no object, so that what composed on the way to the gap applies."""
    if not tree.children:
        return tree._replace(category=tree.category.result)
    if tree.rule not in _CARRYING_A_GAP:
        return Derivation.node(tree.category.result, (tree,), True, Rule.TYPE_CHANGE)
    rule, side = _CARRYING_A_GAP[tree.rule]
    children = tuple(_without_gap(child) if i == side else child for i, child in enumerate(tree.children))
    return tree._replace(category=tree.category.result, rule=rule, children=children)


def _is_composed(tree: Derivation) -> bool:
    while tree.rule in (Rule.LEFT_PUNCTUATION, Rule.RIGHT_PUNCTUATION):
        tree = tree.children[tree.head]
    return tree.rule.name.endswith("COMPOSITION")


@cache
def _type(category: Category) -> str:
    if category.is_functor:
        return category.slash.join(f"({_type(p)})" if p.is_functor else _type(p) for p in category.parts)
    if category.is_punctuation:
        return "punc"
    return "p" if category.atom == "PP" else category.atom.lower()


FORMAT = Format(JSON_LINES, by_sentence(_record), merge_as_alternatives)
