"""The words that decide whether a full stop ends a sentence, by the flag that each has."""

# Abbreviations that lead into something, and so end no sentence.
LEADING = 1
# Abbreviations that may also end a sentence.
ABBREVIATION = 2
# The same, but ordinary words unless capitalised.
IF_CAPITALISED = 4
# Abbreviations only before a number.
BEFORE_NUMBER = 8
# Words that are capitalised only at the start of a sentence.
STARTER = 16
SPEECH_VERB = 32
# These open a phrase that a clause has yet to follow: "By 6 a.m."
OPENER = 64
SUBJECT = 128
# Words that may have lost their first letters, or their last, to an apostrophe.
CLIPPED_START, CLIPPED_END = 256, 512
# Learned from raw text: that it is a word at all, and two grades. One says how often it starts a sentence
# when it has a capital, and the other how often it ends one.
ORDINARY = 1024
GRADES = 8
STARTS, ENDS = 2 * ORDINARY, 2 * ORDINARY * GRADES

WORDS = {
    LEADING: """
        mr mrs ms mx messrs mme mlle prof gov sen sens rep reps gen col maj capt cmdr lt lieut
        sgt cpl pvt adm brig rev revd hon pres supt insp det atty amb fr mt mts ste e.g i.e cf vs
        viz approx incl excl esp
    """,
    ABBREVIATION: """
        dr drs st jr sr esq inc corp co cos ltd bros pty mfg assn assoc dept univ inst natl intl
        govt ave blvd rd hwy ft etc al ibid seq eds resp misc jan feb apr jun jul aug sep sept oct
        nov dec tue tues thu thur thurs fri ariz calif colo conn fla kan kans ky mich minn mont neb
        nev okla tenn tex vt wis wyo lb lbs oz sq yr yrs hr hrs mos pp spp subsp cir supp ph.d
        m.phil d.phil
    """,
    IF_CAPITALISED: "ala ark del ga ill ind la md mass miss mo ore pa va wash ont mar mon wed",
    BEFORE_NUMBER: """
        no nos nr fig figs eq eqs ref refs vol vols ch chap sec sect art para pt op tab ex ext tel
        ca est div pop ver ed stat reg res rs min max sat sun
    """,
    STARTER: """
        a an the this that these those there here he she it they we you i his her its their our my
        your but and or so yet however instead still also then thus hence later today now once
        after before during since until when while where if unless although though because despite
        as at by for from in on of to with without under over between among about what who whom
        whose which why how some many most much more all both each every few several such other
        others another any no not none nobody nothing everyone neither either one is are was were
        do does did has have had can could would should please let yes perhaps maybe even only
        just like unlike rather indeed moreover finally overall earlier last next mr mrs ms
    """,
    SPEECH_VERB: "said says asked asks replied wrote added shouted cried yelled tweeted",
    OPENER: """
        at by around about before after from until till since toward towards near in on shortly just soon
        yesterday today tomorrow then
    """,
    SUBJECT: "i you he she it we they there is was were are",
    CLIPPED_START: "cause cos cuz coz bout round till twas twere neath fraid scuse nuff tween gainst ere",
    CLIPPED_END: "ol o an th wi",
}
