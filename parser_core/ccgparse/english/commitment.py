"""What a word commits the speaker to: whether the clause that it takes, or what it modifies, holds.

The words are the commonest of their kinds in the model-labelled text, with their near synonyms. They are in
lower case, and verbs and nouns are lemmas. A word that is not listed leaves the matter open.
"""

from enum import StrEnum
from typing import NamedTuple

from ccgparse.english.truth_preserving import ADVERBS, PREPOSITIONS
from ccgparse.english.verbs import SPEECH_VERBS
from ccgparse.english.words import word_set


class Stance(StrEnum):
    ASSERTED = "asserted"
    POSSIBLE = "possible"  # hedged, wanted or planned
    CONDITIONAL = "conditional"
    QUESTIONED = "questioned"
    COMMANDED = "commanded"
    REPORTED = "reported"  # the source is the word's subject, a noun's owner, or a preposition's object


class Commitment(NamedTuple):
    """Whether the clause holds where the word is affirmed, and where it is denied. None leaves that open."""

    if_affirmed: bool | None
    if_denied: bool | None
    open_stance: Stance = Stance.POSSIBLE

    def truth(self, *, is_denied: bool) -> bool | None:
        return self.if_denied if is_denied else self.if_affirmed

    def stance(self, *, is_denied: bool) -> Stance:
        """Of the clause, where the word itself is asserted. What does not hold is asserted and negated."""
        return self.open_stance if self.truth(is_denied=is_denied) is None else Stance.ASSERTED


FACTIVE = Commitment(True, True)  # regret that
IMPLYING = Commitment(True, False)  # manage to
SUFFICIENT = Commitment(True, None)  # force to
NECESSARY = Commitment(None, False)  # able to
DENYING = Commitment(False, True)  # fail to
PREVENTING = Commitment(False, None)  # refuse to
OPEN = Commitment(None, None)
CONDITIONAL = Commitment(None, None, Stance.CONDITIONAL)
QUESTIONING = Commitment(None, None, Stance.QUESTIONED)
COMMANDING = Commitment(None, None, Stance.COMMANDED)
REPORTING = Commitment(None, None, Stance.REPORTED)


def _table(rows: dict[Commitment, str]) -> dict[str, Commitment]:
    """A later row overrides an earlier one."""
    return {word.replace("_", " "): value for value, words in rows.items() for word in words.split()}


# What follows these was under way, and need not have been completed.
PHASES = word_set("begin start commence continue keep resume proceed stop quit")
_PERCEIVING = "see hear watch notice observe feel witness overhear"
_ORDERING = "ask tell order urge instruct command direct demand request require beg advise encourage invite"
_BELIEVING = "think believe assume suspect guess suppose reckon expect consider estimate conclude feel"

# By the form of the complement: a finite clause, an infinitive with "to" or without, an -ing form by itself
# or after a preposition, or an adjective or passive. Verbs, adjectives and nouns share a table.
COMPLEMENTS = {
    "that": _table(
        {
            REPORTING: f"""{" ".join(SPEECH_VERBS)} {_BELIEVING} hear deny doubt dispute indicate imply rule
                determine decide find specify sure confident certain convinced afraid concerned worried
                allegation statement belief view opinion announcement suggestion warning speculation rumour
                rumor assumption conclusion conviction assurance impression message word show understand
                figure point_out""",
            OPEN: """seem appear mean hope wish imagine pretend dream bet likely unlikely possible probable
                hopeful chance possibility probability likelihood idea notion""",
            COMMANDING: "demand order require request recommend propose urge ask",
            FACTIVE: """know realize realise regret forget remember discover notice learn resent
                aware unaware glad sorry proud pleased happy sad surprised disappointed grateful thankful
                delighted relieved lucky fortunate unfortunate odd strange surprising fact""",
            SUFFICIENT: "prove demonstrate reveal establish ensure recognize recognise clear obvious evident",
            IMPLYING: "true case happen turn_out",
            DENYING: "false untrue",
            PREVENTING: "impossible",
        }
    ),
    "to": _table(
        {
            REPORTING: f"{_BELIEVING} say claim report allege purport repute presume deem declare",
            OPEN: """want need wish hope like prefer plan intend aim mean try attempt seek strive struggle
                decide choose agree offer promise vow pledge threaten propose prepare schedule expect seem
                appear tend pretend allow permit enable willing ready eager likely unlikely about due""",
            COMMANDING: f"{_ORDERING} warn forbid",
            IMPLYING: "manage bother dare remember happen get begin start commence",
            SUFFICIENT: "force compel cause continue proceed go_on turn_out prove use",
            NECESSARY: "able afford",
            DENYING: "fail forget neglect omit",
            PREVENTING: "refuse decline cease unable failure refusal inability",
        }
    ),
    "bare": _table({SUFFICIENT: f"{_PERCEIVING} make have help", IMPLYING: "dare"}),
    "ing": _table(
        {
            REPORTING: """report deny admit claim accuse_of suspect_of charge_with blame_for quote_as
                convict_of guilty_of suspicion_of""",
            OPEN: "consider imagine propose suggest recommend risk plan_on think_of aim_at",
            SUFFICIENT: f"""{_PERCEIVING} {" ".join(PHASES)} finish spend enjoy find catch leave remember
                recall end_up sit stand lie come go result_in thank_for apologize_for apologise_for""",
            FACTIVE: "regret resent",
            IMPLYING: "succeed_in bother",
            DENYING: "avoid refrain_from",
            PREVENTING: "escape prevent prevent_from keep_from stop_from save_from",
        }
    ),
    "state": _table(
        {
            REPORTING: f"{_BELIEVING} call declare deem find report",
            SUFFICIENT: "be become get grow turn remain stay keep leave make render go fall sit stand lie",
        }
    ),
}
_COMPLETE_ALONE = word_set(
    """laugh cry scream shout yell sigh snap whisper swear joke protest plead continue answer respond read
    testify post appear show mean dream pretend decide rule afraid concerned worried confident hopeful"""
)
# With no clause after them, these speak of the clause beside them: "It rose, she has said".
NEEDING_A_CLAUSE = {
    word for word, one in COMPLEMENTS["that"].items() if not one.if_affirmed
} - _COMPLETE_ALONE
# These report that their clause is false.
DISCLAIMING = word_set("deny dispute doubt")
# What is so of a clause under these is so of all that follows from it. "Deny" and "regret" are not such.
CLOSED_UNDER_CONSEQUENCE = word_set(f"{_PERCEIVING} think believe know say claim report manage able seem")
# Their object need not exist.
INTENSIONAL = word_set(
    """want need seek require desire demand request order owe promise offer plan propose expect await imagine
    resemble lack miss avoid prevent ban forbid prohibit refuse deserve look_for search_for ask_for wait_for
    hope_for wish_for call_for hunt_for long_for dream_of dream_about think_of think_about talk_about
    write_about worry_about believe_in"""
)
# Nor need the object of these, while they are under way.
CREATING = word_set("build construct write compose bake knit invent create")
# Nor need what one of these is of or about.
REPRESENTATIONS = word_set(
    "picture drawing painting statue model story book film idea dream fear risk threat chance lack absence"
)
# What is so in one of these need not be so.
UNREAL_PLACES = word_set(
    "theory principle dream imagination fiction novel story film opinion view case event"
)
# A bare noun after these is the whole kind: to like small dogs is not to like dogs.
ABOUT_KINDS = word_set("like love hate dislike fear prefer admire enjoy trust respect support oppose")

