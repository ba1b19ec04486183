"""The base forms of verbs, and the verbs of saying."""

from functools import cache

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
# With no object after them, these seldom lack one.
INTRANSITIVES = word_set(
    """act agree appear apply arrive be become begin belong breathe come compete continue cope cry die
    disappear emerge escape exist fail fall flee fly function go graduate grow happen last laugh lie
    listen live look move occur participate proceed react recover rely remain respond rest retire return
    rise run serve sit sleep speak stand start stay succeed survive swim talk think travel vote wait walk
    work worry"""
)
_IRREGULAR = """
    be am is are was were been being 's 're 'm ’s ’re ’m ai its im youre theyre hes shes thats theres
    isnt arent wasnt werent; have has had having 've ’ve 'd ’d ive youve weve theyve hasnt havent hadnt;
    do does did done doesnt dont didnt; swear swore sworn;
    arise arose arisen; bear bore born borne; become became; begin began begun; bind bound;
    break broke broken; bring brought; build built; buy bought; choose chose chosen; come came; deal
    dealt; die dying; draw drew drawn; fall fell fallen; feed fed; feel felt; fight fought; find found;
    flee fled; fly flew flown; forget forgot forgotten; get got gotten; give gave given; go went gone;
    grow grew grown; hear heard; hide hid hidden; hold held; keep kept; know knew known; lay laid; lead
    led; leave left; lend lent; lie lying lain; lose lost; make made; mean meant; meet met; pay paid; rise
    rose risen; run ran; say said; see saw seen; seek sought; sell sold; send sent; show shown; sit sat;
    speak spoke spoken; spend spent; stand stood; steal stole stolen; stick stuck; take took taken; teach
    taught; tell told; think thought; throw threw thrown; understand understood; win won; withdraw
    withdrew withdrawn; write wrote written
"""
_BASES = {form: row.split()[0] for row in _IRREGULAR.split(";") for form in row.split()}


@cache
def bases(verb: str) -> frozenset[str]:
    """Spellings that may be the base form of a lower-cased verb, to look up in lists of verbs."""
    verb = verb.rpartition("-")[2].replace("ise", "ize").replace("ising", "izing") if len(verb) > 7 else verb
    if verb in _BASES:
        return frozenset({_BASES[verb]})
    found = {verb}
    for suffix in ("s", "es", "ed", "ing"):
        if verb.endswith(suffix) and len(stem := verb.removesuffix(suffix)) > 1:
            found |= {stem, stem + "e"}
            found |= {stem[:-1] + "y"} if stem[-1] == "i" else {stem[:-1]} if stem[-1] == stem[-2] else set()
    return frozenset(found | {base.replace("ize", "ise") for base in found})
