"""The phrase that each word heads."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ccgparse.english.verbs import SPEECH_VERBS, TAKING_A_HEARER, intransitives
from ccgparse.english.words import INVERTING, RANKS, TIMES
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.dependencies.projective_tree import link, make_leaves
from ccgparse.treebank.dependencies.punctuation import insert_punctuation
from ccgparse.treebank.dependencies.quotations import with_quotation
from ccgparse.treebank.dependencies.tokens import AUXILIARIES, SUBJECTS, Token
from ccgparse.treebank.penn import PennTree, phrase, trace

_YEAR = re.compile(r"(1\d|20)\d\ds?")
_PREMODIFIERS = ("amod", "compound", "nummod", "nmod", "quantmod", "det", "predet", "poss")
_NOMINAL = ("dobj", "pobj", "attr", "appos", "npadvmod", "nsubj", "nsubjpass", "expl", "poss")
_PREPOSITIONAL = ("prep", "agent")
_FUNCTIONS = {
    **dict.fromkeys(SUBJECTS, "SBJ"),
    **dict.fromkeys(("attr", "acomp", "oprd"), "PRD"),
    "advcl": "ADV",
    "xcomp": "CLR",
    "appos": "APPOSITIVE",
    "conj": "CONJUNCT",
}


def tree_from_dependencies(
    words: Sequence[str], tags: Sequence[str], heads: Sequence[int], relations: Sequence[str]
) -> PennTree:
    """A Penn-style tree with traces for wh-phrases. The root is its own head."""
    leaves = make_leaves(words, tags)
    *quotation, tree = map(_sentence, link(leaves, heads, relations))
    tree = with_quotation(quotation[0], tree) if quotation else tree
    insert_punctuation(tree, leaves)
    if tree.words() != leaves:
        raise ConversionError("the dependencies do not make phrases")
    return tree


def _sentence(root: Token) -> PennTree:
    tree = _build(root)
    return phrase("FRAG", [tree]) if tree.is_word else tree


def _build(token: Token) -> PennTree:
    role = token.role
    has_clause = token.find(*SUBJECTS, *AUXILIARIES, "wh", "mark") is not None
    if token.relation in ("cc", "preconj"):
        return _conjunction(token)
    if token.cluster:
        return phrase("VP", [_coordinated(token, "NP"), *map(_build, token.cluster)])
    has_clause |= token.tag == "VBG" and role in _NOMINAL and token.find("dobj") is not None
    if has_clause and not token.is_verb and not token.find(*AUXILIARIES, "wh", "dobj", "ccomp"):
        tree = _verbless_clause(token)
    elif has_clause or (token.is_verb and role not in (*_PREMODIFIERS, *_PREPOSITIONAL, *_NOMINAL, "acomp")):
        tree = _clause(token)
    else:
        tree = _coordinated(token, _label(token, role))
    if function := _FUNCTIONS.get(token.relation):
        tree.mark(function)
    if token.relation == "npadvmod" and token.head and (token.head.is_verb or token.index > token.head.index):
        tree.mark("TMP" if token.tag != "NNP" or _is_time(token) else "VOC")
    if tree.label == "PP" and not (token.dependents or token.gaps) and token.head and token.head.tag == "VBN":
        tree.children.append(trace("NP", "*"))  # "was dealt with"
    if tree.label == "PP" and (noun := token.find("pobj")) and _is_time(noun):
        tree.mark("TMP")
    return tree


def _verbless_clause(predicate: Token) -> PennTree:
    """As in "made [us proud]" and "if necessary"."""
    left, _ = _sides(predicate, predicate.dependents)
    cut = max((i + 1 for i, token in enumerate(left) if token.relation in (*SUBJECTS, "mark")), default=0)
    del predicate.dependents[:cut]
    parts = [_opener(token) if token.relation == "mark" else _build(token) for token in left[:cut]]
    start = max((i + 1 for i, token in enumerate(left[:cut]) if token.relation == "mark"), default=0)
    rest = _coordinated(predicate, _label(predicate, "oprd"))
    rest.mark("PRD")
    clause = phrase("S", [*parts[start:], rest])
    return phrase("SBAR", [*parts[:start], clause]) if start else clause


def _is_time(token: Token) -> bool:
    return token.text.removesuffix("s") in TIMES or _YEAR.fullmatch(token.text) is not None


def _conjunction(token: Token) -> PennTree:
    if not token.dependents and token.tag == "CC":
        return token.leaf
    return phrase("CONJP", _words_under(token))


def _words_under(token: Token) -> list[PennTree]:
    left, right = _sides(token, token.dependents)
    return [
        word
        for part in (*left, token, *right)
        for word in ([part.leaf] if part is token else _words_under(part))
    ]


def _label(token: Token, role: str) -> str:
    is_noun = token.tag.startswith(("NN", "PRP", "WP", "EX", "FW", "$"))
    if token.find("pobj", "pcomp") or (role in _PREPOSITIONAL and not is_noun) or "pobj" in token.gaps:
        return "PP"
    if token.tag == "CD" and (token.find("quantmod", "compound") or role == "nummod"):
        return "QP"
    if role in _PREMODIFIERS and role != "poss":
        return "NML" if is_noun or token.tag == "CD" else "ADJP"
    if is_noun or role in _NOMINAL or token.tag in ("CD", "DT", "WDT") or token.find("det"):
        return "NP"
    if token.tag == "UH":
        return "INTJ"
    return "ADJP" if token.tag.startswith(("JJ", "VB")) and role != "advmod" else "ADVP"


def _sides(token: Token, dependents: list[Token]) -> tuple[list[Token], list[Token]]:
    return [d for d in dependents if d.index < token.index], [d for d in dependents if d.index > token.index]


def _split_conjuncts(right: list[Token]) -> tuple[list[Token], list[Token], list[Token]]:
    """A head's own dependents on its right, the conjuncts and conjunctions, and what they all share."""
    conjuncts = [index for index, token in enumerate(right) if token.relation == "conj"]
    if not conjuncts:
        return right, [], []
    start = next(index for index, token in enumerate(right) if token.relation in ("cc", "conj"))
    return right[:start], right[start : conjuncts[-1] + 1], right[conjuncts[-1] + 1 :]


