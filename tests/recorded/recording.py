"""What the public API gives for `sentences.txt`, as short digests.

After a change that is meant to alter the output, such as a new model, record again:

    python tests/recorded/recording.py
"""

import hashlib
import json
import os
import re
from pathlib import Path
from unittest.mock import patch

from ccgparse import Constraints, Parser

HERE = Path(__file__).parent
DIGESTS = HERE / "digests.json"
GROUP_SIZE = 5
DECIMAL = re.compile(r"-?\d+\.\d+(?:e-\d+)?")

# These would not survive an editor, or would hide in the file.
UNUSUAL = [
    "",
    " \t ",
    "The owls hunt and " * 63,
    "A word of " + "x" * 5000 + " is too long.",
    "Tabs\tand\u00a0other\u2003spaces\u200bseparate words.",
    "\ufeffA soft\u00adhyphen and a cafe\u0301 stay.",
    "The \x1b[31mred\x1b[0m bell\x07 rang\x00 twice.",
    "A line\nbreak and a\u2028separator are spaces.",
    "The geese ate" + " and the ducks swam" * 30 + ".",
    "of the , and " * 12,
]
SENTENCES = (HERE / "sentences.txt").read_text("utf-8").splitlines() + UNUSUAL
GROUPS = [SENTENCES[start : start + GROUP_SIZE] for start in range(0, len(SENTENCES), GROUP_SIZE)]

FORMATS = [
    *("json", "tree", "auto", "deps", "grs", "supertags", "multitags", "conll"),
    *("deriv", "svg", "latex", "xml", "jigg", "prolog", "lambeq", "drs", "clauses", "tptp"),
]
FIELDS = [
    *("status", "reason", "words", "offsets", "pos", "lemmas", "categories"),
    *("root", "score", "dependencies", "tree", "multitags", "entities", "relations", "predicates"),
]
DECODERS = ["astar", "cky", "combined"]


def rendered(format="json", **options):
    return lambda parser, group: parser.render(sentences=group, format=format, **options)


def constrained(constrain, format="json", **options):
    """`constrain` is given the number of words, which is at least 4."""

    def output(parser, group):
        tokens = [sentence.split() for sentence in group]
        constraints = [constrain(len(words)) if 4 <= len(words) <= 40 else None for words in tokens]
        return parser.render(tokens=tokens, format=format, constraints=constraints, **options)

    return output


def as_text(parser, group):
    return parser.render(" ".join(group[:3]) + "\n\n" + "\n".join(group[3:]), format="json")


def as_tokens(format):
    """Splitting at plain spaces leaves tabs and control characters inside the words."""

    def output(parser, group):
        tokens = [[word for word in sentence.split(" ") if word] for sentence in group]
        return parser.render(tokens=tokens, format=format)

    return output


def objects(**options):
    def output(parser, group):
        results = parser.parse(sentences=group, **options)
        return repr([describe(parse) for result in results for parse in (result, *result.alternatives)])

    return output


def fragment_objects(parser, group):
    tokens = [words for words in map(str.split, group) if 4 <= len(words) <= 40]
    crossing = [CONSTRAINTS["crossing spans"](len(words)) for words in tokens]
    results = parser.parse(tokens=tokens, constraints=crossing)
    return repr([(describe(result), result.tree.to_svg()) for result in results if result.tree])


def describe(parse):
    trees = parse.tree.walk() if parse.tree else ()
    nodes = [(t.category, t.rule, t.start, t.end, t.head, t.word, len(t.children)) for t in trees]
    return parse.to_dict(), parse.offsets, parse.dependencies, nodes


def drawings(parser, group):
    return "".join(result.tree.to_svg() for result in parser.parse(sentences=group) if result.tree)


CONSTRAINTS = {
    "category": lambda n: Constraints(categories={1: "N"}),
    "span": lambda n: Constraints(spans=[(n - 3, n - 1)]),
    "crossing spans": lambda n: Constraints(spans=[(0, 2), (1, 3)]),
    "tag scores": lambda n: Constraints(tag_scores=[{"N": -0.5, "NP": -1.0, "N/N": -2.0}] + [None] * (n - 1)),
}

# Each of these takes a parser and a group of sentences, and returns a string.
ON_EVERY_GROUP = {
    **{format: rendered(format) for format in FORMATS},
    **{f"{decoder}, all fields": rendered(decoder=decoder, fields=FIELDS) for decoder in DECODERS},
    "running text": as_text,
    "nbest": rendered(nbest=4),
    "python objects": objects(),
}
ON_SOME_GROUPS = {
    **{f"{format}, nbest": rendered(format, nbest=2) for format in FORMATS},
    **{f"{format}, tokens": as_tokens(format) for format in FORMATS},
    **{f"{decoder}, roots": rendered(decoder=decoder, roots=["NP", "S[q]"]) for decoder in DECODERS},
    **{f"{d}, beam {beam}": rendered(decoder=d, beam=beam) for d in DECODERS for beam in (0.5, 1e-7)},
    **{f"{d}, {name}": constrained(c, decoder=d) for d in DECODERS for name, c in CONSTRAINTS.items()},
    "nbest, span": constrained(CONSTRAINTS["span"], nbest=3),
    "combined, auto": rendered("auto", decoder="combined"),
    "some fields": rendered(fields=["lemmas", "root"]),
    "python objects, nbest": objects(nbest=3),
    "python objects, all fields": objects(fields=FIELDS),
    "python drawings": drawings,
    # The grammar is so permissive that only constraints are sure to leave a sentence in fragments.
    **{f"{format}, fragments": constrained(CONSTRAINTS["crossing spans"], format) for format in FORMATS},
    "python objects, fragments": fragment_objects,
}
CASES = ON_EVERY_GROUP | ON_SOME_GROUPS


def groups_of(case):
    """To keep the test quick, most cases take a sixth of the groups, and the unusual sentences."""
    if case in ON_EVERY_GROUP:
        return GROUPS
    return GROUPS[list(ON_SOME_GROUPS).index(case) % 6 : -2 : 6] + GROUPS[-2:]


def digest(text):
    """Of all but the decimals, whose last digit depends on the processor; and then their sum."""
    total = sum(abs(float(number)) for number in DECIMAL.findall(text))
    return f"{hashlib.sha256(DECIMAL.sub('', text).encode()).hexdigest()[:6]}:{total:.3f}".removesuffix(
        ":0.000"
    )


def is_same(one, other):
    (first, _, first_sum), (second, _, second_sum) = one.partition(":"), other.partition(":")
    return first == second and abs(float(first_sum or 0) - float(second_sum or 0)) < 0.005


def load():
    """In 16 bits, which every processor has."""
    with patch.dict(os.environ, CCGPARSE_BITS="16"):
        return Parser.load(device="cpu")


def record():
    with load() as parser:
        digests = {
            case: " ".join(digest(output(parser, group)) for group in groups_of(case))
            for case, output in CASES.items()
        }
        DIGESTS.write_text(json.dumps({"model": parser.model_name, "digests": digests}, indent=1) + "\n")


if __name__ == "__main__":
    record()
