"""Universal Dependencies' parts of speech, from Penn tags."""

_PENN_TAGS = {
    "ADJ": "JJ JJR JJS AFX",
    "ADP": "IN RP",
    "ADV": "RB RBR RBS WRB",
    "AUX": "MD",
    "CCONJ": "CC",
    "DET": "DT PDT WDT",
    "INTJ": "UH",
    "NOUN": "NN NNS",
    "NUM": "CD LS",
    "PART": "POS TO",
    "PRON": "PRP PRP$ WP WP$ EX",
    "PROPN": "NNP NNPS ADD",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP",
    "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}
_USUAL = {penn: tag for tag, listed in _PENN_TAGS.items() for penn in listed.split()}
PENN_TAGS = frozenset([*_USUAL, "FW", "GW", "XX"])
_PRONOUNS = [first + last for first in ("any", "every", "no", "some") for last in ("body", "one", "thing")]
_BY_LEMMA = {("VERB", "be"): "AUX", ("ADV", "not"): "PART", ("NOUN", "%"): "SYM"} | {
    ("NOUN", lemma): "PRON" for lemma in _PRONOUNS
}
_BEFORE_VERBS = ("have", "do")
DECIDING_LEMMAS = frozenset([*_BEFORE_VERBS, *(lemma for _, lemma in _BY_LEMMA)])


def universal_tag(pos: str, lemma: str, *, takes: str, is_phrase: bool) -> str:
    """`takes` is the atom that the word's first argument yields, if that is on its right."""
    tag = _USUAL.get(pos, "X")
    if takes == "S" and (pos == "IN" or (tag == "VERB" and lemma in _BEFORE_VERBS)):
        return "SCONJ" if pos == "IN" else "AUX"
    if pos == "TO" and takes not in ("S", ""):
        return "ADP"
    if tag == "DET" and (is_phrase or takes == "S"):
        return "PRON"
    return _BY_LEMMA.get((tag, lemma), tag)
