"""How English is written: contractions and the spaces between words."""

# Endings that are words of their own.
CLITICS = ("'s", "'d", "'m", "'re", "'ve", "'ll", "n't")
# Words whose first apostrophe opens no quotation.
ELISIONS = ("'s", "'re", "'ve", "'ll", "'em", "'til", "'tis", "'n'")
# Two words written as one. The first has three letters.
FUSED = ("cannot", "gonna", "wanna", "gotta")
# Typed with no apostrophe, these end in "nt". The last two are also words of their own: "wont to".
BEFORE_NT = "ai are could did do does had has have is might must need should was were would ca wo"

# Universal Dependencies cuts a word at a hyphen, unless the hyphen joins on one of these.
BOUND_PREFIXES = """
    anti arch bi bio co counter cross cyber de e eco ex extra inter intra macro mega micro mid mini multi neo
    non over pan post pre pro pseudo psycho quasi re semi socio sub super tri ultra un vice
"""
BOUND_SUFFIXES = "esque fold less wise"
# It cuts letters from a number, but not these endings, and a lone letter only if that is a common unit.
NUMBER_ENDINGS = "st nd rd th"
UNIT_LETTERS = "bcfgkmptxBCFKM"
# Before these, "its" is "it is" or "it has".
NEVER_POSSESSED = "a an the not been"

# An en dash beside one of these stands between two dates. Eight letters of each are enough.
CALENDAR = """
    january february march april may june july august septembe october november december jan feb mar apr
    jun jul aug sep sept oct nov dec monday tuesday wednesda thursday friday saturday sunday present
"""

# Tokens that a writer puts no space before, and no space after.
JOINS_LEFT = frozenset({*",.;:?!%)]}", *CLITICS, "'", "''"})
JOINS_RIGHT = frozenset({*"([{$£€", "``"})
