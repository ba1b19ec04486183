"""Traces: keeping the ones that become gaps, and restoring them in trees that have none.

Afterwards the only empty phrases are subjects and `*T*` gaps. A gap needs no index, since the nearest
wh-phrase, null operator or shared constituent above it binds it.
"""

from ccgparse.english.words import ADVERBIAL_NOUNS
from ccgparse.treebank.conversion.cleaning import prune
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS, NOUNS
from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, content
from ccgparse.treebank.conversion.tough import restore_tough_gap
from ccgparse.treebank.conversion.valency import holds_gap
from ccgparse.treebank.conversion.verb_forms import verb_of
from ccgparse.treebank.penn import PennTree, phrase, trace


def resolve_traces(tree: PennTree) -> None:
    for parent in list(tree.phrases())[::-1]:
        _share_right_node(parent)
    if tree.label in ("SBAR", "SBARQ"):
        _mark_operator(tree)
    for parent in tree.phrases():
        if parent.label in ("S", "SQ"):
            restore_tough_gap(parent)
        for child in parent.children:
            if child.label in ("SBAR", "SBARQ"):
                _mark_operator(child, follows_adjective=parent.label == "ADJP")
    for parent in tree.phrases():
        _mark_expletive(parent)
        _drop_needless_traces(parent)
    prune(tree)
    for parent in list(tree.phrases()):
        _raise_embedded_subject(parent)
        _put_parasitic_gap_last(parent)


def _share_right_node(tree: PennTree) -> None:
    """Set apart the phrase that all conjuncts share. Only shared objects leave gaps."""
    spoken = content(tree.children)
    if len(spoken) < 3 or spoken[-2].label in CONJUNCTIONS:
        return
    shared, at = spoken[-1], tree.children.index(spoken[-1])
    sites = [
        (parent, child)
        for conjunct in tree.children[:at]
        for parent in conjunct.subtrees()
        for child in parent.children
        if child.children and child.trace == "*RNR*" and child.children[0].word
    ]
    if len(sites) < 2:
        return
    start = next(i for i, child in enumerate(tree.children) if not child.is_word)
    conjuncts = phrase(tree.label, tree.children[start:at])
    if all(p.label in ("PP", "VP") and c.label == shared.label == "NP" for p, c in sites):
        for _, child in sites:
            child.children = trace("NP", "*T*").children
        shared.mark("SHARED")
        tree.children[start : at + 1] = [phrase(tree.label, [conjuncts, shared])]
    elif tree.label in ("NP", "NML") and shared.label in (*NOUNS, "NP"):
        if spoken[-2].words()[0].label == "DT":
            spoken[-2].children.append(tree.children.pop(at))
        else:
            conjuncts.label, shared.label = "UCP", "NML" if shared.label == "NP" else shared.label
            tree.children[start:at] = [conjuncts]


def _mark_operator(clause: PennTree, *, follows_adjective: bool = False) -> None:
    operator = next((child for child in clause.children if child.label.startswith("WH")), None)
    start = clause.children.index(operator) if operator else 0
    body = next((child for child in clause.children[start:] if child.label in CLAUSES), None)
    if body is None:
        return
    has_word = any(child.is_word or child.label.startswith("WH") for child in content(clause.children))
    if not has_word:
        clause.mark("BARE")
    if operator is None:
        return
    if operator.is_empty:
        (body if has_word and not follows_adjective else clause).mark("BINDS")
        clause.children.remove(operator)
    elif _is_nominal(operator) and not any(part.trace == "*T*" for part in body.subtrees()):
        restore_gap(body)


def _is_nominal(operator: PennTree) -> bool:
    return operator.label == "WHNP" and operator.words()[0].label not in ("IN", "TO")


def restore_gap(body: PennTree) -> bool:
    """Put an object gap where one is likeliest: after a stranded preposition, else after the last verb."""
    predicate = body.child("VP")
    if predicate and not predicate.child("TO") and not any(child.has("SBJ") for child in body.children):
        return False  # it is the subject that is missing
    for part in body.subtrees():
        if part.label == "PP" and len(part.children) == 1 and part.children[0].label in ("IN", "TO"):
            part.children.append(trace("NP", "*T*"))
            return True
    host = body
    while inner := _complement_clause(host):
        host = inner
    if verb_of(host) is None or host.child("VP"):
        return False
    at = max(
        i for i, c in enumerate(host.children) if c.is_word or c.has("SBJ") or c.label in ("PRT", "HEADS")
    )
    host.children.insert(at + 1, trace("NP", "*T*"))
    return True


