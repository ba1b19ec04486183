"""Jigg's XML, as ccg2lambda and depccg read it."""

from collections.abc import Sequence

from ccgparse.derivations.analysis import LEMMAS
from ccgparse.formats.parts.candc import RULE_NAMES, as_candc
from ccgparse.formats.parts.escaping import in_xml
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, XML, Format, encoded
from ccgparse.grammar.derivation import Derivation, fold
from ccgparse.model.scores import POS

_SENTENCE = f"s{NUMBER}"
_PARSE = f"{_SENTENCE}_ccg0"
_CLOSING = "</sentence>\n"


def _record(parse: Parse) -> str:
    if not parse.is_full:
        return f'<sentence id="{_SENTENCE}" status="{parse.status}"/>\n'
    tokens = "".join(
        f'<token id="{_SENTENCE}_{i}" start="{i}" surf="{in_xml(word)}" base="{in_xml(lemma)}" '
        f'pos="{in_xml(pos)}"/>\n'
        for i, (word, lemma, pos) in enumerate(zip(parse.words, parse.lemmas, parse.pos, strict=True))
    )
    top = as_candc(parse.trees[0])
    spans: list[str] = []

    def add_span(tree: Derivation, children: list[str]) -> str:
        name, category = f"{_PARSE}_sp{len(spans)}", tree.category.text.replace("]", "=true]")
        content = f'terminal="{_SENTENCE}_{tree.start}"'
        if children:
            content = f'child="{" ".join(children)}" rule="{RULE_NAMES[tree.rule]}"'
        if tree is top:
            content += ' root="true"'
        spans.append(
            f'<span id="{name}" category="{category}" begin="{tree.start}" end="{tree.end}" {content}/>\n'
        )
        return name

    root = fold(top, add_span)
    return (
        f'<sentence id="{_SENTENCE}" status="parsed">\n<tokens>\n{tokens}</tokens>\n'
        f'<ccg id="{_PARSE}" root="{root}" score="{parse.score}">\n'
        f"{''.join(reversed(spans))}</ccg>\n{_CLOSING}"
    )


def _merge(records: Sequence[bytes]) -> bytes:
    """The sentence's tokens once, and then a <ccg> for each parse."""
    if len(records) == 1:
        return records[0]
    closing, name = encoded(_CLOSING), encoded(_PARSE)
    parts = [records[0].removesuffix(closing)]
    for rank, record in enumerate(records[1:], 1):
        ccg = record.partition(b"</tokens>\n")[2].removesuffix(closing)
        parts.append(ccg.replace(name, b"%b%d" % (name[:-1], rank)))
    return b"".join(parts) + closing


FORMAT = Format(
    XML,
    by_sentence(_record),
    _merge,
    preface=b'<?xml version="1.0" encoding="UTF-8"?>\n<root>\n<document id="d1">\n<sentences>\n',
    ending=b"</sentences>\n</document>\n</root>\n",
    is_numbered=True,
    reads=(POS, LEMMAS),
)