def _coordinated(token: Token, label: str) -> PennTree:
    left, right = _sides(token, token.dependents)
    if token.find("case") and right[-1:] == [token.find("case")]:
        token.dependents.remove(right[-1])
        return phrase("NP", [*_coordinated(token, "NP").children, right[-1].leaf])
    own, conjuncts, shared = _split_conjuncts(right)
    if token.shares_determiner:
        return _under_determiner(token, left, conjuncts, shared)
    openers = left[:1] if conjuncts and left and left[0].relation == "preconj" else []
    tree = _headed(token, label, left[len(openers) :], own)
    if not conjuncts:
        return tree
    if label in ("NP", "PP") and tree.is_word:
        tree = phrase(label, [tree])
    parts = [*map(_build, openers), tree, *map(_build, conjuncts)]
    label = "NML" if label == "QP" else label
    is_alike = label in ("NML", "ADJP") or all(p.label in (label, "CC", "CONJP") or p.is_word for p in parts)
    tree = phrase(label if is_alike else "UCP", parts)
    return phrase(label, [tree, *map(_build, shared)]) if shared else tree


def _under_determiner(
    noun: Token, left: list[Token], conjuncts: list[Token], shared: list[Token]
) -> PennTree:
    cut = max((i + 1 for i, token in enumerate(left) if token.relation in ("det", "poss")), default=0)
    nouns = _headed(noun, "NML", left[cut:], [])
    if conjuncts:
        *others, last = map(_build, conjuncts)  # a list is flat, so that its commas are seen to be marks
        nouns = phrase("NML", [nouns, *others, *(last.children if conjuncts[-1].find("conj") else [last])])
    if not cut:
        return nouns
    determiners = [_unwrapped(_build(token)) for token in left[:cut]]
    tree = phrase("NP", [*determiners, nouns])
    return phrase("NP", [tree, *map(_build, shared)]) if shared else tree


def _headed(token: Token, label: str, left: list[Token], right: list[Token]) -> PennTree:
    if not (left or right or token.gaps) and token.role in (*_PREMODIFIERS, "neg", "case") and label != "NP":
        return token.leaf
    if label == "QP":
        inner = [w for d in left for w in _words_under(d)]
        tree = phrase("QP", [*inner, token.leaf])
        if token.role in _PREMODIFIERS and not right:
            return tree
        left, label = [], "NP"
        base = [tree]
    else:
        base = [*map(_build, left), token.leaf]
    if label not in ("NP", "NML"):
        after = [
            d.leaf if d.tag in ("IN", "TO") and not (d.dependents or d.gaps) else _build(d) for d in right
        ]
        return phrase(label, [*base, *after, *_gaps(token)])
    if base[0].label in ("ADJP", "QP") and base[0].children[0].text == "a" and len(base) > 1:
        base[:1] = base[0].children  # a few
    base = list(map(_unwrapped, base))
    while right and (right[0].relation == "nummod" and not right[0].dependents):
        base.append(right.pop(0).leaf)
    if not right:
        return phrase(label, base)
    return phrase(label, [phrase("NP", base), *map(_build, right)])


def _unwrapped(tree: PennTree) -> PennTree:
    """A possessive pronoun is a determiner, not a phrase."""
    is_pronoun = len(tree.children) == 1 and tree.children[0].label in ("PRP$", "WP$")
    return tree.children[0] if is_pronoun else tree


