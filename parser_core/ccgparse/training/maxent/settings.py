"""How the maximum-entropy tagger is trained, and what it looks at."""

from dataclasses import dataclass

from ccgparse.base.errors import InputError

# The first two templates of each list are also its tag dictionary.
POS_TEMPLATES = (
    *("word", "shape", "word-2", "word-1", "word+1", "word+2"),
    *("prefix1", "prefix2", "prefix3", "prefix4", "suffix1", "suffix2", "suffix3", "suffix4"),
    *("word shape", "word-1 word", "word word+1", "shape-1 shape shape+1", "suffix2 shape"),
    *("suffix3-1", "suffix3+1", "suffix2+1 shape+1"),
    *("tag-1", "tag-2 tag-1", "tag-1 word", "tag-1 suffix2"),
)
CATEGORY_TEMPLATES = (
    *("word", "pos", "word-2", "word-1", "word+1", "word+2", "pos-2", "pos-1", "pos+1", "pos+2"),
    *("pos-2 pos-1", "pos-1 pos", "pos-1 pos+1", "pos pos+1", "pos+1 pos+2"),
    *("pos-2 pos-1 pos", "pos-1 pos pos+1", "pos pos+1 pos+2"),
    *("word pos", "pos-1 word", "word pos+1", "word-1 pos", "pos word+1", "word-1 word", "word word+1"),
    *("word pos+1 pos+2", "pos word+1 pos+2", "pos pos+1 word+2"),
    *("suffix3", "prefix4", "shape", "suffix2 pos"),
    *("tag-1", "tag-2 tag-1", "tag-1 pos", "tag-1 word", "tag-2 tag-1 pos", "tag-1 pos pos+1"),
)


@dataclass(frozen=True, kw_only=True)
class MaxentSettings:
    """docs/maxent.md describes each setting. Counts take a repeated sentence object once."""

    epochs: int = 5
    min_category_count: int = 5
    seed: int = 0
    learning_rate: float = 0.15
    variance: float = 1.0  # of the Gaussian prior on each weight
    min_feature_count: int = 2
    dictionary_count: int = 20  # a word seen so often has a tag dictionary of its own
    outside_dictionary: float = 0.2

    def __post_init__(self) -> None:
        for name in ("epochs", "min_category_count"):
            if getattr(self, name) < 1:
                raise InputError(f"{name} must be above 0, not {getattr(self, name)}")
        if self.seed < 0:
            raise InputError(f"seed must be at least 0, not {self.seed}")
