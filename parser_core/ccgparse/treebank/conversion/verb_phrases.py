"""Plans for verb phrases and clauses."""

from ccgparse.grammar.category import Category, atomic, functor
from ccgparse.treebank.conversion.clusters import plan_clusters
from ccgparse.treebank.conversion.coordination import VERBS, plan_head
from ccgparse.treebank.conversion.modifiers import plan_fragment
from ccgparse.treebank.conversion.planning import (
    attach,
    complement,
    content,
    head_index,
    is_punctuation,
    mark,
    plan,
    plans,
    surround,
)
from ccgparse.treebank.conversion.plans import (
    ADJECTIVE,
    DECLARATIVE,
    FRAGMENT,
    LEFT,
    NP,
    RIGHT,
    ConversionError,
    Plan,
    Retyped,
    Take,
)
from ccgparse.treebank.conversion.valency import verb_complements
from ccgparse.treebank.conversion.verb_forms import form_of
from ccgparse.treebank.penn import PennTree, phrase

_REPORTING = functor(DECLARATIVE, LEFT, DECLARATIVE)


def verb_phrase_category(form: str) -> Category:
    return functor(atomic("S", form), LEFT, NP)


@plans("VP")
def plan_verb_phrase(tree: PennTree) -> Plan:
    children = tree.children
    at = head_index(tree, (*VERBS, "HEADS"), ("VP",), ("NN", "NNS", "JJ", "NNP", "IN", "POS"))
    head = children[at]
    if head.label == "VP":
        return surround(plan(head), children, at)
    if not head.is_word and head.label != "HEADS":
        if len(content(children)) > 1:
            raise ConversionError("a verb phrase has no verb (gapping)")
        return plan_fragment(tree)
    verb = plan_head(head, DECLARATIVE if tree.has("FUSED") else verb_phrase_category(form_of(tree)))
    if (clusters := children[-1]).label == "CLUSTERS":
        between = children[at + 1 : -1]
        taken = verb_complements(head, between + clusters.children[0].children)
        verb = plan_clusters(attach(verb, between, RIGHT, taken.__contains__), clusters, taken)
        return attach(verb, children[:at], LEFT)
    return surround(verb, children, at, verb_complements(head, children[at + 1 :]).__contains__)


@plans("S", "SQ", "SINV", "RRC")
def plan_clause(tree: PennTree) -> Plan:
    children = tree.children
    subject = next((child for child in reversed(children) if child.has("SBJ")), None)
    verb = next((c for c in children if c.label in (*VERBS, "HEADS", "VP") and not c.is_empty), None)
    predicate = verb or next((child for child in content(children) if child.has("PRD")), None)
    if predicate is None or predicate is subject:
        return plan_fragment(tree)
    at = children.index(predicate)
    if subject is None or subject.is_empty:
        if predicate.is_word and verb:
            return plan(phrase("VP", children, *tree.functions - {"SBJ"}))
        planned = plan(predicate)
        return surround(planned if verb else Retyped(planned, _predicative(predicate, planned)), children, at)
    if children.index(subject) > at:
        return _plan_inverted(tree, at, children.index(subject))
    if predicate.is_word and verb:
        predicate = phrase("VP", children[at:])
        children = [*children[:at], predicate]
    return _plan_with_subject(tree, children, children.index(subject), at)


def _predicative(tree: PennTree, planned: Plan) -> Category:
    return ADJECTIVE if tree.label in ("ADJP", "ADVP") else planned.natural


def _plan_with_subject(tree: PennTree, children: list[PennTree], subject_at: int, at: int) -> Plan:
    predicate, after = plan(children[at]), children[at + 1 :]
    form = predicate.natural.target.feature
    if form not in ("dcl", "b"):  # a headline or an absolute: a noun phrase and its modifier
        return surround(plan(children[subject_at]), children, subject_at)
    quote = next((child for child in children[:subject_at] if child.has("QUOTE")), None)
    inside = 0
    if quote is None and not tree.has("REPORT"):
        inside = next((i for i, c in enumerate(after) if c.label in (".", ":")), len(after))
    predicate = attach(attach(predicate, after[:inside], RIGHT), children[subject_at + 1 : at], LEFT)
    clause = Retyped(Take(predicate, complement(children[subject_at]), LEFT), atomic("S", form))
    return _finish(tree, clause, children[:subject_at], after[inside:], quote)


def _finish(
    tree: PennTree, clause: Plan, before: list[PennTree], after: list[PennTree], fronted: PennTree | None
) -> Plan:
    """Join what stands around a clause's subject and verb, with any complement moved to the front."""
    if tree.has("REPORT"):
        return Retyped(attach(attach(clause, after, RIGHT), before, LEFT), _REPORTING)
    end = len(after)
    while end and is_punctuation(after[end - 1]):
        end -= 1
    if fronted:
        clause, after = attach(clause, after[:end], RIGHT), after[end:]
    if fronted and fronted.has("QUOTE"):
        at = before.index(fronted)
        clause, before = _take_quotation(clause, fronted, before[at + 1 :]), before[:at]
    return attach(attach(clause, before, LEFT, lambda child: child is fronted), after, RIGHT)


def _take_quotation(clause: Plan, quotation: PennTree, between: list[PennTree]) -> Plan:
    """What is not a clause is quoted as a fragment. As a noun phrase, it would look like the speaker."""
    said = plan(quotation)
    if said.natural is NP and between and is_punctuation(between[0]):
        said, between = Take(mark(between[0]), said, LEFT), between[1:]
    if said.natural.target.feature not in ("dcl", "q", "wq", "b", "intj", "em", "qem"):
        said = Retyped(said, FRAGMENT)
    return Take(attach(clause, between, LEFT), said, LEFT)


def _plan_inverted(tree: PennTree, at: int, subject_at: int) -> Plan:
    """The verb takes its subject from the right."""
    children = tree.children
    verb, before, after = children[at], children[:at], children[subject_at + 1 :]
    fronted = next((child for child in content(before)[::-1] if child.has("QUOTE", "PRD", "TPC")), None)
    if verb.label == "VP" and len(content(verb.children)) == 1 and content(verb.children)[0].is_word:
        verb = content(verb.children)[0]
    is_question = tree.label == "SQ" and not tree.has("REPORT") and fronted is None
    is_bare = not (is_question or fronted or tree.has("REPORT"))
    natural = atomic("S", "q" if is_question else "inv" if is_bare else "dcl")
    end = next((i for i, child in enumerate(after) if child.label == "."), len(after))
    taken = verb_complements(verb, after) if verb.is_word and not fronted else []
    taken.append(children[subject_at])
    rest = children[at + 1 : subject_at + 1] + after[:end]
    clause = attach(plan_head(verb, natural), rest, RIGHT, taken.__contains__)
    if is_bare and content(before):  # "so does she", "never had he seen it"
        head_at = before.index(content(before)[-1])
        front = attach(plan(before[head_at]), before[head_at + 1 :], RIGHT)
        clause, before = Retyped(Take(front, clause, RIGHT), DECLARATIVE), before[:head_at]
    return _finish(tree, clause, before, after[end:], fronted)
