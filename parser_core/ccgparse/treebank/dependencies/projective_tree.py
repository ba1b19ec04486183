"""A dependency tree made projective, with its wh-phrases moved to the clauses that they open."""

from collections.abc import Sequence

from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.dependencies.mending import add_parasitic_gap, mend
from ccgparse.treebank.dependencies.quotations import cut_off_quotation
from ccgparse.treebank.dependencies.shared_heads import join_modals, share_object
from ccgparse.treebank.dependencies.tokens import SUBJECTS, Token
from ccgparse.treebank.penn import PennTree

_TAGS = {"HYPH": ":", "NFP": ":", "ADD": "NNP", "XX": "FW", "_SP": "SYM", "AFX": "JJ"}
_MARKS = (
    {",": ",", ";": ":", "“": "``", "”": "''"} | dict.fromkeys("([{", "-LRB-") | dict.fromkeys(")]}", "-RRB-")
)
_DASHES = frozenset("-–‐/")  # as symbols, the converter would join them to their neighbours
_INSIDE_WH_PHRASE = ("det", "poss", "amod", "nummod", "quantmod", "compound")


def make_leaves(words: Sequence[str], tags: Sequence[str]) -> list[PennTree]:
    tagged = zip(words, correct_tags(words, tags), strict=True)
    return [PennTree(":" if word in _DASHES else _TAGS.get(tag, tag), word=word) for word, tag in tagged]


def correct_tags(words: Sequence[str], tags: Sequence[str]) -> list[str]:
    """Brackets and commas are what they look like; spaCy often calls square brackets unknown words."""
    return [_MARKS.get(word, tag) for word, tag in zip(words, tags, strict=True)]


def link(leaves: list[PennTree], heads: Sequence[int], relations: Sequence[str]) -> list[Token]:
    """The root of the tree of all words but punctuation. An opening quotation has a root of its own."""
    before = ["", *(leaf.word for leaf in leaves)]
    tokens = [Token(index, leaf, relations[index], before[index]) for index, leaf in enumerate(leaves)]
    spoken = [token for token in tokens if token.is_spoken]
    for token in spoken:
        head = heads[token.index]
        while not tokens[head].is_spoken and heads[head] != head:
            head = heads[head]
        if head != token.index and tokens[head].is_spoken:
            token.move(tokens[head], token.relation)
    roots = [token for token in spoken if token.head is None]
    if not roots:
        raise ConversionError("no words")
    for extra in roots[1:]:
        extra.move(roots[0], "dep")
    cut_off_quotation(tokens)
    for token in spoken:
        mend(token)
    for words in zip(tokens, tokens[1:], tokens[2:], strict=False):
        join_modals(*words)
    for token in reversed(spoken):
        share_object(token)
    for token in spoken:
        if token.tag.startswith("W") and token.relation not in ("mark", "joined"):
            _front_wh_phrase(token)
    _make_projective(spoken)
    return [token for token in spoken if token.head is None]


def _front_wh_phrase(top: Token) -> None:
    word = top
    while top.head and _is_inside_wh_phrase(top, top.head):
        top = top.head
    clause = top.head
    if clause is None or clause.index < word.index:
        return
    if word.text == "what" and top.index < word.index and top.relation != "prep":  # it has stayed in place
        return
    while clause.head and word.index < clause.head.index < clause.index and clause.relation != "conj":
        clause = clause.head
    if clause.is_verb and not clause.find("wh") and top.head:
        inner = top.head.find("ccomp")
        if inner and _lacks_subject(inner) and top.head.find(*SUBJECTS) and not _is_only_subject(top):
            inner.gaps.append("nsubj")  # "who do you think will win", whatever "who" was hung on
        else:
            top.head.gaps.append(top.relation)
            if top.relation == "dobj":
                add_parasitic_gap(top.head)
        relation = top.relation
        top.move(clause, "wh")
        if relation in ("dobj", "pobj"):
            _add_gaps_to_conjuncts(clause)


def _add_gaps_to_conjuncts(verb: Token) -> None:
    """In "a college that you applied to but did not attend", each verb phrase lacks the same phrase."""
    for part in (verb, *verb.conjuncts()) if verb.find("conj") else ():
        if part is not verb and (not part.is_verb or part.find(*SUBJECTS)):
            return
        if not _holds_gap(part):
            stranded = next((t for t in part.dependents if t.relation == "prep" and not t.dependents), None)
            if stranded or not part.find("dobj", "attr", "acomp", "ccomp", "xcomp", "auxpass"):
                (stranded or part).gaps.append("pobj" if stranded else "dobj")


def _holds_gap(token: Token) -> bool:
    return bool(token.gaps) or any(_holds_gap(t) for t in token.dependents if t.relation != "conj")


def _lacks_subject(clause: Token) -> bool:
    return clause.is_finite and not (clause.find(*SUBJECTS, "wh", "attr") or clause.gaps)


def _is_only_subject(token: Token) -> bool:
    siblings = token.head.dependents if token.head else []
    return [other for other in siblings if other.relation in SUBJECTS] == [token]


def _is_inside_wh_phrase(token: Token, head: Token) -> bool:
    if head.is_verb and head.relation != "prep":
        return False
    if token.relation == "pcomp" and not token.is_verb and head.relation == "prep":
        token.relation = "pobj"  # the scheme calls the noun of "in what year" a clause
    if token.relation in ("pobj", "prep"):  # "in which", "some of which"; not a stranded preposition
        is_partitive = token.text == "of" and head.relation in (*SUBJECTS, "dobj")
        return head.index < token.index and (token.relation == "pobj" or is_partitive)
    return token.relation in _INSIDE_WH_PHRASE or (token.text == "how" and token.relation == "advmod")


def _make_projective(tokens: list[Token]) -> None:
    """Lift each arc that crosses another to its head's head."""
    places = {token.index: place for place, token in enumerate(tokens)}
    changed = True
    while changed:
        changed = False
        for token in tokens:
            head = token.head
            if head is None or head.head is None:
                continue
            low, high = sorted((token.index, head.index))
            between = tokens[places[low] + 1 : places[high]]
            if any(other.head not in (head, token) and head not in other.ancestors() for other in between):
                token.move(head.head, token.relation)
                changed = True
