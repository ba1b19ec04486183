"""Plans for prepositional, adjectival and adverbial phrases, brackets and fragments."""

from ccgparse.english.complements import TAKING_A_PREPOSITION
from ccgparse.grammar.category import atomic, parse_category
from ccgparse.treebank.conversion.coordination import plan_head
from ccgparse.treebank.conversion.planning import (
    ADVERBIAL,
    CLAUSES,
    attach,
    content,
    head_index,
    mark,
    plan,
    plans,
    surround,
)
from ccgparse.treebank.conversion.plans import ADJECTIVE, LEFT, PP, RIGHT, Echo, Plan, Take, Word
from ccgparse.treebank.conversion.valency import adjective_takes
from ccgparse.treebank.penn import PennTree, phrase

_PREPOSITIONS = ("IN", "TO", "HEADS")
_ADJECTIVES = ("JJ", "JJR", "JJS", "VBN", "VBG", "VBD")
_ADVERBS = ("RB", "RBR", "RBS", "WRB", "RP")
_SUPERLATIVE = parse_category(r"S[asup]\NP")


@plans("PP", "WHPP")
def plan_prepositional_phrase(tree: PennTree) -> Plan:
    children = tree.children
    spoken = content(children)
    if spoken and spoken[0].text in TAKING_A_PREPOSITION and spoken[0].is_word:
        at = children.index(spoken[0])
    else:
        at = head_index(tree, _PREPOSITIONS, ("VBG", "VBN", "RP", "FW", "SYM", "CC"), ("PP",))
    if children[at].label == "PP":
        return surround(plan(children[at]), children, at)
    after = children[at + 1 :]
    if len(content(after)) > 1 and after[0].is_word and content(after[:1]):
        after = [phrase("PP" if after[0].label in _PREPOSITIONS else "NP", after)]
    objects = [c for c in after if c.trace == "*T*" or c in content([c])]
    main = next((c for c in objects if c.label not in ("ADVP", "PRN", "RB")), objects[0] if objects else None)
    head = attach(plan_head(children[at], PP), after, RIGHT, lambda c: c is main or c.has("SECOND"))
    return attach(head, children[:at], LEFT, _is_measure)


def _is_measure(tree: PennTree) -> bool:
    """As in "two years old" and "a week before the vote"."""
    return tree.label == "NP" and any(word.label in ("CD", "DT", "NNS") for word in tree.words())


@plans("ADJP")
def plan_adjective_phrase(tree: PennTree) -> Plan:
    return _plan_graded(tree, _last_before_dependents(tree, (*_ADJECTIVES, "ADJP", "HEADS")))


@plans("ADVP", "WHADVP", "PRT", "CONJP", "LST")
def plan_adverb_phrase(tree: PennTree) -> Plan:
    children = tree.children
    if [child.text for child in children] in (["at", "least"], ["at", "most"]):
        at, least = tree.words()
        return Take(Word(at, ADJECTIVE), Word(least, _SUPERLATIVE), RIGHT)
    return _plan_graded(tree, _last_before_dependents(tree, (*_ADVERBS, *_ADJECTIVES, "ADVP", "IN", "FW")))


def _last_before_dependents(tree: PennTree, labels: tuple[str, ...]) -> int:
    spoken = content(tree.children)
    stop = next((i for i, c in enumerate(spoken) if i and c.label in ("PP", "S", "SBAR", "PRN")), len(spoken))
    heads = [c for c in spoken[:stop] if c.label in labels and c.text != "enough"] or spoken[:stop]
    return tree.children.index(heads[-1]) if heads else head_index(tree)


def _plan_graded(tree: PennTree, at: int) -> Plan:
    children = tree.children
    head = children[at]
    if head.label == tree.label and len(head.children) == 1 and head.children[0].is_word:
        head = head.children[0]
    elif head.label == tree.label:
        return surround(plan(head), children, at)
    after = children[at + 1 :]
    taken = next((child for child in after if not child.is_empty or child.trace == "*T*"), None)
    planned = attach(
        plan_head(head, ADJECTIVE), after, RIGHT, lambda c: c is taken and adjective_takes(head.text, c)
    )
    return attach(planned, children[:at], LEFT, _is_measure)


@plans("PRN")
def plan_parenthesis(tree: PennTree) -> Plan:
    """An opening bracket or dash is the head, and takes what it encloses."""
    opener, *rest = tree.children
    if opener.label not in ("-LRB-", ":") or all(child.label == "PRN" for child in content(rest)):
        return plan_fragment(tree)
    end = rest.index(content(rest)[-1]) + 1
    inside = rest[0] if end == 1 else phrase("FRAG", rest[:end])
    if inside.label == "SBAR" and not inside.has("BARE"):
        return surround(plan(inside), [opener, inside, *rest[end:]], 1)  # it is a modifier already
    return attach(Echo(mark(opener), plan(inside), RIGHT), rest[end:], RIGHT)


@plans("INTJ")
def plan_interjection(tree: PennTree) -> Plan:
    at = head_index(tree, ("UH", "INTJ"), last=True)
    return surround(plan_head(tree.children[at], atomic("S", "intj")), tree.children, at)


@plans("")
def plan_fragment(tree: PennTree) -> Plan:
    children = tree.children
    spoken = content(children)
    if len(spoken) > 1 and all(child.is_word for child in spoken):
        return plan(phrase("NP", children))
    main = [child for child in spoken if not child.has(*ADVERBIAL) and child.label not in ("LST", "PRN")]
    preferences = (CLAUSES, ("NP", "NML"), ("VP",), ("FRAG", "UCP", "ADJP"), ("PP", "SBAR"))
    head = next((c for labels in preferences for c in main if c.label in labels), main[-1] if main else None)
    at = children.index(head) if head else head_index(tree)
    return surround(plan(children[at]), children, at)
