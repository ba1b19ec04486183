"""Rebuild the converter's list of the verbs that often stand with nothing after them.

    python -m models.en.recipe.intransitives DATA

A dependency tree does not show whether "sank" in "sank and blocked the channel" shares the object, nor
whether "go" in "a time to go" lacks one. The converter decides by how the labelled text uses the verb.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from ccgparse.english.verbs import INTRANSITIVES_FILE
from ccgparse.text.lemmas import verb_lemma
from ccgparse.training.teacher.annotations import Annotation
from models.en.recipe.labelled import training_trees

_MIN_USES = 2
_MIN_ODDS = 0.5  # of a bare use against one with an object
_PREPOSITION_WEIGHT = 0.3  # a verb that needs its preposition is not bare
_WITHOUT_GAP = ("ROOT", "ccomp", "advcl", "xcomp")
_LOOSE = ("punct", "advcl", "advmod", "npadvmod")


def uses(tree: Annotation) -> Iterator[tuple[str, str]]:
    """Each active verb that has an "object", only a "preposition", or "nothing"."""
    if any(tag[0] == "W" for tag in tree.pos):
        return
    relations, after = defaultdict(set), defaultdict(set)
    for word, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
        relations[head].add(relation)
        after[head].update([relation] if word > head else [])
    for verb, tag in enumerate(tree.pos):
        is_active = "auxpass" not in relations[verb] and (tag != "VBN" or "aux" in relations[verb])
        if tag[:2] == "VB" and is_active and tree.relations[verb] in _WITHOUT_GAP:
            lemma = verb_lemma(tree.words[verb], tag)
            if "dobj" in after[verb] and "prt" not in after[verb]:
                yield lemma, "object"
            elif after[verb] <= {*_LOOSE, "prep"} and relations[verb].isdisjoint(("ccomp", "dobj")):
                yield lemma, "preposition" if "prep" in after[verb] else "nothing"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    paths = sorted((parser.parse_args().data / "labelled").glob("*.tsv.xz"))
    counts = Counter(use for path in paths for tree in training_trees(path) for use in uses(tree))
    bare = {
        verb: counts[verb, "nothing"] + _PREPOSITION_WEIGHT * counts[verb, "preposition"]
        for verb, _ in counts
    }
    verbs = [v for v in bare if v.isalpha() and bare[v] >= max(_MIN_USES, _MIN_ODDS * counts[v, "object"])]
    INTRANSITIVES_FILE.write_text("".join(f"{verb}\n" for verb in sorted(verbs)), "utf-8")


if __name__ == "__main__":
    main()
