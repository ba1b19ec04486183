"""Reshaping phrases into the forms that CCGbank's analyses assume."""

from ccgparse.treebank.conversion.cleaning import word_set
from ccgparse.treebank.conversion.coordination import CONJUNCTIONS, NOUNS, is_possessive
from ccgparse.treebank.conversion.gaps import mark_bare_relatives
from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, content, is_punctuation
from ccgparse.treebank.conversion.valency import holds_gap, takes_questions, verb_complements
from ccgparse.treebank.conversion.verb_forms import bases, form_of, verb_of
from ccgparse.treebank.penn import Tree, phrase

SPEECH_VERBS = word_set(
    """acknowledge add admit agree announce answer argue ask assert believe claim comment complain
    conclude confirm continue cry declare estimate explain exclaim guess insist joke know mean note
    observe predict quip read recall remark reply report respond reveal say seem shout state stress
    suggest suppose tell think tweet warn whisper wonder write"""
)
_CORRELATIVES = ("both", "either", "neither")
_PREMODIFIERS = (*NOUNS, "JJ", "JJR", "JJS", "VBN", "VBG", "CD", "ADJP", "PRN", "NP", "QP")


def repair(tree: Tree) -> None:
    """Mend what parser-made and older trees leave out, before traces are read."""
    for parent in list(tree.subtrees())[::-1]:
        _lift_punctuation(parent)
    for parent in tree.subtrees():
        _group_brackets(parent)
        _split_negated_conjunction(parent)
        children = parent.children
        if (
            [child.text for child in children[:1]] == ["in"]
            and children[-1].label == "FW"
            and len(children) == 2
        ):
            parent.label, children[0].label = "PP", "IN"  # in vitro
        if parent.label == "PP" and parent.text.startswith("in order to ") and len(children) == 2:
            parent.label, children[1:] = "SBAR", children[1].children
            parent.mark("PRP")
        if parent.label in ("SBAR", "SBARQ") and len(children) > 1:
            first = children[0]
            if not first.is_empty and not first.label.startswith(("WH", "S")) and _starts_wh(first):
                label = "WHADVP" if first.words()[0].label == "WRB" else "WHNP"
                children[0] = phrase(label, first.children or [first])
        if parent.label in ("S", "SQ", "SINV") and not any(child.has("SBJ") for child in children):
            _mark_subject(parent)
        for child in children:
            if child.label == "VP":
                child.functions -= {"SBJ"}


def _lift_punctuation(parent: Tree) -> None:
    """A comma or colon that ends a phrase stands between it and the next."""
    for index, child in reversed(list(enumerate(parent.children))):
        while child.label != "PRN" and content(child.children) and child.children[-1].label in (",", ":"):
            parent.children.insert(index + 1, child.children.pop())


def _split_negated_conjunction(parent: Tree) -> None:
    """In "but not" and "but also", only `but` is the conjunction."""
    for index, child in reversed(list(enumerate(parent.children))):
        if child.label == "CONJP" and child.children[0].label == "CC":
            parent.children[index : index + 1] = child.children


def _starts_wh(tree: Tree) -> bool:
    return tree.words()[0].label.startswith("W")


def _mark_subject(clause: Tree) -> None:
    children = clause.children
    at = next(
        (i for i, c in enumerate(children) if c.label.startswith(("VP", "VB", "MD")) or c.has("PRD")), None
    )
    if at is not None:
        nearest = (
            children[at + 1 :] if children[at].is_word or clause.label == "SINV" else children[:at][::-1]
        )
        if subject := next((c for c in nearest if c.label == "NP" and not c.has(*ADVERBIAL, "PRD")), None):
            subject.mark("SBJ")


def _group_brackets(parent: Tree) -> None:
    """Make each pair of brackets a PRN, and dissolve a PRN that only commas set off."""
    children = parent.children
    index = 0
    while index < len(children):
        child = children[index]
        if child.label == "PRN" and child.children and child.children[0].label not in ("-LRB-", ":"):
            for part in content(child.children):
                part.mark("REPORT" if _is_report(part) else "ADV")
            children[index : index + 1] = child.children
            continue
        if child.label == "-LRB-":
            end = _closing_bracket(children, index)
            if end and content(children[:index] + children[end + 1 :]):
                children[index : end + 1] = [phrase("PRN", children[index : end + 1])]
            elif (
                end and parent.label not in ("PRN", "LST", *CLAUSES, "FRAG") and not parent.has("SBJ", "ROOT")
            ):
                parent.children = [child, phrase(parent.label, children[index + 1 : end]), children[end]]
                parent.children = [*children[:index], *parent.children, *children[end + 1 :]]
                parent.label = "PRN"
                return
        index += 1


def _closing_bracket(children: list[Tree], start: int) -> int | None:
    depth = 0
    for index in range(start, len(children)):
        depth += (children[index].label == "-LRB-") - (children[index].label == "-RRB-")
        if depth == 0:
            return index if index > start + 1 else None
    return None


def _is_report(clause: Tree) -> bool:
    """Whether a clause is a subject and a verb of saying, without what was said."""
    if clause.label not in ("S", "SINV") or not any(c.label == "NP" for c in content(clause.children)):
        return False
    host = clause
    while inner := host.child("VP"):
        host = inner
    verb = verb_of(host)
    has_clause = any(c.label in ("S", "SBAR") and not c.has(*ADVERBIAL) for c in content(host.children))
    is_traced = any(c.label in ("S", "SBAR") and c.trace == "*T*" for c in host.children)
    return is_traced or (
        verb is not None and not has_clause and not bases(verb.text).isdisjoint(SPEECH_VERBS)
    )


