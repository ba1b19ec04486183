"""Plans for noun phrases and quantities."""

from ccgparse.english.words import INDEFINITES, MONTHS
from ccgparse.grammar.category import atomic, parse_category
from ccgparse.treebank.conversion.coordination import NOUNS, coordinate, is_possessive
from ccgparse.treebank.conversion.planning import (
    adjunct,
    attach,
    content,
    head_index,
    is_punctuation,
    plan,
    plans,
    surround,
)
from ccgparse.treebank.conversion.plans import (
    ADJECTIVE,
    LEFT,
    NP,
    RIGHT,
    Bare,
    Determine,
    Echo,
    Modify,
    N,
    Plan,
    Retyped,
    Take,
    Word,
)
from ccgparse.treebank.penn import PennTree, phrase

_NUMBER = atomic("N", "num")
_SUPERLATIVE = parse_category(r"S[asup]\NP")
_DETERMINERS = ("DT", "PRP$", "WDT", "WP$", "WP")
_PRONOUNS = ("PRP", "DT", "WDT", "WP", "EX", "PRP$", "WP$", "PDT")
_FALLBACK_HEADS = ("CD", "QP", "JJ", "JJR", "JJS", "ADJP", "VBG", "VBN", "UCP", "LS", "RB")
_POSTMODIFIERS = ("PP", "SBAR", "VP", "S", "RRC")


@plans("NP", "NML", "WHNP", "NAC")
def plan_noun_phrase(tree: PennTree) -> Plan:
    children = tree.children
    if children[-1].label == "POS" and content(children[:-1]):
        return Take(Word(children[-1], NP), plan(phrase("NP", children[:-1])), LEFT)
    at = _head(tree)
    head = children[at]
    if head.label in ("NP", "WHNP") and not any(map(_is_determiner, children[:at])):
        return surround(plan(head), children, at)
    if head.label in _PRONOUNS or (at == 0 and head.text in INDEFINITES):
        expletive = "thr" if head.label == "EX" else "expl" if tree.has("EXPLETIVE") else ""
        return surround(Word(head, atomic("NP", expletive)), children, at)
    end = at + 1
    while end < len(children) and _belongs_to_noun(children[end]):
        end += 1
    first = max((i for i in range(at) if _is_determiner(children[i])), default=-1)
    if first == at - 1 == 0 and children[0].text in ("both", "either") and head.has("COORDINATED"):
        return surround(Bare(_plan_part(head)), children, at)
    if first > 0 and children[first - 1].label in ("DT", "PRP$") and is_possessive(children[first]):
        first -= 1  # the women's team
    noun = _plan_noun(children[first + 1 : end], at - first - 1)
    if first < 0:
        return attach(Bare(noun), children[end:], RIGHT)
    determiner = children[first]
    determined = Determine(Word(determiner, NP) if determiner.is_word else plan(determiner), noun, RIGHT)
    return attach(attach(Retyped(determined, NP), children[:first], LEFT), children[end:], RIGHT)


def _head(tree: PennTree) -> int:
    children = tree.children
    spoken = content(children)
    stop = len(children)
    for index, child in enumerate(children):
        follows_noun = any(c.label in (*NOUNS, "NP") and not is_possessive(c) for c in children[:index])
        if follows_noun and child.label in (*_POSTMODIFIERS, ",") and children[-1].label not in NOUNS:
            stop = index
            break
    candidates = [i for i in range(stop) if children[i] in spoken]
    nouns = [i for i in candidates if children[i].label in (*NOUNS, "PRP", "EX")]
    phrases = [
        i for i in candidates if children[i].label in ("NP", "WHNP") and not is_possessive(children[i])
    ]
    if phrases and (not nouns or phrases[0] > nouns[-1]) and not (nouns and children[phrases[0]].functions):
        return phrases[0]
    if nouns:
        at = nouns[-1]
        while at + 1 < stop and children[at + 1].label in ("CD", "LS"):
            at += 1
        return at
    if quantities := [i for i in candidates if children[i].label in _FALLBACK_HEADS]:
        return quantities[-1]
    return head_index(tree, _PRONOUNS, last=True)


