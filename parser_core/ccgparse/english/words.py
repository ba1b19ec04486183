"""Small classes of words, in lower case."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


MONTHS = word_set(
    "january february march april may june july august september october november december "
    "jan. feb. aug. sept. oct. nov. dec."
)
TIMES = MONTHS | word_set(
    "monday tuesday wednesday thursday friday saturday sunday year month week day night morning evening "
    "afternoon hour minute decade century"
)
# Nouns whose relative clause may lack nothing: "the day she left".
ADVERBIAL_NOUNS = word_set("way ways time times day days year years moment reason place night week")

INDEFINITES = frozenset(f"{some}{one}" for some in ("some", "any", "every", "no") for one in ("one", "body"))
RELATIVE_PRONOUNS = ("that", "which", "who", "whom")
RELATIVE_WORDS = (*RELATIVE_PRONOUNS, "whose")
COORDINATORS = ("and", "but", "or", "nor")
CORRELATIVES = ("both", "either", "neither")
# With the feature that each gives its clause.
COMPLEMENTISERS = {"that": "em", "whether": "qem", "if": "qem", "for": "for"}
# At the start of a clause, these put the auxiliary before the subject.
INVERTING = word_set("so nor neither never not only rarely seldom little hardly")
# A noun with one of these is the subject of the infinitive after it: "the first to leave".
RANKS = word_set("first second third fourth last next only")
# A subject and its verb in one word, when typed with no apostrophe.
FUSED_CONTRACTIONS = word_set(
    "its im youre theyre hes shes thats theres ive youve weve theyve youll theyll itll youd theyd"
)
NEGATIONS = ("not", "n't", "n’t", "nt")
BEFORE_A_PARASITIC_GAP = ("without", "before", "after")
# These can be all that follows "be".
PLACE_ADVERBS = word_set(
    """abroad ahead alone apart around away back behind down downstairs everywhere here home in inside nearby
    now off on out outside over there together underway up upstairs"""
)
# The conjunctions that mean "and". The last word of "as well as" is the one that joins.
ADDING = ("and", "&", "as", "plus")
