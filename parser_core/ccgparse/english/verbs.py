"""Classes of verbs, by their lemmas."""

from functools import cache
from pathlib import Path

from ccgparse.english.words import word_set

SPEECH_VERBS = word_set(
    """acknowledge add admit agree announce answer argue ask assert believe claim comment complain
    conclude confirm continue cry declare estimate explain exclaim guess insist joke know mean note
    observe predict quip read recall remark reply report respond reveal say seem shout state stress
    suggest suppose tell think tweet warn whisper wonder write
    advise affirm allege assure boast caution clarify concede confess confide contend counter demand
    disclose emphasize fear grumble hope inform inquire lament laugh maintain mention murmur mutter plead
    pledge post proclaim promise protest reason reckon recount reflect reiterate remember remind repeat
    retort scream sigh snap speculate suspect swear testify urge vow yell"""
)
# The verbs of saying whose object is the hearer.
TAKING_A_HEARER = word_set("advise ask assure caution inform promise remind tell urge warn write")
# Their second object says what the first is called or made.
NAMING_VERBS = word_set("appoint call consider crown declare deem dub elect label make name nickname term")
INTRANSITIVES_FILE = Path(__file__).with_name("intransitives.txt")


@cache
def intransitives() -> frozenset[str]:
    """With no object after them, these seldom lack one. The model's recipe counts them."""
    return word_set(INTRANSITIVES_FILE.read_text("utf-8"))
