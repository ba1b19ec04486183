"""Which words take which complements. Verbs are listed by their base forms."""

from ccgparse.english.words import word_set

# These head a complement of any verb that they follow closely.
SELECTED = word_set("of to into onto from as about against toward towards")
# So do these, of a verb without an object.
SELECTED_WITHOUT_OBJECT = word_set("with")
_PLACING = "put place set lay locate situate stand sit lie live stay remain keep"
VERBS_BY_PREPOSITION = {
    "with": word_set(
        """associate charge combine compare confuse connect contrast correlate credit equip fill help
        incubate infect inject leave link load merge mix present provide replace share supply
        transfect treat discuss do have make"""
    ),
    "for": word_set(
        """account aim allow analyze apologize apply argue arrange ask assay bid blame call campaign
        care charge check code compensate compete criticize design examine exchange fight file head
        hope intend know leave long look make mean name need nominate opt pay plan pray praise
        prepare press provide push qualify reach require reserve run schedule screen search seek
        select serve set settle sign speak stain stand strive struggle substitute sue target test
        thank use vote wait watch wish work enrich"""
    ),
    "on": word_set(
        f"""{_PLACING} act agree base bet blame build call capitalize center centre comment concentrate
        confer count decide depend draw dwell elaborate embark feed focus found hinge impact impose
        insist land operate pass prey reflect rely report rest settle spend take touch turn vote
        work go get"""
    ),
    "in": word_set(
        f"""{_PLACING} aid assist believe consist culminate differ embed end engage enroll function
        implicate include indulge interest intervene invest involve localize participate persist
        reside result specialize succeed trust"""
    ),
    "at": word_set(
        f"{_PLACING} aim arrive direct estimate glance hint laugh look point price smile stare value"
    ),
    "upon": word_set("act agree base build call depend draw impose look rely"),
    "by": word_set("abide stand"),
    "over": word_set("argue fight preside rule take watch"),
    "through": word_set("go pass get run look"),
    "between": word_set("choose differ differentiate discriminate distinguish divide range"),
    "like": word_set("act behave feel look seem smell sound taste"),
    "after": word_set("look name"),
    "out": word_set("come get go grow make run take"),
    "under": word_set("come fall"),
    "around": word_set("revolve centre center"),
}
OPENING_A_COMPLEMENT = ("that", "whether", "for", "how", "why", "what")
TAKING_QUESTIONS = word_set(
    """ask assess check clarify consider decide describe determine discover discuss establish evaluate
    examine explain explore figure find forget imagine investigate know learn matter realize recall
    remember say see show tell test understand wonder"""
)
TAKING_OBJECT_AND_INFINITIVE = word_set(
    """advise allow ask authorize cause challenge convince enable encourage expect force get help
    induce inspire instruct invite lead order permit persuade prompt remind require stimulate teach
    tell urge use want
    appoint assign beg command compel direct drive empower entitle forbid hire motivate oblige press
    pressure push request task tempt train trust warn"""
)
ADJECTIVE_PREPOSITIONS = word_set("of to for with on from about upon toward towards")
# The subject of these is the object of their infinitive: "nets are easy to mend".
TOUGH_ADJECTIVES = word_set(
    """amusing annoying awkward beautiful boring challenging cheap cheaper comfortable complicated
    convenient costly cumbersome dangerous delicious delightful difficult easier easiest easy enjoyable
    exciting exhausting expensive fascinating fiddly frustrating fun good hard harder hardest horrible
    illegal impossible impractical inconvenient inexpensive interesting laborious nice painful pleasant
    risky safe safer simple simpler simplest straightforward tedious tiring tough tougher tricky trickier
    trivial uncomfortable unpleasant unsafe useful wonderful"""
)
ADJECTIVES_WITH_IN = word_set("interested involved rich deficient engaged")
TAKING_A_PREPOSITION = ("due", "prior", "instead", "according", "regardless", "next", "subsequent", "thanks")
