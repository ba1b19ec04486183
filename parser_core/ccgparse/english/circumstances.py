"""Which words say when, where, how, why and how much. They are in lower case, and nouns and verbs are lemmas.

They are the commonest of their kinds in the model-labelled text, with their near synonyms.
"""

from enum import IntEnum

from ccgparse.english.words import TIMES, word_set


class Kind(IntEnum):
    UNLISTED, TIME, PLACE, MANNER, CAUSE, PURPOSE, AMOUNT, OTHER = range(8)


def _table(rows: dict[Kind, str]) -> dict[str, Kind]:
    return {word.replace("_", " "): kind for kind, words in rows.items() for word in words.split()}


# An adverb that is not here or among those that speak of the whole clause says how.
ADVERB_KINDS = _table(
    {
        Kind.TIME: """when now then still always already often currently ever yet first ago later usually
            recently sometimes long previously soon longer before once immediately originally initially
            eventually earlier finally meanwhile anymore prior normally early late lately ultimately since
            frequently historically repeatedly regularly next occasionally nowadays subsequently rarely
            seldom forever twice briefly shortly last suddenly newly constantly temporarily afterwards
            afterward after daily weekly monthly yearly annually overnight presently again never today
            tonight tomorrow yesterday formerly someday sometime anytime sooner thereafter beforehand
            permanently asap promptly instantly simultaneously typically no_longer so_far at_first at_last
            at_once right_now right_away""",
        Kind.PLACE: """where here there home online outside inside elsewhere somewhere anywhere everywhere
            nowhere above below overseas abroad worldwide nearby locally nationally nationwide herein
            upstairs downstairs indoors outdoors downtown underground overhead aboard ashore""",
        Kind.CAUSE: "why therefore thus hence consequently as_a_result",
        Kind.AMOUNT: """much more most less little enough greatly significantly slightly completely totally
            entirely fully partly partially somewhat considerably substantially a_lot a_bit a_little""",
        Kind.OTHER: """so surely respectively no yes please either neither both all each rather however
            though maybe perhaps overall regardless anyways somehow personally primarily generally of_course
            at_least at_all in_fact for_example for_instance in_addition in_general as_well by_the_way""",
        Kind.MANNER: "how well better best hard together fast alone right wrong fine",
    }
)
# Before a noun phrase that is no time.
PREPOSITION_KINDS = _table(
    {
        Kind.TIME: "after before during since until till til following upon prior_to ahead_of pending",
        Kind.PLACE: """in on at near under around within between among amongst across along outside
            inside above below behind beside beneath underneath throughout alongside off aboard atop
            in_front_of next_to""",
        Kind.MANNER: "with by via through like without",
        Kind.CAUSE: "because_of due_to thanks_to owing_to as_a_result_of on_account_of",
        Kind.PURPOSE: "for",
        Kind.OTHER: "according_to instead_of rather_than in_spite_of in_addition_to on_behalf_of in_terms_of",
    }
)
# Before a finite clause.
CONJUNCTION_KINDS = _table(
    {
        Kind.TIME: "when whenever while whilst after before until till til once as as_soon_as",
        Kind.PLACE: "where wherever",
        Kind.MANNER: "like how as_if as_though",
        Kind.CAUSE: "because 'cause cause cuz b/c since for",
        Kind.PURPOSE: "so so_that lest",
    }
)
# Before a verb with no tense.
PARTICIPLE_KINDS = _table(
    {
        Kind.TIME: "when while whilst after before until since upon on once prior_to",
        Kind.MANNER: "by through without in with",
        Kind.CAUSE: "for because_of due_to from",
        Kind.PURPOSE: "to in_order so_as",
    }
)
# Of a phrase that has one of these as its head.
NOUN_KINDS = dict.fromkeys(TIMES, Kind.TIME) | _table(
    {
        Kind.TIME: """time today yesterday tomorrow tonight weekend season second summer winter spring autumn
            midnight noon dawn moment while period era age future past date occasion beginning meantime
            semester life lifetime career p.m. a.m. pm am o'clock""",
        Kind.PLACE: "place spot",
        Kind.MANNER: "way manner fashion style",
        Kind.CAUSE: "reason response reaction protest retaliation",
        Kind.PURPOSE: "purpose",
        Kind.AMOUNT: "% percent cent point lot bit mile",
    }
)
# With a preposition of place, these are none: "in favour", "at risk".
NO_PLACES = word_set(
    """fact case order opinion mind term addition part general particular favor favour support behalf
    basis effort attempt risk interest exchange return turn condition topic issue regard respect sense view
    suspicion light charge"""
)
# What follows these with no preposition says by how much.
VERBS_OF_CHANGE = word_set(
    "rise fall drop gain climb jump grow increase decrease decline slip slide surge soar plunge shrink tumble"
)
# Whoever takes or spends a time does what follows.
SPENDING_TIME = word_set("take spend waste need")
# Whoever has or makes a plan or a chance does what it is for.
LIGHT_VERBS = word_set("have get make take need find lose want")
# Their subject does not do what follows.
ADVISING = word_set("recommend suggest advise involve include mean require allow")
JUDGING = word_set(
    "better best important necessary possible common rare wise worth effective okay ok fine great"
)
# With a clause after them, their "it" stands for nothing.
RAISING = word_set("seem appear turn happen look sound")
# Adverbs that make one verb with the verb before them, whatever their tags say.
PARTICLES = word_set("away back aside apart out up down off over around along forward ahead")
# The object of the verb does what follows the preposition.
OBJECT_CONTROL = frozenset(
    f"{verb} {preposition}"
    for preposition, verbs in {
        "of": "accuse suspect convict acquit",
        "from": "prevent stop keep prohibit forbid ban bar block discourage deter dissuade save protect",
        "for": """thank criticize criticise arrest applaud jail blame praise sentence ban fine sue punish
            condemn commend forgive fire""",
        "with": "charge credit help",
        "into": "talk trick force pressure fool",
        "on": "congratulate",
    }.items()
    for verb in verbs.split()
)
