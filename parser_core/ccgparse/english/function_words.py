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
# A determiner and a concept in one word.
QUANTIFIERS = {
    f"{some}{one}": (some, concept)
    for some in ("some", "any", "every", "no")
    for one, concept in (("one", "person"), ("body", "person"), ("thing", "entity"), ("where", "location"))
} | {"none": ("no", "entity"), "no-one": ("no", "person"), "all": ("all", "entity")}
AMOUNTS = _table({"+": "many much most numerous", "-": "few"})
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
# What follows these verbs does happen, so it is no mere proposition.
IMPLICATIVES = word_set(
    "begin start continue keep finish manage stop happen make let help see hear watch use have get quit"
)
# Their object is only the subject of what follows.
RAISING_TO_OBJECT = word_set("want expect need like believe consider have get")
OF_TIME = word_set("when while as until till since once before after")
CONDITIONS = word_set("if whenever provided providing should had were")
DISCOURSE_RELATIONS = _table(
    {
        "CONTINUATION": "and . ? ! ; : , - --",
        "CONTRAST": "but yet although though whereas",
        "EXPLANATION": "because 'cause",
        "RESULT": "so",
    }
)
# They bear on focus, degree or discourse, which the notation leaves out.
UNSAID = word_set(
    """also too either both neither yet still just even already very really so quite right well else please
    and but or nor then however such ever anymore the a an as"""
)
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
