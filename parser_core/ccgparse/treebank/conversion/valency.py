"""Which phrases are complements of a verb or an adjective.

Treebanks mark this unevenly or not at all, so it is decided here, from the words, alike for all of them.
"""

from ccgparse.treebank.conversion.cleaning import word_set
from ccgparse.treebank.conversion.planning import ADVERBIAL, CLAUSES, is_punctuation
from ccgparse.treebank.conversion.verb_forms import bases
from ccgparse.treebank.penn import Tree

# These head a complement of any verb that they follow closely.
_SELECTED = word_set("of to into onto from as about against toward towards")
# So do these, of a verb without an object.
_SELECTED_WITHOUT_OBJECT = word_set("with")
_PLACING = "put place set lay locate situate stand sit lie live stay remain keep"
_VERBS_BY_PREPOSITION = {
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
_TAKING_QUESTIONS = word_set(
    """ask assess check clarify consider decide describe determine discover discuss establish evaluate
    examine explain explore figure find forget imagine investigate know learn matter realize recall
    remember say see show tell test understand wonder"""
)
_TAKING_OBJECT_AND_INFINITIVE = word_set(
    """advise allow ask authorize cause challenge convince enable encourage expect force get help
    induce inspire instruct invite lead order permit persuade prompt remind require stimulate teach
    tell urge use want"""
)
_ADJECTIVE_PREPOSITIONS = word_set("of to for with on from about upon toward towards")
_ADJECTIVES_WITH_IN = word_set("interested involved rich deficient engaged")
_NEVER_ALONE = ("NP", "ADJP", "VP", "UCP", "FRAG", *CLAUSES)


def takes_questions(verb: str) -> bool:
    return not bases(verb).isdisjoint(_TAKING_QUESTIONS)


def verb_complements(verb: Tree, after: list[Tree]) -> list[Tree]:
    """The complements among the phrases that follow a verb."""
    forms = bases(verb.words()[-1].text)
    taken: list[Tree] = []
    is_close, after_comma = True, False
    for tree in after:
        if tree.is_empty:
            is_taken = tree.trace == "*T*"
        elif is_punctuation(tree):
            is_close, after_comma = False, True
            continue
        else:
            is_taken = _is_complement(forms, tree, taken, is_close, after_comma)
            is_close &= is_taken or tree.label in ("ADVP", "PRT", "RB", "PRN")
            after_comma = False
        if is_taken:
            taken.append(tree)
    return taken


def _is_complement(
    forms: frozenset[str], tree: Tree, taken: list[Tree], is_close: bool, after_comma: bool
) -> bool:
    if tree.has("PRD", "SECOND", "STRANDED", "EXTRAPOSED") or (tree.label != "ADVP" and holds_gap(tree)):
        return True
    if tree.has("REPORT"):
        return False
    if tree.label == "PP":
        if "be" in forms:
            return not taken and is_close and not tree.has("TMP")
        return is_close and _selects(forms, tree, taken)
    if tree.label == "SBAR":
        if is_close and not taken and tree.words()[0].text == "that":  # whatever its function tag says
            return True
        return _is_complement_clause(forms, tree) and not (after_comma and taken)
    if tree.label == "S" and not tree.has("FINITE", "IMP"):
        if after_comma and (taken or tree.has(*ADVERBIAL) or "be" not in forms):
            return False
        if tree.has("INFINITIVE") and not forms.isdisjoint(("use", "require", "need")) and not taken:
            return True
        if any(other.label == "NP" for other in taken) and tree.has("INFINITIVE") and not tree.has("CLR"):
            return is_close and not forms.isdisjoint(_TAKING_OBJECT_AND_INFINITIVE)
        return not tree.has(*ADVERBIAL)
    if tree.label in _NEVER_ALONE or tree.label.startswith(("NN", "JJ", "PRP", "CD")):
        return not tree.has(*ADVERBIAL) and not (after_comma and taken and not tree.has("FINITE"))
    return False


def _selects(forms: frozenset[str], phrase: Tree, taken: list[Tree]) -> bool:
    heads = [word for word in phrase.words()[:2] if word.label in ("IN", "TO")]
    if (
        not heads
        or phrase.has("TMP")
        or any(word.text in ("due", "prior", "such") for word in phrase.words()[:1])
    ):
        return False
    preposition = heads[0].text
    if any(other.label != "NP" for other in taken):
        return preposition in ("to", "into") and taken[-1].text.startswith("from ")
    return (
        preposition in _SELECTED
        or (preposition in _SELECTED_WITHOUT_OBJECT and not taken and not phrase.has("MNR"))
        or not forms.isdisjoint(_VERBS_BY_PREPOSITION.get(preposition, ()))
    ) and phrase.words()[0].text not in ("according", "because", "instead")


def _is_complement_clause(forms: frozenset[str], clause: Tree) -> bool:
    if clause.has("NOM"):
        return True
    if clause.has(*ADVERBIAL, "BARE_RELATIVE"):
        return False
    first = clause.words()[0]
    if clause.has("BARE") or first.text in ("that", "whether", "for", "how", "why", "what"):
        return True
    return (first.text == "if" or first.label.startswith("W")) and not forms.isdisjoint(_TAKING_QUESTIONS)


def holds_gap(tree: Tree) -> bool:
    """Whether a gap inside is bound outside."""
    if tree.is_empty:
        return tree.trace == "*T*" and not tree.has("SBJ")
    is_bound = tree.has("BARE_RELATIVE", "BINDS") or any(
        child.label.startswith("WH") or child.has("SHARED", "BINDS") for child in tree.children
    )
    return not is_bound and any(map(holds_gap, tree.children))


def adjective_takes(adjective: str, tree: Tree) -> bool:
    if tree.is_empty or tree.has("STRANDED") or holds_gap(tree):
        return True
    first = tree.words()[0].text
    if tree.label == "PP":
        return first in _ADJECTIVE_PREPOSITIONS or (first == "in" and adjective in _ADJECTIVES_WITH_IN)
    if tree.label == "SBAR":
        return tree.has("BARE", "BINDS") or first in ("that", "whether", "for", "how", "what", "why", "if")
    return tree.label in ("S", "NP") and not tree.has(*ADVERBIAL)
