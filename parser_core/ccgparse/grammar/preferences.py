"""What a rule instance costs, whatever the words that it joins."""

from ccgparse.grammar.category import Category, atomic, parse_category
from ccgparse.grammar.closure import COMPOSITION
from ccgparse.grammar.normal_form import Form, Production
from ccgparse.grammar.rules import Rule

TYPE_CHANGING = frozenset(
    {
        Rule.LEFT_PUNCTUATION_CHANGE,
        Rule.RIGHT_PUNCTUATION_CHANGE,
        Rule.UNLIKE_CONJUNCTION,
        Rule.FORWARD_RAISING,
        Rule.BACKWARD_RAISING,
        Rule.TYPE_CHANGE,
    }
)

_NOUN = atomic("N")
_ADJECTIVE, _ADVERB = parse_category(r"S[adj]\NP"), parse_category(r"(S\NP)\(S\NP)")
# A participle that could be a modifier seldom is a noun phrase, and usually shares the verb's subject.
_UNARY_BIASES = {(r"S[ng]\NP", "NP"): 30, (r"S[ng]\NP", r"S\S"): 1}


def pays_penalty(rule: Rule, left: Category, right: Category | None) -> bool:
    """Whether a rule instance pays the unary penalty.

    A comma between two nouns pays it too. Otherwise "the [king , Harald]" would always beat
    "[the king] , [Harald]", merely because it needs one N => NP fewer.
    """
    return rule in TYPE_CHANGING or (rule is Rule.CONJUNCTION and left.is_punctuation and right is _NOUN)


def bias(production: Production) -> int:
    """A tie-breaking cost, in words of distance between heads."""
    if production.right is None:
        return _UNARY_BIASES.get((production.left[0].text, production.result[0].text), 0)
    (left, left_form), (right, _), rule = production.left, production.right, production.rule
    if rule in COMPOSITION:
        return 2
    if rule is Rule.CONJUNCTION and pays_penalty(rule, left, right):
        return 3
    if rule is Rule.BACKWARD_APPLICATION and right.is_modifier:
        if left is _ADJECTIVE and right is _ADVERB:
            return 10  # in "is harder when ...", the adjunct belongs to the verb
        if left_form is Form.PUNCTUATED and left.atom in ("N", "NP"):
            return 30  # in "left in May , taking ...", the participle belongs to the clause
    return 0