def _gaps(token: Token) -> list[PennTree]:
    return [trace("NP", "*T*") for gap in token.gaps if gap in ("dobj", "pobj", "dative", "attr", "oprd")] + [
        trace("ADJP", "*T*", "PRD") for gap in token.gaps if gap == "acomp"
    ]


def _clause(verb: Token) -> PennTree:
    left, right = _sides(verb, verb.dependents)
    if right and right[-1].relation == "parataxis" and right[-1].find(*SUBJECTS) and not _reports(right[-1]):
        right[-1].relation = "conj"  # clauses that only a comma joins
    own, conjuncts, shared = _split_conjuncts(right)
    cut = max((i + 1 for i, token in enumerate(left) if token.relation in ("wh", "mark")), default=0)
    openers, left = left[:cut], left[cut:]
    splice = max((i + 1 for i, token in enumerate(left) if token.relation == "ccomp"), default=0)
    is_spliced = not _reports(verb) and not any(token.relation in SUBJECTS for token in left[:splice])
    spliced = left[:splice] if is_spliced else []
    others = [token for token in conjuncts if token.relation == "conj"]
    phrases = list(takewhile(lambda token: not token.find(*SUBJECTS, "wh", "mark"), others))
    are_clauses = phrases != others
    end = conjuncts.index(phrases[-1]) + 1 if phrases else 0  # of the verb phrases, which join first
    conjoined, conjuncts = conjuncts[:end] + ([] if are_clauses else shared), conjuncts[end:]
    tree = _simple_clause(verb, left[len(spliced) :], own, conjoined)
    have_openers = any(token.find("wh", "mark") for token in others)
    if are_clauses and not have_openers:
        tree = phrase("S", [tree, *map(_build, conjuncts + shared)])
    if spliced:
        tree = phrase("S", [*map(_build, spliced), tree])
    is_finite = tree.label != "VP" and verb.is_finite
    if openers:
        is_question = verb.role == "ROOT" or tree.label == "SQ"
        label = "SBARQ" if is_question and verb.find("wh") else "SBAR"
        tree = phrase(label, [*map(_opener, openers), tree])
    elif verb.relation in ("ccomp", "relcl", "acl", "pcomp") and is_finite and verb.head:
        tree = phrase("SBAR", [tree]) if verb.index > verb.head.index and tree.label == "S" else tree
    elif verb.relation == "relcl" and _lacks_object(verb):
        tree = phrase("SBAR", [tree])
    if are_clauses and have_openers:
        tree = phrase(tree.label, [tree, *map(_build, conjuncts + shared)])
    if verb.relation == "parataxis" and _reports(verb):
        tree.mark("REPORT")
    return tree


def _reports(verb: Token) -> bool:
    has_own_clause = any(d.relation == "ccomp" and d.index > verb.index for d in verb.dependents)
    verbs = TAKING_A_HEARER if verb.find("dobj") else SPEECH_VERBS
    return not has_own_clause and verb.base in verbs


def _lacks_object(verb: Token) -> bool:
    """Whether an infinitive after a noun has a gap for it: "a book to read", "a pen to write with"."""
    noun, marker = verb.head, verb.find(*AUXILIARIES)
    if noun is None or marker is None or marker.tag != "TO" or verb.find(*SUBJECTS, "conj"):
        return False
    if any(token.relation == "prep" and not token.dependents for token in verb.dependents):
        return True
    is_subject = any(token.tag == "JJS" or token.text in RANKS for token in (noun, *noun.dependents))
    is_whole = verb.find("dobj", "ccomp", "xcomp", "attr", "acomp", "oprd", "auxpass") is not None
    return not (is_subject or is_whole) and verb.base not in intransitives()


def _opener(token: Token) -> PennTree:
    if token.relation == "mark":
        token.leaf.label = "IN"
        return token.leaf if not token.dependents else phrase("ADVP", _words_under(token))
    tree = _build(token)
    if token.relation != "wh" or token.head is None:
        return tree
    is_adverbial = token.tag in ("WRB", "RB") or (
        token.tag.startswith("JJ") and token.text not in ("many", "much")
    )
    label = "WHPP" if tree.label == "PP" else "WHADVP" if is_adverbial else "WHNP"
    if {"advmod", "npadvmod", "prep"} & set(token.head.gaps) and label == "WHNP":
        label = "WHADVP"
    return phrase(label, tree.children or [tree])