def _is_determiner(tree: PennTree) -> bool:
    return tree.label in _DETERMINERS or is_possessive(tree)


def _belongs_to_noun(tree: PennTree) -> bool:
    return tree.has("NOUN_COMPLEMENT") or (tree.label == "S" and not tree.has("FINITE"))


def _plan_noun(children: list[PennTree], at: int) -> Plan:
    """The noun at index `at`, its complements, and the modifiers before it."""
    noun = _plan_part(children[at])
    before = children[:at]
    if children[at].label in ("CD", "QP"):
        unit = next((i for i, c in enumerate(before) if c.label in ("$", "#") or c.text in MONTHS), None)
        if unit is not None and (before[unit].label in ("$", "#") or len(children[at].word) <= 2):
            number = Retyped(attach(noun, before[unit + 1 :], LEFT), _NUMBER)
            noun, before = Take(Word(before[unit], N), number, RIGHT), before[:unit]
    noun = attach(noun, children[at + 1 :], RIGHT, lambda child: child.has("NOUN_COMPLEMENT"))
    while before:
        *before, last = before
        if last.label == "PRN" and before and not is_punctuation(before[-1]):
            *before, host = before
            noun = Modify(noun, Modify(_plan_part(host), adjunct(last), RIGHT), LEFT)
        elif last.label.startswith(("JJ", "VB")) and before and before[-1].label in ("RB", "RBR", "RBS"):
            *before, adverb = before
            noun = Modify(noun, Modify(_plan_part(last), _plan_part(adverb), LEFT), LEFT)
        else:
            noun = (
                attach(noun, [last], LEFT) if is_punctuation(last) else Modify(noun, _plan_part(last), LEFT)
            )
    return noun


def _plan_part(tree: PennTree) -> Plan:
    """A word or phrase inside a noun, which takes whatever category it is given."""
    if tree.is_word:
        return Word(tree, N)
    if tree.has("COORDINATED"):
        return coordinate(tree, [_plan_part(child) for child in tree.children[::2]])
    return Retyped(plan(tree), N)


@plans("QP")
def plan_quantity(tree: PennTree) -> Plan:
    return Bare(_plan_quantity(tree.children))


def _plan_quantity(children: list[PennTree]) -> Plan:
    first, words = children[0], [child.text for child in children]
    rest = children[2:]
    if content(rest) and words[1] == "than":
        comparison = Take(Word(children[1], N), Retyped(_plan_part(first), ADJECTIVE), LEFT)
        return Modify(_plan_quantity(rest), comparison, LEFT)
    if content(rest) and words[0] == "at" and words[1] in ("least", "most"):
        return Modify(
            _plan_quantity(rest), Take(Word(first, N), Word(children[1], _SUPERLATIVE), RIGHT), LEFT
        )
    for index, child in enumerate(children[1:-1], start=1):
        before, after = children[:index], children[index + 1 :]
        if child.label in ("TO", "CC", "SYM", "IN") and before[-1].label in ("CD", "NN") and content(after):
            if child.label == "CC":
                marks = phrase("MARKS", [child])
                pair = [_plan_quantity(before), _plan_quantity(after)]
                return coordinate(phrase("QP", [before[0], marks, after[0]]), pair)
            return Modify(_plan_quantity(before), Echo(Word(child, N), _plan_quantity(after), RIGHT), RIGHT)
    if len(children) > 1 and first.label not in ("CD", "$", "#") and content(children[1:]):
        if is_punctuation(first):
            return attach(_plan_quantity(children[1:]), [first], LEFT)
        return Modify(_plan_quantity(children[1:]), _plan_part(first), LEFT)
    at = head_index(phrase("QP", children), ("CD",), last=True)
    return _plan_noun(children, at)
