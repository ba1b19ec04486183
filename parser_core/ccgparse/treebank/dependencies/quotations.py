"""A quotation and the clause after it that names its speaker.

The teacher hangs a quotation that is no statement on the verb in any of a dozen ways, so the marks decide.
"""

from ccgparse.treebank.dependencies.tokens import SUBJECTS, Token
from ccgparse.treebank.penn import PennTree, phrase

_OPENING, _CLOSING = ('"', "“", "``"), ('"', "”", "''")


def cut_off_quotation(tokens: list[Token]) -> None:
    """If the sentence is a quotation and its report, make two trees of them. `tokens` has the marks too."""
    end = next((token.index for token in tokens[2:-2] if token.text in _CLOSING), 0)
    if tokens[0].text not in _OPENING or not end:
        return
    is_ended = tokens[end - 1].text in (",", "?", "!", "—", "…") or tokens[end + 1].text == ","
    said = [token for token in tokens[:end] if token.is_spoken]
    report = [token for token in tokens[end:] if token.is_spoken]
    verbs = [token for token in report if token.head not in report]
    if not (is_ended and said and len(verbs) == 1 and verbs[0].is_verb):
        return
    is_resumed = any(token.text in _OPENING for token in tokens[end + 1 : verbs[0].index])
    if is_resumed or not _find_speaker(verbs[0], end):
        return
    tops = [token for token in said if token.head not in said]
    top = max(tops, key=lambda token: (token.is_verb, token.relation == "ccomp", token.relation != "intj"))
    for root in (top, *verbs):
        root.detach()
    for other in tops:
        if other is not top:
            other.move(top, "advmod" if other.relation in (*SUBJECTS, "dobj") else other.relation)


def _find_speaker(verb: Token, end: int) -> bool:
    """After "said", the teacher may take the speaker for an object."""
    own = [token for token in verb.dependents if token.index > end]
    if verb.base == "be" or any(token.relation in ("ccomp", "mark") for token in own):
        return False
    if own and own[0].index > verb.index and own[0].relation == "dobj" and verb.is_finite:
        own[0].relation = "nsubj" if not any(token.relation in SUBJECTS for token in own) else "dobj"
    return any(token.relation in SUBJECTS for token in own)


def with_quotation(quotation: PennTree, report: PennTree) -> PennTree:
    clause = report
    while clause.children[0].label in ("S", "SQ") and not clause.child("VP"):  # the first of several
        clause = clause.children[0]
    if clause.label == "SQ":  # by itself, "said Ada" looks like a question
        clause.label, clause.children[0] = "SINV", phrase("VP", clause.children[:1])
    quotation.mark("QUOTE")
    clause.children.insert(0, quotation)
    return report
