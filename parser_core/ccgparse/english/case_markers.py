"""The words that an enhanced dependency's label may end in, as in obl:in. A `_` joins a phrase's words.

They are those of the EWT and GUM treebanks. UD allows only the labels that a language has declared.
"""

from ccgparse.english.words import word_set

_OF_ANY_PHRASE = word_set(
    "about after as as_to at before for from in inside into like of on over since than to toward under "
    "until upon with"
)
_OF_NOUNS = _OF_ANY_PHRASE | word_set(
    """above according_to across against along alongside among amongst around as_for as_in as_opposed_to
    because_of behind below besides between beyond but by circa concerning despite due_to during except
    except_for following including instead_of minus near off onto opposite out out_of outside past per post
    prior_to re regarding round through throughout thru towards unlike up versus via within without"""
)
_OF_OBLIQUES = word_set(
    """aboard amid as_of aside atop beneath beside depending_on down given in_between in_case_of off_of
    on_board till unto up_to"""
)
_OF_ADVERBIAL_CLAUSES = word_set(
    """albeit along_with although as_if as_though as_well_as because behind besides but by cause despite
    due_to except except_for except_that given if in_case in_order in_that insofar_as instead_of once out
    prior_to provided rather_than so so_as_to so_that that though through till towards unless when where
    whereas whether while whilst without"""
)
_OF_A_NOUNS_CLAUSES = word_set(
    "against between beyond including regarding such_as that though when where whether"
)

# By the relation that they extend.
MARKERS = {
    "obl": _OF_NOUNS | _OF_OBLIQUES,
    "nmod": _OF_NOUNS | word_set("a_la astride next_to pro save such_as"),
    "advcl": _OF_ANY_PHRASE | _OF_ADVERBIAL_CLAUSES,
    "acl": _OF_ANY_PHRASE | _OF_A_NOUNS_CLAUSES,
    "conj": word_set(
        """and and_or and_yet as_well_as but et for let_alone minus nor not not_to_mention or plus rather_than
        though yet"""
    ),
}
# Other spellings of a marker.
SPELLINGS = {"vs": "versus", "vs.": "versus", "v.": "versus", "w/": "with", "w/o": "without", "til": "till"}
