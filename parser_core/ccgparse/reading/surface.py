"""How a CoNLL-U sentence was written, which the format `ud` gives back around its own analysis."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from ccgparse.formats.parts.escaping import in_conllu, unspaced
from ccgparse.formats.writer import NUMBER, encoded
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord

_NO_SPACE = "SpaceAfter=No"


class Surface(NamedTuple):
    """Words count from 1."""

    text: str
    ranges: dict[int, tuple[int, str]]  # by a multiword token's first word: its last, and its form
    joined: list[int]  # the first words of the tokens that have no space after them


def surface_of(sentence: ConlluSentence) -> Surface:
    """Its text gives the spacing, unless that is missing or has other words. MISC then gives both."""
    tokens = [*_tokens(sentence)]
    forms = [in_conllu(row.form) for _, _, row in tokens]
    marked = [_NO_SPACE in (row.misc or "").split("|") for _, _, row in tokens]
    text = unicodedata.normalize("NFC", sentence.text or "")
    if (are_joined := _spacing(forms, text)) is None:
        are_joined = marked
        parts = (form + " " * (not is_joined) for form, is_joined in zip(forms, marked, strict=True))
        text = "".join(parts).removesuffix(" " * (not marked[-1]))
    are_joined[-1] = marked[-1]
    return Surface(
        text,
        {first: (last, row.form) for first, last, row in tokens if first < last},
        [first for (first, _, _), is_joined in zip(tokens, are_joined, strict=True) if is_joined],
    )


def _tokens(sentence: ConlluSentence) -> Iterator[tuple[int, int, ConlluWord]]:
    """Each one's first and last word, and its row. A range that cannot be one is passed over."""
    words, done = sentence.words, 0
    numbers = {word.id: number for number, word in enumerate(words, 1)}
    for row in sentence.rows:
        start, is_range, end = row.id.partition("-")
        first, last = numbers.get(start, 0), numbers.get(end if is_range else start, 0)
        if first == done + 1 and (not is_range or (first < last and len(row.form.split()) == 1)):
            yield first, last, row
            done = last


def _spacing(forms: list[str], text: str) -> list[bool] | None:
    """Whether each form touches the next in the text; None if the text is not made of them."""
    are_joined, at = [], 0
    for form in forms:
        if not text.startswith(form, at):
            return None
        at = end = at + len(form)
        while at < len(text) and unicodedata.category(text[at]) == "Zs":
            at += 1
        are_joined.append(at == end)
    return are_joined if at == len(text) else None


def restored(result: bytes, surface: Surface, id: str | int | None) -> bytes:
    """A result in the format `ud`, whose words were given as tokens. It may hold several parses."""
    lines, joined, last = [], set(surface.joined), 0
    for line in result.decode(errors="surrogateescape").split("\n"):
        if line.startswith("# text = "):
            line, last = f"# text = {surface.text}", 0
        elif line.startswith("#"):
            line = line.replace(NUMBER, unspaced(in_conllu(str(id)))) if id else line
        elif line:
            word = int(line.partition("\t")[0])
            miscellany = _NO_SPACE if word in joined else "_"
            if word in surface.ranges:
                last, form = surface.ranges[word]
                lines.append("\t".join([f"{word}-{last}", in_conllu(form), *"_" * 7, miscellany]))
            elif word > last:
                line = line.removesuffix("_") + miscellany
        lines.append(line)
    return encoded("\n".join(lines))
