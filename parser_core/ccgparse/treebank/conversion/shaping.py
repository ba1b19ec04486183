"""Reshaping clauses and verb phrases into the forms that CCGbank's analyses assume."""

from ccgparse.english.complements import TAKING_QUESTIONS
from ccgparse.english.verbs import SPEECH_VERBS, TAKING_A_HEARER
from ccgparse.english.words import NEGATIONS
from ccgparse.treebank.conversion.clusters import group_clusters
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS
from ccgparse.treebank.conversion.flattening import flatten_noun_phrase
from ccgparse.treebank.conversion.gaps import mark_bare_relatives
from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, content, is_punctuation
from ccgparse.treebank.conversion.valency import adjective_takes, holds_gap, verb_complements
from ccgparse.treebank.conversion.verb_forms import form_of, verb_of
from ccgparse.treebank.penn import PennTree, phrase


def is_report(clause: PennTree) -> bool:
    """Whether a clause is a subject and a verb of saying, without what was said."""
    if clause.label not in ("S", "SINV") or not any(c.label == "NP" for c in content(clause.children)):
        return False
    host = clause
    while inner := host.child("VP"):
        host = inner
    verb = verb_of(host)
    has_clause = any(c.label in ("S", "SBAR") and not c.has(*ADVERBIAL) for c in content(host.children))
    has_object = any(c.label == "NP" and not c.has(*ADVERBIAL, "SBJ") for c in content(host.children))
    verbs = TAKING_A_HEARER if has_object and clause.label == "S" else SPEECH_VERBS
    is_traced = any(c.label in ("S", "SBAR") and c.trace == "*T*" for c in host.children)
    return is_traced or (verb is not None and not has_clause and verb.base in verbs)


def mark_quotes(clause: PennTree) -> None:
    """Mark what was said where it comes before the clause that reports it."""
    if clause.label not in ("S", "SINV"):
        return
    children = clause.children
    spoken = content(children)
    if len(spoken) > 1 and spoken[-1].has("REPORT") and children.index(spoken[-1]) > 1:
        at = children.index(spoken[-1])
        comma = [children[at - 1]] if is_punctuation(children[at - 1]) else []
        said = phrase("S", children[: at - len(comma)], "QUOTE")
        clause.children = [said, *comma, *spoken[-1].children, *children[at + 1 :]]
    elif not clause.has("REPORT") and is_report(clause):
        start = next((i for i, c in enumerate(children) if c.has("SBJ") or c.label == "VP"), 0)
        quotes = [c for c in content(children[:start]) if c.label in (*CLAUSES, "FRAG") or c.has("TPC")]
        if quotes and not quotes[0].has(*ADVERBIAL):
            quotes[0].mark("QUOTE")


def mark_finiteness(clause: PennTree) -> None:
    """Children first."""
    if clause.label in ("SQ", "SINV", "SBARQ"):
        clause.mark("FINITE")
    elif clause.label in ("S", "VP"):
        verb_phrase = clause if clause.label == "VP" else clause.child("VP")
        if verb_phrase and verb_of(verb_phrase):
            form = form_of(verb_phrase)
            clause.mark(*{"dcl": ["FINITE"], "to": ["INFINITIVE"]}.get(form, []))
        else:
            for inner in clause.children:
                if inner.label in CLAUSES and not inner.has(*ADVERBIAL):
                    clause.mark(*inner.functions & {"FINITE", "INFINITIVE", "IMP"})


def reshape(parent: PennTree) -> None:
    """Parents first, after traces and finiteness."""
    if parent.label == "S":
        _merge_main_clause(parent)
    if parent.label == "VP":
        group_clusters(parent)
        _lower_into_verb_phrase(parent)
        _lift_from_adjective(parent)
    if parent.label in ("VP", "PP", "SBAR"):
        _split_small_clauses(parent)
    if parent.label in ("NP", "NML", "WHNP"):
        mark_bare_relatives(parent)
        flatten_noun_phrase(parent)
    if parent.label in ("S", "SINV") and (
        parent.has("REPORT") or any(c.has("QUOTE") for c in parent.children)
    ):
        _lift_adjuncts(parent)
    for child in parent.children:
        if child.label == "SBAR" and _opens_free_relative(child):
            verb = verb_of(parent) if parent.label == "VP" else None
            child.mark(*([] if verb and verb.base in TAKING_QUESTIONS else ["NOM"]))