# What an adverb, a preposition or a conjunction leaves of the clause that it modifies.
ADJUNCTS = dict.fromkeys(ADVERBS | PREPOSITIONS, SUFFICIENT) | _table(
    {
        DENYING: "not n't nt never no_longer neither nor",
        PREVENTING: "almost nearly",
        OPEN: """perhaps maybe probably possibly likely presumably potentially hopefully ideally arguably
            conceivably theoretically hypothetically virtually practically essentially basically effectively
            technically nominally partly partially half mostly largely mainly hardly scarcely barely rarely
            seldom little less least falsely wrongly unsuccessfully otherwise except barring""",
        REPORTING: "allegedly reportedly supposedly purportedly apparently seemingly ostensibly according",
        CONDITIONAL: "if unless whenever provided providing assuming supposing depending as_long_as",
        SUFFICIENT: """because 'cause although though whereas while whilst when where once lest so yet but
            instead rather not_only not_just not_merely or_not even_if as_if""",
    }
)
# What a conjunction or a preposition says of the clause that it opens.
SUBORDINATORS = _table(
    {
        FACTIVE: "because 'cause although though whereas despite since",
        SUFFICIENT: "after while whilst when where as by upon on besides so",
        PREVENTING: "without instead_of rather_than",
        OPEN: "before until till to lest like for",
        CONDITIONAL: "if unless whenever once provided providing assuming supposing as_long_as in_case",
        QUESTIONING: "whether",
    }
)
# What an adjective or a noun leaves of the noun after it. `truth_preserving` has those that leave it whole.
ATTRIBUTES = _table(
    {
        PREVENTING: "former ex erstwhile onetime one-time fake counterfeit bogus phony phoney sham",
        REPORTING: "alleged reported suspected supposed purported so-called self-styled accused presumed",
        OPEN: """possible potential likely probable apparent future prospective would-be aspiring virtual
            false artificial imaginary fictional fictitious mythical hypothetical theoretical previous past
            prior late near half quasi pseudo mock toy model dummy replica imitation stuffed forged simulated
            vice deputy assistant acting honorary retired failed cancelled canceled missed missing attempted
            abandoned aborted upcoming forthcoming impending imminent nonexistent non-existent nominal
            titular mythic deceased""",
    }
)
MODALS = word_set("can ca could may might must should ought need would 'd")  # all leave their clause possible


def of_complement(lemma: str, form: str) -> Commitment:
    """The lemma has any preposition: "prevent from". `form` is a key of COMPLEMENTS, or "whether"."""
    return QUESTIONING if form == "whether" else COMPLEMENTS[form].get(lemma, OPEN)


def may_be_unreal(verb: str) -> bool:
    """Whether what its participle describes may be no such thing: "a proposed law"."""
    listed = (COMPLEMENTS[form][verb] for form in ("that", "to") if verb in COMPLEMENTS[form])
    return verb in INTENSIONAL or any(not one.if_affirmed for one in listed)
