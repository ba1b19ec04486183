"""The C&C parser's XML."""

from collections.abc import Sequence

from ccgparse.derivations.analysis import LEMMAS
from ccgparse.formats.parts.candc import RULE_NAMES, as_candc, entity_column
from ccgparse.formats.parts.escaping import in_xml
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, XML, Format
from ccgparse.grammar.derivation import Derivation, spell
from ccgparse.model.scores import ENTITIES, POS


def _record(parse: Parse) -> str:
    if not parse.is_full:  # not an empty <ccg>, which stops depccg's reader
        return f'<failure sentence="{NUMBER}" status="{parse.status}"/>\n'
    entities = entity_column(parse)

    def brackets_of(tree: Derivation) -> tuple[str, str]:
        if tree.children:
            return f'<rule type="{RULE_NAMES[tree.rule]}" cat="{tree.category}">\n', "</rule>\n"
        i = tree.start
        return (
            f'<lf start="{i}" span="1" word="{in_xml(parse.words[i])}" lemma="{in_xml(parse.lemmas[i])}" '
            f'pos="{in_xml(parse.pos[i])}" chunk="O" entity="{entities[i]}" cat="{tree.category}"/>',
            "\n",
        )

    return f'<ccg id="1" sentence="{NUMBER}">\n{spell(as_candc(parse.trees[0]), brackets_of)}</ccg>\n'


def _merge(records: Sequence[bytes]) -> bytes:
    ranked = enumerate(records, 1)
    return b"".join(record.replace(b'<ccg id="1"', b'<ccg id="%d"' % rank, 1) for rank, record in ranked)


FORMAT = Format(
    XML,
    by_sentence(_record),
    _merge,
    preface=b'<?xml version="1.0" encoding="UTF-8"?>\n<candc>\n',
    ending=b"</candc>\n",
    is_numbered=True,
    reads=(POS, LEMMAS, ENTITIES),
)
