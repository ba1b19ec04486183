"""What English function words mean, in the Parallel Meaning Bank's terms. All are in lower case."""

from ccgparse.english.words import word_set


def _table(rows: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in rows.items() for word in words.split()}


SPEAKERS = _table(
    {
        "speaker": "i me my mine myself we us our ours ourselves 's",
        "hearer": "you your yours yourself yourselves thou thee thy",
    }
)
# By the concept that each stands for until it is resolved.
PRONOUNS = _table(
    {
        "male": "he him his himself",
        "female": "she her hers herself",
        "entity": "it its itself this that these those",
        "person": "they them their theirs themselves",
    }
)
DEMONSTRATIVES = word_set("this that these those")
DEFINITE = DEMONSTRATIVES | {"the", "both"}
UNIVERSAL = word_set("every each all whatever whoever whichever")
NEGATIVE = word_set("no neither")
ARTICLES = word_set("a an the")
# These say no more than their quantifier does.
PLAIN_DETERMINERS = ARTICLES | DEMONSTRATIVES | UNIVERSAL | NEGATIVE | {"", "some", "any", "whose"}
# What these mean lies wholly in how the rest is put together.
GRAMMATICAL = ARTICLES | word_set(
    "some any this that these those there it who whom which and but yet plus rather 's"
)
DENIALS = word_set("not n't never no nobody nothing none nowhere neither nor without") | {"no longer"}
PERSONS = word_set("person people")
# A determiner and a concept in one word.
QUANTIFIERS = {
    f"{some}{one}": (some, concept)
    for some in ("some", "any", "every", "no")
    for one, concept in (("one", "person"), ("body", "person"), ("thing", "entity"), ("where", "location"))
} | {
    "none": ("no", "entity"),
    "no-one": ("no", "person"),
    **dict.fromkeys(["all", "each"], ("all", "entity")),
}
AMOUNTS = _table({"+": "many much most numerous", "-": "few"})
COUNTING = word_set("many much most numerous few several lot lots plenty some half more little")
PROPORTIONS = word_set(
    "half third quarter fifth percent cent majority minority fraction share proportion rest"
)
PARTITIVES = word_set("one some any many most few several all each none")  # before "of"
# With one of these, what is said of several things may hold of none of them alone.
COLLECTIVE = word_set(
    """together jointly between among other another same different similar alike equal respectively meet
    gather assemble collide marry married divorce agree disagree differ mix combine compare connect link
    unite merge separate share surround outnumber form total weigh cost friend sibling brother sister twin
    partner rival neighbour neighbor colleague enemy"""
)
# To do these to something is to do them.
OBJECT_IS_OPTIONAL = word_set(
    "eat read write sing cook bake play ride drive paint draw study teach hunt climb knit sew type dance win"
)
# These tell of a moment, so one such event is before another just if that one is after it.
MOMENTARY = word_set("leave arrive die win lose finish start begin stop resign return reach sign land wake")
PLENTY = word_set("lot lots plenty")  # before "of"
TITLES = word_set("mr mrs ms miss dr prof sir")
# The concept that is asked for, and its role where the clause has no gap for it.
QUESTIONS = {
    **dict.fromkeys(["who", "whom", "whose", "whoever"], ("person", "Theme")),
    "where": ("location", "Location"),
    "when": ("time", "Time"),
    "why": ("reason", "Causer"),
    "how": ("manner", "Manner"),
}

MODALS = _table({"POS": "can ca could may might", "NEC": "must should ought need"})
FUTURE = word_set("will wo 'll shall sha would 'd")
# A negation after one of these lies inside it: "must not".
ABOVE_NEGATION = word_set("must should may might ought")
# Their object is only the subject of what follows.
RAISING_TO_OBJECT = word_set("want expect need like believe consider have get")
OF_TIME = word_set("when while as until till since once before after")
CONDITIONS = word_set("if unless whenever provided providing should had were") | {"only if"}
DISCOURSE_RELATIONS = _table(
    {
        "CONTINUATION": "and . ? ! ; : , - --",
        "CONTRAST": "but yet although though whereas",
        "EXPLANATION": "because 'cause",
        "RESULT": "so",
    }
)
# They only join or introduce other words, or echo a negation.
UNSAID = word_set("either both neither and but or nor yet ever anymore please the a an as")
MAYBE = word_set("maybe perhaps probably possibly")
# A place by its relation to a thing, and whether the place comes first.
PLACES = {
    **dict.fromkeys(["under", "beneath", "below", "underneath"], ("SZP", False)),
    "above": ("SZP", True),
    **dict.fromkeys(["near", "beside"], ("APX", True)),
    "behind": ("SXN", True),
    "inside": ("STI", True),
}
# A day by its distance from today.
DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
