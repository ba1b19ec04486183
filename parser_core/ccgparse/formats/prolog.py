"""Derivations as the Prolog facts that Boxer and LangPro read."""

import re
from functools import cache

from ccgparse.derivations.analysis import LEMMAS
from ccgparse.formats.parts.candc import RULE_NAMES, as_candc, entity_column
from ccgparse.formats.parts.feature_filling import with_features
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format
from ccgparse.grammar.category import Category
from ccgparse.grammar.derivation import Derivation, spell
from ccgparse.model.scores import ENTITIES, POS

_PREFACE = rb""":- op(601, xfx, (/)).
:- op(601, xfx, (\)).
:- multifile ccg/2, id/2.
:- discontiguous ccg/2, id/2.

"""
_FUNCTORS = {"bx": "bxc", "gbx": "gbxc", "lex": "lx"}
_MARKS = {",": "comma", ".": "period", ":": "colon", ";": "semi"}
_NOT_PRINTABLE_ASCII = re.compile("[^ -~]")


def _record(parse: Parse) -> str:
    if not parse.is_full:
        return f"% {NUMBER}: {parse.status}\n\n"
    entities = entity_column(parse)

    def brackets_of(tree: Derivation) -> tuple[str, str]:
        arguments = _term(tree.category)
        if not tree.children:
            atoms = (_atom(column[tree.start]) for column in (parse.words, parse.lemmas, parse.pos))
            return f"\n t({arguments}, {', '.join(atoms)}, 'O', '{entities[tree.start]}'", ")"
        name = RULE_NAMES[tree.rule]
        if name in ("lex", "conj"):
            arguments += f", {_term(tree.children[-1].category)}"
        elif name in ("gfc", "gbx"):
            arguments += ", 2"
        return f"\n {_FUNCTORS.get(name, name)}({arguments},", ")"

    return f"ccg({NUMBER},{spell(with_features(as_candc(parse.trees[0])), brackets_of, ',')}).\n\n"


@cache
def _term(category: Category) -> str:
    if category.is_functor:
        return category.slash.join(f"({_term(p)})" if p.is_functor else _term(p) for p in category.parts)
    atom = _MARKS.get(category.atom, category.atom.lower())
    return f"{atom}:{category.feature.lower()}" if category.feature else atom


def _atom(text: str) -> str:
    """In ASCII, because Prolog takes a file's encoding from the reader's locale."""
    quoted = text.replace("\\", "\\\\").replace("'", "\\'")
    return "'" + _NOT_PRINTABLE_ASCII.sub(lambda c: f"\\x{ord(c[0]):X}\\", quoted) + "'"


FORMAT = Format(
    PLAIN_TEXT, by_sentence(_record), preface=_PREFACE, is_numbered=True, reads=(POS, LEMMAS, ENTITIES)
)
