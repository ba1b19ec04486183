"""Modifiers that leave true what they modify: who ran quickly ran. They are in lower case.

They are the commonest such words of the model-labelled text. `commitment` has those that do otherwise.
"""

from ccgparse.english.words import word_set

# These say how, where or when an event was.
OF_EVENTS = word_set(
    """here there back away together home down up out in on off over around round forward ahead aside apart
    below above inside outside behind along across through by near nearby abroad overseas upstairs downstairs
    indoors outdoors inland ashore aboard overhead underwater uphill downhill backward backwards upwards
    sideways forth north south east west left straight online somewhere anywhere elsewhere everywhere
    now today tonight yesterday tomorrow ago early late soon overnight recently currently immediately
    instantly promptly shortly briefly long permanently temporarily simultaneously well badly fast hard alone
    aloud high low deep close tight quickly slowly rapidly swiftly directly easily suddenly carefully fully
    completely entirely totally properly correctly incorrectly automatically manually explicitly closely
    strongly widely successfully seriously greatly heavily significantly gradually publicly privately safely
    sharply differently formally officially separately deeply gently slightly actively thoughtfully
    dramatically thoroughly steadily quietly loudly severely deliberately accidentally intentionally freely
    poorly silently legally illegally independently evenly efficiently locally eagerly softly firmly securely
    accurately lightly perfectly tightly abruptly happily beautifully finely jointly proudly openly
    desperately politely peacefully impatiently angrily hastily loosely coldly unanimously smoothly nicely
    secretly vigorously randomly wildly nervously bitterly calmly violently brightly harshly urgently
    cautiously carelessly neatly comfortably casually cheerfully aggressively briskly frantically intently
    reluctantly fiercely excitedly voluntarily newly freshly twice"""
)
# These raise or lower the degree of an adjective or an adverb.
OF_DEGREE = word_set("very really extremely highly quite pretty fairly rather somewhat truly absolutely")
# These speak of the whole clause, with any negation in it.
OF_CLAUSES = word_set(
    """also too just only even still already yet again ever anymore however nevertheless nonetheless thus
    therefore hence consequently accordingly moreover furthermore additionally besides likewise similarly
    meanwhile anyway instead actually indeed certainly definitely clearly obviously undoubtedly simply merely
    solely especially particularly notably specifically exactly precisely unfortunately fortunately luckily
    sadly surprisingly ironically naturally honestly frankly importantly wisely inevitably always else"""
)
# These leave a clause true on some occasion, which need not be the one that other sentences speak of.
OF_OCCASIONS = word_set(
    """then later earlier afterwards afterward subsequently previously formerly once initially originally
    first next last finally eventually ultimately often sometimes usually frequently occasionally regularly
    repeatedly constantly generally typically normally commonly routinely traditionally daily annually"""
)
ADVERBS = OF_EVENTS | OF_DEGREE | OF_CLAUSES | OF_OCCASIONS

PREPOSITIONS = word_set(
    """of in to for on with from at as by into about like after over between through during under against
    without including before out around within since across per among amongst along until till toward towards
    upon up down behind near next off throughout despite beyond above below outside inside following via onto
    past beside alongside amid beneath underneath round opposite aboard atop regarding concerning due"""
)

# What is such a thing is so under any description: a red ant is a red animal.
ABSOLUTE_ADJECTIVES = word_set(
    """red green blue yellow black white brown grey gray pink purple orange golden tan blond blonde chromatic
    achromatic male female dead alive pregnant married single wooden metal plastic electric electronic
    digital nuclear square round circular empty full open closed broken wet dry naked bare frozen raw fresh
    armed public private foreign domestic local national international human wild sick ill asleep awake
    north south east west"""
)
# These are judged against the noun: a big ant is no big animal.
RELATIVE_ADJECTIVES = word_set(
    """several other new good bad great small old little large big major minor high low main long short
    early young modern real important free general specific additional common certain particular similar
    different same own original various total whole entire special recent current present strong weak
    multiple significant natural standard popular basic further simple favorite favourite traditional
    official right wrong left top extra individual average separate central ancient available internal
    external primary secondary poor rich key famous critical hard soft huge regular direct serious normal
    actual independent initial final clear annual fine senior junior heavy light active interesting wide
    narrow complete appropriate proper prime historic beautiful ugly complex dark bright hot cold warm
    cool nice limited native unique necessary effective massive vast successful close true safe deep
    shallow positive negative fair rural urban secret excellent professional sensitive powerful immediate
    fellow broad middle comprehensive usual useful daily formal informal exact legal illegal typical valid
    front back upper lower inner outer peaceful permanent temporary essential substantial tiny giant
    nearby reasonable ongoing joint secure perfect fundamental difficult easy responsible stable relevant
    vital quick fast slow rapid advanced live chief dangerous detailed clean dirty pure wonderful remote
    extensive practical sudden thin thick fat brief double mobile strange constant ordinary violent
    conservative liberal correct grand distinct extreme pleasant severe tall rare considerable prominent
    solid pretty tough random frequent controversial enormous legitimate widespread unusual medium
    competitive principal pale flat dramatic classic creative expensive cheap strict decent sweet sour
    bitter sacred sharp efficient notable lovely quiet loud reliable friendly funny valuable healthy
    amazing extraordinary spectacular obvious suitable unknown magnificent terrible splendid elegant
    slight straight attractive remarkable plain smart clever stupid impressive steady smooth rough distant
    accurate precious odd genuine happy sad angry familiar careful careless outdoor indoor anonymous
    outstanding aggressive skilled wealthy handsome brave mild steep intense nervous exciting modest
    colorful colourful innocent urgent harsh honest busy noble tired hungry thirsty calm lazy kind cruel
    polite rude proud shy wise gentle fierce playful cheerful hairy competent leading western eastern
    northern southern superior inferior alarming political offensive civilian sufficient mental personal
    resolute worthy minimal unnecessary loved fancy robust pleasing equal related patterned physical
    democratic foolish precise united humorous tasty explicit covered classical continuous abundant
    troubled progressive metallic passionate fashionable worn colored insane commercial conventional
    unconventional unfortunate energetic harmful joyous fatal arbitrary bold agitated unhealthy rounded
    evil dynamic bloody spirited curved emotional influential social refined unpleasant incredible
    automatic dominant vulnerable malicious toxic unstable unexpected dull painful mature productive
    stubborn visible generous crucial injured profound damaged coarse irregular surprising holy
    experienced mechanical comfortable moral hostile hollow untidy tight graceful organic military
    enthusiastic delicate lively"""
)
# Of those, these may be false of a thing taken by itself: a big ant is not big.
DIMENSIONS = word_set("big large huge small little tiny tall short long heavy light fast slow")
# These are judged against the noun with all its other modifiers: the first red car is not the first car.
RANKING_ADJECTIVES = word_set("first last next only sole best worst")
