"""Dependencies as the C&C parser writes them and its scorer reads them."""

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.supertags import tagged_line
from ccgparse.formats.writer import PLAIN_TEXT, Format, merge_as_block

_PREFACE = b"# CCG dependencies from ccgparse\n# head_i category slot argument_j 0\n\n"


def numbered_words(parse: Parse) -> list[str]:
    return [f"{unspaced(word)}_{number}" for number, word in enumerate(parse.words, 1)]


def _record(parse: Parse) -> str:
    if not parse.is_analysed:
        return "\n"
    words = numbered_words(parse)
    # A head's category is always complex, and the scorer strips one pair of brackets from it.
    lines = "".join(
        f"{words[head]} ({parse.categories[head]}) {slot} {words[argument]} 0\n"
        for head, slot, argument, _ in parse.dependencies
    )
    return f"{lines}<c> {tagged_line(parse)}\n"


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), merge_as_block, _PREFACE)
