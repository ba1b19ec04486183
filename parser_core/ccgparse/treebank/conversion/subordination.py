"""Plans for subordinate clauses, relative clauses and wh-questions."""

from dataclasses import dataclass

from ccgparse.english.words import COMPLEMENTISERS
from ccgparse.grammar.category import Category, atomic, functor, parse_category
from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.conversion.coordination import plan_head
from ccgparse.treebank.conversion.modifiers import plan_fragment
from ccgparse.treebank.conversion.planning import (
    CLAUSES,
    attach,
    content,
    plan,
    plans,
    surround,
)
from ccgparse.treebank.conversion.plans import (
    ADJECTIVE,
    LEFT,
    NP,
    PP,
    RIGHT,
    Built,
    ConversionError,
    Plan,
    Retyped,
    Take,
    Word,
    join,
)
from ccgparse.treebank.penn import PennTree, phrase

_QUANTIFIER = parse_category("NP/N")
_NOUN_PHRASE_MODIFIER = parse_category(r"NP\NP")
_PREPOSITION = functor(_NOUN_PHRASE_MODIFIER, RIGHT, NP)
_QUESTION_WORD = parse_category("S[wq]/(S[q]/NP)")


@plans("SBAR", "SBARQ")
def plan_subordinate_clause(tree: PennTree) -> Plan:
    children = tree.children
    spoken = content(children)
    wh = next((child for child in spoken if child.label.startswith("WH")), None)
    bodies = [child for child in spoken if child.label in (*CLAUSES, "FRAG", "VP")]
    if wh and (later := [at for at in map(children.index, bodies) if at > children.index(wh)]):
        return _plan_wh_clause(tree, children.index(wh), later[0])
    body = bodies[0] if bodies else None
    if body is None and len(spoken) > 1 and spoken[0].label == "IN":
        body = spoken[-1]
    heads = [c for c in spoken[: spoken.index(body)] if c.is_word or c.label == "HEADS"] if body else []
    if body is None or not heads:
        return plan_fragment(tree)
    head = next((child for child in heads if child.label in ("IN", "HEADS")), heads[0])
    at = children.index(head)
    after = children[at + 1 :]
    if len(heads) > heads.index(head) + 1 and after[0].text in ("that", "if", "though", "whether"):
        after = [body := phrase("SBAR", after)]
    feature = COMPLEMENTISERS.get(head.text)
    natural = atomic("S", feature) if feature else PP
    clause = attach(
        plan_head(head, natural),
        after,
        RIGHT,
        lambda c: c is body or c.has("SECOND") or c.label in ("NP", "NN"),
    )
    return attach(clause, children[:at], LEFT)


def _plan_wh_clause(tree: PennTree, at: int, body_at: int) -> Plan:
    children = tree.children
    is_question = tree.label == "SBARQ"
    natural = atomic("S", "wq") if is_question else NP if tree.has("NOM") else atomic("S", "qem")
    body = attach(plan(children[body_at]), children[at + 1 : body_at], LEFT)
    clause = Take(_plan_wh_phrase(children[at], is_question), body, RIGHT, binds=True)
    return surround(Retyped(clause, natural), [*children[: at + 1], *children[body_at + 1 :]], at)


def _plan_wh_phrase(tree: PennTree, is_question: bool) -> Plan:
    """The wh-word is the head, and takes the rest of its phrase before the clause."""
    words = tree.words()
    wh = next((word for word in words if word.label.startswith("W")), words[0])
    if len(words) == 1:
        return Word(wh, NP)
    if tree.has("COORDINATED"):
        return plan(tree)
    rest = _without(tree, wh)
    if wh is words[0]:
        return _plan_leading(Word(wh, NP), rest)
    if words[0].label in ("IN", "TO") and (wh is not words[-1] or is_question):
        inner = _plan_wh_phrase(_without(tree, words[0]), is_question)
        if is_question:
            return Take(Word(words[0], PP), Retyped(inner, _QUESTION_WORD), RIGHT)
        return Take(inner, Word(words[0], _PREPOSITION), LEFT)
    if wh is words[-1] and words[-2].label in ("IN", "TO", "VBG"):
        preposition = Word(words[-2], _PREPOSITION)
        if len(words) == 2:
            return Take(Word(wh, NP), preposition, LEFT)
        owner = _without(rest, words[-2])
        if words[0].label not in ("IN", "TO"):
            return Take(Word(wh, NP), _Partitive(plan(_as_noun_phrase(owner)), preposition), LEFT)
    if words[0].label == "RB":
        return attach(_plan_wh_phrase(_without(tree, words[0]), is_question), words[:1], LEFT)
    raise ConversionError("a wh-word is deep inside its phrase")


def _plan_leading(wh: Word, rest: PennTree) -> Plan:
    first, *others = rest.words()
    if wh.leaf.label != "WRB":
        if first.label in ("IN", "RB"):  # which of them, what else
            return attach(
                wh,
                [phrase("PP", [first, _without(_as_noun_phrase(rest), first)] if others else [first])],
                RIGHT,
            )
        return Take(wh, Retyped(plan(_as_noun_phrase(rest)), atomic("N")), RIGHT)
    if first.text not in ("many", "much"):
        return Take(wh, Retyped(plan(phrase("ADJP", [rest])), ADJECTIVE), RIGHT)
    if not others:
        return Take(wh, Word(first, NP), RIGHT)
    noun = _as_noun_phrase(_without(rest, first))
    if others[0].label == "IN":
        return Take(wh, attach(Word(first, NP), [noun], RIGHT), RIGHT)
    return Take(Take(wh, Word(first, _QUANTIFIER), RIGHT), Retyped(plan(noun), atomic("N")), RIGHT)


def _without(tree: PennTree, word: PennTree) -> PennTree:
    children = [
        child if child.word else _without(child, word) for child in tree.children if child is not word
    ]
    kept = [child for child in children if child.word or child.children]
    if len(kept) == 1 and not kept[0].word:
        return kept[0]
    if tree.has("COORDINATED") and len(kept) != len(tree.children):
        raise ConversionError("a wh-word is deep inside its phrase")
    return phrase(tree.label, kept, *tree.functions)


def _as_noun_phrase(tree: PennTree) -> PennTree:
    return tree if tree.label == "PP" else phrase("NP", tree.children, *tree.functions)


@dataclass
class _Partitive(Plan):
    """The "some of" of "some of which", as NP/NP."""

    owner: Plan
    preposition: Word
    natural: Category = functor(NP, RIGHT, NP)  # noqa: RUF009

    def derive(self, category: Category) -> Built:
        raised = Derivation.node(
            functor(NP, RIGHT, _NOUN_PHRASE_MODIFIER), (self.owner.derive(NP).derivation,), True
        )
        return join(raised, self.preposition.derive(_PREPOSITION).derivation, category, None)