def _complement_clause(tree: PennTree) -> PennTree | None:
    if sum(child.label == "VP" for child in tree.children) > 1:
        return None
    for child in tree.children:
        if child.label == "NP" and not child.has("SBJ", *ADVERBIAL):
            return None
        is_open = child.label in ("VP", "S") or (child.label == "SBAR" and child.children[0].label == "S")
        if is_open and not child.has(*ADVERBIAL) and any(p.label == "VP" for p in child.subtrees()):
            return child
    return None


def mark_bare_relatives(noun_phrase: PennTree) -> None:
    """Tell "the book she read", with a gap, from "the way she reads", where the noun takes a clause."""
    for index, clause in enumerate(noun_phrase.children):
        if index and clause.label == "SBAR" and clause.has("BARE"):
            body, noun = clause.child(*CLAUSES), noun_phrase.children[index - 1].words()[-1:]
            has_gap = any(map(holds_gap, clause.children))
            is_adverbial = not noun or noun[0].text in ADVERBIAL_NOUNS or clause.has("BINDS", "CLR")
            if has_gap or (body and not is_adverbial and restore_gap(body)):
                clause.functions = clause.functions - {"BINDS"} | {"BARE_RELATIVE"}
            elif body and body.has("FINITE"):
                clause.mark("NOUN_COMPLEMENT")


def _mark_expletive(clause: PennTree) -> None:
    """In "it is clear that ...", the verb takes the clause that stands for its subject."""
    subject = next((child for child in clause.children if child.has("SBJ")), None)
    if subject is None or subject.text != "it":
        return
    host = clause.child("VP")
    while host and (inner := host.child("VP")):
        host = inner
    if host is None:
        return
    moved = next(
        (c for c in content(host.children)[::-1] if c.label in ("S", "SBAR") and not c.has(*ADVERBIAL)), None
    )
    verb = verb_of(host)
    is_copular = verb is not None and verb.base == "be" and host.child("ADJP") is not None
    if moved and (is_copular or any(part.word == "*EXP*" for part in subject.subtrees())):
        moved.mark("EXTRAPOSED")
        subject.children = subject.words()
        subject.mark("EXPLETIVE")


def _drop_needless_traces(parent: PennTree) -> None:
    if parent.is_empty:
        return
    kept = []
    for child in parent.children:
        is_gap = child.trace == "*T*" and _is_argument(child, parent)
        if parent.label == "PP" and child.trace == "*" and len(parent.children) == 2:
            parent.mark("STRANDED")
        if not child.is_empty or is_gap or child.has("SBJ"):
            kept.append(child)
    parent.children = kept


def _is_argument(gap: PennTree, parent: PennTree) -> bool:
    if gap.has("PRD") and parent.label == "SQ":
        gap.label = "ADJP" if gap.label == "ADJP" else "NP"
        return True
    is_nominal = gap.label == "NP" and not gap.has(*ADVERBIAL) and parent.label != "NP"
    return is_nominal or (gap.label == "ADJP" and gap.has("PRD"))


def _raise_embedded_subject(verb_phrase: PennTree) -> None:
    """In "who she said left", `said` takes a verb phrase and then the missing noun phrase."""
    if verb_phrase.label != "VP":
        return
    for clause in list(verb_phrase.children):
        is_bare = clause.label == "SBAR" and clause.has("BARE") and not clause.has("BINDS")
        body = clause.child("S") if is_bare else clause if clause.label == "S" else None
        if body and any(child.has("SBJ") and child.trace == "*T*" for child in body.children):
            verb_phrase.children.append(trace("NP", "*T*"))


def _put_parasitic_gap_last(verb_phrase: PennTree) -> None:
    """The verb's own gap goes before an adjunct that has one too."""
    children = verb_phrase.children
    if verb_phrase.label == "VP" and children[-1].label == "NP" and children[-1].trace == "*T*":
        adjuncts = (
            i for i, child in enumerate(children) if child.label in ("PP", "SBAR") and holds_gap(child)
        )
        if (at := next(adjuncts, None)) is not None:
            children.insert(at, children.pop())
