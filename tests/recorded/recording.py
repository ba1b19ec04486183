"""What the public API gives for fixed scores: a file in `outputs/` for each format, field and decoder.

After a change that is meant to alter the output, record again, and read the diff:

    python tests/recorded/recording.py
"""

import re
import sys
from functools import partial
from pathlib import Path

from fixed_model import fixed_parser

from ccgparse import Constraints
from ccgparse.decoders import DECODERS
from ccgparse.formats import FIELDS, FORMATS

OUTPUTS = Path(__file__).with_name("outputs")

# Those of `scores.txt`.
AMBIGUOUS, *_ = SENTENCES = [
    "Ada Byron saw owls in Kent.",
    "Mice that owls hunt don't sing and dance.",
    "Who did she promise to pay?",
    "“It was sold,” he said.",
    "The cousin, referred to by his surname, spoke.",
    "If two farmers own a goat, they give it every apple.",
]
AWKWARD_WORDS = ["(a|b)", "<i>&amp;]]>", "\\{$_^~#%}", '"it\'s"', "a b\tc\nd", "\0\x1b\x85\u2028", "é猫😀"]
CROSSING = Constraints(spans=[(0, 2), (1, 3)])

REQUESTS = {
    "text": {"text": " ".join(SENTENCES[:2]) + "\n\n" + "\n".join(SENTENCES[2:])},
    "two best": {"sentences": [AMBIGUOUS], "nbest": 2},
    "fragments": {"sentences": [AMBIGUOUS], "constraints": [CROSSING]},
    "empty, too long, parsed": {"sentences": [" ", "A " + "x" * 5000, "\ufeffcafe\u0301\u00a0owls"]},
    "awkward tokens": {"tokens": [AWKWARD_WORDS]},
}
SEARCHES = {
    "usual": {"sentences": SENTENCES},
    "too many words": {"sentences": ["a " * 251], "fields": ["status", "reason", "categories"]},
    "roots": {"sentences": SENTENCES[:2], "roots": ["NP", "S[q]"]},
    "wide beam": {"beam": 1e-7},
    "forced category": {"constraints": [Constraints(categories={4: r"(NP\NP)/NP"})]},
    "forced span": {"constraints": [Constraints(spans=[(3, 6)])]},
    "crossing spans": {"constraints": [CROSSING]},
    "given scores": {
        "constraints": [Constraints(tag_scores=[None] * 3 + [{"N": -2.0, "NP": -0.5}] + [None] * 3)]
    },
}
RANKED_SEARCHES = {
    "four best": {"sentences": SENTENCES[:3], "nbest": 4},
    "four best, narrow beam": {"nbest": 4, "beam": 0.5},
    "four best, forced span": {"nbest": 4, "constraints": [Constraints(spans=[(3, 6)])]},
}


def rendered(parser, **options):
    return {title: parser.render(**options, **request) for title, request in REQUESTS.items()}


def searched(parser, decoder):
    sections = {}
    for title, search in (SEARCHES | (RANKED_SEARCHES if DECODERS[decoder].ranks else {})).items():
        results = parser.parse(**{"sentences": [AMBIGUOUS], "decoder": decoder} | search)
        parses = [parse for result in results for parse in (result, *result.alternatives)]
        lines = (
            p.to_dict() if "fields" in search else f"{p.status} {p.score} {_brackets(p.tree)}" for p in parses
        )
        sections[title] = "".join(f"{line}\n" for line in lines)
    return sections


def _brackets(tree):
    return f"{{{tree.category} {tree.word or ' '.join(map(_brackets, tree.children))}}}"


def objects(parser):
    """With every field, but for `drs`, whose own files hold it."""
    fields = [field for field in FIELDS if field != "drs"]
    return _described(parser, fields, fields=fields)


def usual_objects(parser):
    return _described(parser, ["tree"])


def _described(parser, attributes, **options):
    def lines(parse):
        yield f"{parse!r} with {', '.join(parse.to_dict())}"
        yield from (f"  {name} = {getattr(parse, name)!r}" for name in attributes)
        for t in parse.tree.walk() if parse.tree and not options else ():
            yield f"    {t.category} {t.rule} {t.start, t.end, t.head, t.word, t.offsets}"

    sections = {}
    for title, request in (REQUESTS | {"text": {"sentences": SENTENCES[1:2]}}).items():
        parses = [p for result in parser.parse(**request, **options) for p in (result, *result.alternatives)]
        sections[title] = "".join(f"{line}\n" for parse in parses for line in lines(parse))
    return sections


def drawings(parser):
    whole, broken = parser.parse(sentences=[AMBIGUOUS] * 2, constraints=[None, CROSSING])
    return {"subtree": whole.tree.children[0].children[1].to_svg(), "fragments": broken.tree.to_svg()}


# Each takes a parser, and gives the sections of its file.
CASES = {
    **{f"format-{format}": partial(rendered, format=format) for format in FORMATS},
    **{f"field-{field}": partial(rendered, format="json", fields=[field]) for field in FIELDS},
    **{f"decoder-{decoder}": partial(searched, decoder=decoder) for decoder in DECODERS},
    "python-all-fields": objects,
    "python-usual": usual_objects,
    "python-drawings": drawings,
}


def output_of(parser, case):
    """Long runs of one letter are counted, and characters that would hide in a file are named."""
    text = "".join(f"======== {title}\n{section}\n" for title, section in CASES[case](parser).items())
    text = re.sub(r"(\w)\1{99,}", lambda run: f"⟦{len(run[0])} × {run[1]}⟧", text)
    return "".join(c if c.isprintable() or c in "\t\n" else f"⟦U+{ord(c):04X}⟧" for c in text)


def record(folder):
    folder.mkdir(exist_ok=True)
    with fixed_parser() as parser:
        outputs = {case: output_of(parser, case) for case in CASES}
    for old in folder.glob("*.txt"):
        old.unlink()
    for case, output in outputs.items():
        (folder / f"{case}.txt").write_text(output, "utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]) if sys.argv[1:] else OUTPUTS)