def mark_quotes(clause: Tree) -> None:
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
    elif not clause.has("REPORT") and _is_report(clause):
        start = next((i for i, c in enumerate(children) if c.has("SBJ") or c.label == "VP"), 0)
        quotes = [c for c in content(children[:start]) if c.label in (*CLAUSES, "FRAG") or c.has("TPC")]
        if quotes and not quotes[0].has(*ADVERBIAL):
            quotes[0].mark("QUOTE")


def mark_finiteness(clause: Tree) -> None:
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


def reshape(parent: Tree) -> None:
    """Parents first, after traces and finiteness."""
    if parent.label == "S":
        _merge_main_clause(parent)
    if parent.label == "VP":
        _lower_into_verb_phrase(parent)
    if parent.label in ("VP", "PP", "SBAR"):
        _split_small_clauses(parent)
    if parent.label in ("NP", "NML", "WHNP"):
        mark_bare_relatives(parent)
        _flatten_noun_phrase(parent)
    if parent.label in ("S", "SINV") and (
        parent.has("REPORT") or any(c.has("QUOTE") for c in parent.children)
    ):
        _lift_adjuncts(parent)
    for child in parent.children:
        if child.label == "SBAR" and child.text.startswith(("what ", "whatever ", "whoever ")):
            verb = verb_of(parent) if parent.label == "VP" else None
            child.mark(*([] if verb and takes_questions(verb.text) else ["NOM"]))


def _merge_main_clause(parent: Tree) -> None:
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


def _lower_into_verb_phrase(parent: Tree) -> None:
    """What follows an auxiliary's verb phrase belongs to it. An adverb before it does so only after "to"."""
    children = parent.children
    inner = [child for child in content(children) if child.label == "VP"]
    if len(inner) != 1 or not children[0].is_word or parent.child(*CONJUNCTIONS):
        return
    at, verb = children.index(inner[0]), verb_of(inner[0])
    if verb in inner[0].children:
        inner[0].children += children[at + 1 :]
        del children[at + 1 :]
        if children[0].label == "TO" and children[at - 1].label in ("ADVP", "RB"):
            inner[0].children.insert(0, children.pop(at - 1))
        elif children[0].label != "TO" and inner[0].children[0].label in ("ADVP", "RB"):
            children.insert(at, inner[0].children.pop(0))


def _split_small_clauses(parent: Tree) -> None:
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


def _flatten_noun_phrase(tree: Tree) -> None:
    """CCGbank's nouns branch to the right, and modifiers after a noun attach above its determiner."""
    children = tree.children
    for index in range(len(children) - 1, 1, -1):
        if children[index].label in ("VP", "ADJP") and children[index - 1].label == "ADVP":
            children[index].children.insert(0, children.pop(index - 1))
    if any(child.label in CONJUNCTIONS for child in children) and tree.child("NP", "NML"):
        if children[0].label in ("DT", "PRP$", "JJ", "CD", "VBN") and children[0].text not in _CORRELATIVES:
            for child in children:
                child.label = "NML" if child.label == "NP" and not is_possessive(child) else child.label
        return
    index = 0
    while index < len(children):
        child, later = children[index], children[index + 1 : index + 2]
        is_inner = child.label == "NML" or (child.label == "NP" and _is_inside_base(children, index))
        if is_inner and not is_possessive(child) and not _is_coordinated(child):
            is_head = not any(c.label in NOUNS for c in children[index + 1 :])
            if is_head or all(c.label in _PREMODIFIERS for c in child.children):
                children[index : index + 1] = child.children
                continue
        if is_inner and _is_coordinated(child) and not is_possessive(child):
            child.label = "NML"
        if _is_base(child) and later and _is_name_in_apposition(later[0]):
            name = later[0]
            while name.children[0].label == "NP" and not is_possessive(name.children[0]):
                name = name.children[0]
            name.children[:0] = children.pop(index).children
            continue
        index += 1
    for index, child in enumerate(children):
        if (
            index
            and child.label == "SBAR"
            and child.words()[0].text in ("that", "whether")
            and child.child("IN")
        ):
            child.mark("NOUN_COMPLEMENT")
        if index and child.label == "PP" and holds_gap(child):
            child.mark("NOUN_COMPLEMENT")
        if index == 1 and child.has("NOUN_COMPLEMENT") and _is_base(children[0]):
            children[:1] = children[0].children
            break


def _is_inside_base(children: list[Tree], index: int) -> bool:
    """Whether an NP is only a part of a base noun phrase, as some treebanks bracket them."""
    if children[index].functions:
        return False
    before, after = children[:index], children[index + 1 : index + 2]
    has_premodifier = any(c.label in ("DT", "PRP$", "JJ", "VBN", "ADJP", "CD", *NOUNS) for c in before[-1:])
    return has_premodifier or any(c.label in (*NOUNS, "JJ", "VBG", "VBN") for c in after)


def _is_coordinated(tree: Tree) -> bool:
    return any(child.label in (*CONJUNCTIONS, ",") for child in tree.children)


def _is_base(tree: Tree) -> bool:
    is_plain = tree.label == "NP" and not tree.is_empty and not _is_coordinated(tree)
    return is_plain and tree.children[-1].label in NOUNS


def _is_name_in_apposition(tree: Tree) -> bool:
    is_plain = tree.label == "NP" and not tree.has(*ADVERBIAL) and not tree.is_empty
    return is_plain and tree.words()[0].label in (*NOUNS, "CD", "JJ", "VBG")


def _lift_adjuncts(clause: Tree) -> None:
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
