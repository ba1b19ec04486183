"""The auxiliary verbs, in lower case and as the tokeniser cuts them: "ca" and "wo" stand before "n't"."""

from ccgparse.english.words import word_set

BE = word_set("be am is are was were been being 'm 's 're ai")

CLIPPED = {"ca": "can", "wo": "will", "sha": "shall", "ai": "be"}

# The verb that each clitic stands for when its apostrophe is missing.
BARE_CLITICS = {"s": "be", "m": "be", "re": "be", "ve": "have", "ll": "will", "d": "would"}

# The verb in each contraction that is typed with no apostrophe.
WITHOUT_APOSTROPHE = {
    **dict.fromkeys(word_set("its im youre theyre hes shes thats theres isnt arent wasnt werent aint"), "be"),
    **dict.fromkeys(word_set("ive youve weve theyve hasnt havent hadnt"), "have"),
    **dict.fromkeys(word_set("dont doesnt didnt"), "do"),
}

# Before their subject, these open a condition: "had she known".
CONDITIONAL = ("should", "had", "were")

# These and "to" together do an auxiliary's work.
BEFORE_TO = word_set("have has had having got going gon used ought")

# By the CCG feature of the verb that follows.
AUXILIARIES = {
    "b": word_set("can ca could may might must shall sha should need will wo would 'll 'd do does did"),
    "pt": BE | word_set("have has had having 've 's 'd"),
    "ng": BE,
    "pss": BE | word_set("get gets got gotten getting"),
}