def _simple_clause(verb: Token, left: list[Token], own: list[Token], conjoined: list[Token]) -> PennTree:
    """Subject, auxiliaries and verb, with any verb phrases that are coordinated with the verb's."""
    subject = next((token for token in reversed(left) if token.relation in SUBJECTS), None)
    auxiliary = next((token for token in left if token.relation in AUXILIARIES), None)
    if subject and auxiliary and auxiliary.index < subject.index:
        at = left.index(subject) + 1
        before = [part for t in left[:at] for part in (t.leaves if t is auxiliary else [_build(t)])]
        is_question = verb.find("wh") or not any(token.text in INVERTING for token in left[:at])
        label = "SQ" if is_question and verb.relation != "advcl" else "SINV"
        return phrase(label, [*before, _verb_phrase(verb, left[at:], own, conjoined)])
    if subject is None and auxiliary is None and (inverted := _inverted_subject(verb, own)):
        return _inverted_clause(verb, left, own + conjoined, inverted)
    start = left.index(subject) + 1 if subject else left.index(auxiliary) if auxiliary else len(left)
    is_embedded = verb.role != "ROOT" or verb.relation == "conj"
    if subject is None and is_embedded:
        start = 0
    if subject:
        for extra in (
            token for token in verb.dependents if token is not subject and token.relation in SUBJECTS
        ):
            extra.relation = "attr" if extra.index > verb.index else "npadvmod"
    predicate = _verb_phrase(verb, left[start:], own, conjoined)
    is_reduced = verb.relation == "acl" and auxiliary is None
    if subject is None and (verb.relation == "conj" or is_reduced) and not verb.find("wh", "mark"):
        predicate.mark(*(["IMP"] if is_reduced and verb.tag == "VB" else []))  # "Note: keep it short"
        return predicate
    moved = [trace("NP", "*T*", "SBJ")] if set(verb.gaps) & set(SUBJECTS) else []
    clause = phrase("S", [*map(_build, left[:start]), *moved, predicate])
    if subject is None and verb.tag == "VB" and (auxiliary is None or auxiliary.text == "do"):
        clause.mark(*(["IMP"] if verb.relation not in ("xcomp", "ccomp") else []))
        if auxiliary:
            auxiliary.leaf.label = "VB"
    return clause


def _inverted_subject(verb: Token, right: list[Token]) -> Token | None:
    subject = next((token for token in right if token.relation in SUBJECTS), None)
    if subject is None and verb.base == "be" and verb.role == "ROOT" and verb.is_finite:
        subject = next((token for token in right if token.relation == "attr"), None)
        if subject and set(verb.gaps) & set(SUBJECTS):  # "What is X" is read as inverted
            verb.gaps = ["attr"]
    return subject


def _inverted_clause(verb: Token, left: list[Token], right: list[Token], subject: Token) -> PennTree:
    for token in right:
        token.relation = (
            "nsubj" if token is subject else "attr" if token.relation in SUBJECTS else token.relation
        )
    before, after = list(map(_build, left)), list(map(_build, right))
    if verb.find("wh") or not left or left[-1].relation in ("cc", "intj", "advcl"):
        wh = verb.find("wh")
        if wh and verb.gaps == ["advmod"] and wh.text != "why" and not verb.find("attr", "acomp"):
            verb.gaps = ["attr" if wh.tag == "WRB" else "acomp"]  # "Where is X", "How long is X"
        if verb.gaps and right[0] is subject and after[1:] and all(tree.label == "PP" for tree in after[1:]):
            after = [phrase("NP", [phrase("NP", after[0].children), *after[1:]], "SBJ")]
        is_condition = verb.relation == "advcl" and wh is None
        return phrase("SINV" if is_condition else "SQ", [*before, *verb.leaves, *after, *_gaps(verb)])
    if not _reports(verb) and before[-1].label != "ADVP":
        before[-1].mark("PRD")
    return phrase("SINV", [*before, phrase("VP", verb.leaves), *after])


def _verb_phrase(verb: Token, left: list[Token], own: list[Token], conjoined: list[Token]) -> PennTree:
    auxiliaries = [token for token in left if token.relation in AUXILIARIES]
    other = next((token for token in conjoined if token.relation == "conj"), None)
    if other and not _shares_auxiliary(other, auxiliaries, verb):
        return phrase("VP", [_verb_phrase(verb, left, own, []), *map(_build, conjoined)])
    if not auxiliaries:
        return phrase("VP", [*map(_build, left), *verb.leaves, *map(_build, own), *_gaps(verb)])
    first = left.index(auxiliaries[0])
    second = left.index(auxiliaries[1]) if auxiliaries[1:] else len(left)
    inner = _verb_phrase(verb, left[second:], own, conjoined)
    between = map(_build, left[first + 1 : second])
    return phrase("VP", [*map(_build, left[:first]), *auxiliaries[0].leaves, *between, inner])


def _shares_auxiliary(conjunct: Token, auxiliaries: list[Token], verb: Token) -> bool:
    """Whether a conjoined verb phrase is under the first of these auxiliaries."""
    tag = (conjunct.find(*AUXILIARIES) or conjunct).tag
    below = {token.tag for token in (*auxiliaries[1:], verb)}
    return bool(auxiliaries) and tag in below
