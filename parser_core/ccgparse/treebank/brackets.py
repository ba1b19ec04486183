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


def escape_brackets(word: str) -> str:
    for bracket, name in _NAMES.items():
        word = word.replace(bracket, name)
    return word


def restore_brackets(word: str) -> str:
    return _ANY_NAME.sub(lambda match: _BRACKETS[match[0]], word)
