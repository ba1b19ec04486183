"""The treebanks' spelling of brackets inside words."""

import re

_NAMES = {"(": "-LRB-", ")": "-RRB-", "{": "-LCB-", "}": "-RCB-"}
_BRACKETS = {name: bracket for bracket, name in _NAMES.items()} | {
    "-LSB-": "[",
    "-RSB-": "]",
    "-LAB-": "<",
    "-RAB-": ">",
}
_ANY_NAME = re.compile("|".join(_BRACKETS))
_ESCAPES = str.maketrans(_NAMES)


def escape_brackets(word: str) -> str:
    return word.translate(_ESCAPES)


def restore_brackets(word: str) -> str:
    return _ANY_NAME.sub(lambda match: _BRACKETS[match[0]], word)
