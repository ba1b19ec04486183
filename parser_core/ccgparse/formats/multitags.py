"""Each word's likely categories with their probabilities, one word a line."""

from operator import itemgetter

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import PLAIN_TEXT, Format
from ccgparse.model.scores import POS


def _record(parse: Parse) -> str:
    lines = []
    for i, tags in enumerate(parse.multitags):
        pairs = "\t".join(f"{category}\t{probability}" for category, probability in tags)
        lines.append(f"{unspaced(parse.words[i])}\t{parse.pos[i]}\t{len(tags)}\t{pairs}\n")
    return "".join(lines) + "\n"


# All the parses of a sentence come from the same tags.
FORMAT = Format(PLAIN_TEXT, by_sentence(_record), merge=itemgetter(0), reads=(POS,))
