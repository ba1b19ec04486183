"""The keys of the `json` format, in the order in which they are written."""

# Compiled code writes these.
FLAT_FIELDS = (
    "status",
    "reason",
    "words",
    "offsets",
    "pos",
    "lemmas",
    "entities",
    "categories",
    "root",
    "score",
    "dependencies",
)
FIELDS = (*FLAT_FIELDS, "tree", "multitags", "relations", "predicates", "drs")
LEMMA_FIELDS = frozenset({"lemmas", "predicates", "drs"})
POS_FIELDS = LEMMA_FIELDS | {"pos", "relations"}
DEFAULT_FIELDS = tuple(field for field in FLAT_FIELDS if field not in ("pos", "lemmas", "entities"))

# Not a key, and not for users. As the last field, it adds the derivation for `Sentence.tree` to unpack.
PACKED_TREE = "packed tree"