def _opens_free_relative(clause: PennTree) -> bool:
    first = next((word.text for word in clause.words()[:-1] if word.label != "RB"), "")  # "exactly what"
    return first in ("what", "whatever", "whoever", "whomever", "whichever")


def _merge_main_clause(parent: PennTree) -> None:
    """A clause and its adjuncts are one S, not an S inside an S."""
    spoken = content(parent.children)
    finite = [child for child in spoken if child.has("FINITE", "IMP")]
    is_plain = not any(c.label in (*CONJUNCTIONS, "VP") or c.has("SBJ") for c in spoken[1:])
    if len(finite) != 1 or not is_plain or spoken[0].has("SBJ"):
        return
    main = finite[0]
    if main.label == "S" and main.child("VP") and not main.has("QUOTE", "REPORT"):
        at = parent.children.index(main)
        parent.children[at : at + 1] = main.children
        parent.mark("FINITE")


def _lower_into_verb_phrase(parent: PennTree) -> None:
    """What follows an auxiliary's verb phrase belongs to it. So does an adverb after a non-finite one."""
    children = parent.children
    inner = [child for child in content(children) if child.label == "VP"]
    if len(inner) != 1 or not children[0].is_word or parent.child(*CONJUNCTIONS):
        return
    at, verb = children.index(inner[0]), verb_of(inner[0])
    if verb in inner[0].children:
        inner[0].children += children[at + 1 :]
        del children[at + 1 :]
        is_finite = children[0].label not in ("TO", "VB", "VBN", "VBG") or children[at - 1].text in NEGATIONS
        if (children[0].label == "TO" or not is_finite) and children[at - 1].label in ("ADVP", "RB"):
            inner[0].children.insert(0, children.pop(at - 1))
        elif children[0].label != "TO" and is_finite and inner[0].children[0].label in ("ADVP", "RB"):
            children.insert(at, inner[0].children.pop(0))


def _lift_from_adjective(verb_phrase: PennTree) -> None:
    """A prepositional phrase that a predicate adjective does not take modifies the verb phrase."""
    adjective = verb_phrase.child("ADJP")
    if adjective is None or not verb_phrase.children[0].is_word or adjective.child(*CONJUNCTIONS):
        return
    parts, at = adjective.children, verb_phrase.children.index(adjective) + 1
    while len(parts) > 1 and parts[-1].label == "PP" and not parts[-1].is_empty:
        is_compared = parts[-1].words()[0].text in ("than", "as")
        if (
            is_compared
            or holds_gap(parts[-1])
            or (parts[-2].is_word and adjective_takes(parts[-2].text, parts[-1]))
        ):
            return
        if parts[-2].label == "ADJP":
            return
        verb_phrase.children.insert(at, parts.pop())


def _split_small_clauses(parent: PennTree) -> None:
    """In "wants [her to go]" and "with [the door open]", the head takes subject and predicate apart."""
    is_splitting = parent.label != "SBAR" or parent.words()[0].text in ("for", "with", "in")
    if not is_splitting or not any(child.is_word or child.label == "HEADS" for child in parent.children):
        return
    for index, clause in enumerate(parent.children):
        if clause.label != "S" or clause.has("FINITE", "IMP", *ADVERBIAL):
            continue
        subject = next((c for c in clause.children if c.has("SBJ") and not c.is_empty), None)
        if subject is clause.children[0] and content(rest := clause.children[1:]):
            subject.functions -= {"SBJ"}
            marks = clause.functions & {"BINDS", "INFINITIVE"}
            parent.children[index : index + 1] = [subject, phrase("S", rest, "SECOND", *marks)]
            return


def _lift_adjuncts(clause: PennTree) -> None:
    """What follows a reporting verb modifies its clause, so that it has the usual categories."""
    verb_phrase = clause.child("VP")
    verb = verb_of(verb_phrase) if verb_phrase else None
    if verb_phrase is None or verb not in verb_phrase.children:
        return
    at = verb_phrase.children.index(verb)
    taken = verb_complements(verb, verb_phrase.children[at + 1 :])
    end = verb_phrase.children.index(taken[-1]) + 1 if taken else at + 1
    after = clause.children.index(verb_phrase) + 1
    clause.children[after:after] = verb_phrase.children[end:]
    del verb_phrase.children[end:]
