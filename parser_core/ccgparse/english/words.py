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
