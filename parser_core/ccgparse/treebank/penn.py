"""Penn-style phrase structure trees and their bracketed notation."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.files import read_lines
from ccgparse.text.lemmas import is_verb, verb_lemma
from ccgparse.treebank.brackets import restore_brackets

MAX_DEPTH = 100
EMPTY = "-NONE-"

_TOKEN = re.compile(r"[()]|[^\s()]+")


@dataclass(eq=False, slots=True)
class PennTree:
    """A phrase, or a word with its POS tag as the label. Indices on labels and traces are not kept."""

    label: str
    children: list[PennTree] = field(default_factory=list)
    word: str = ""
    functions: frozenset[str] = frozenset()  # such as SBJ and TMP

    def __repr__(self) -> str:
        label = "-".join([self.label, *sorted(self.functions)])
        return f"({label} {self.word or ' '.join(map(repr, self.children))})"

    @property
    def is_word(self) -> bool:
        return bool(self.word) and self.label != EMPTY

    @property
    def is_empty(self) -> bool:
        """Whether nothing here is pronounced."""
        if self.word:
            return self.label == EMPTY
        for child in self.children:  # noqa: SIM110  (a generator here doubles the converter's time)
            if not child.is_empty:
                return False
        return True

    @property
    def trace(self) -> str:
        """The kind of trace that this phrase consists of, such as `*T*`, or ""."""
        if not self.is_empty:
            return ""
        return self.children[-1].trace if self.children else self.word

    @property
    def text(self) -> str:
        return self.word.lower() if self.is_word else " ".join([leaf.word for leaf in self.words()]).lower()

    @property
    def base(self) -> str:
        """The last word's lemma as a verb, spelled as in the lists of verbs: "(re-)realised" is "realize"."""
        word = self.words()[-1]
        lemma = verb_lemma(word.text.rpartition("-")[2], word.label)
        american = lemma.removesuffix("ise") + "ize"
        return american if len(lemma) > 6 and lemma.endswith("ise") and is_verb(american) else lemma

    def has(self, *functions: str) -> bool:
        return not self.functions.isdisjoint(functions)

    def mark(self, *functions: str) -> None:
        self.functions |= set(functions)

    def child(self, *labels: str) -> PennTree | None:
        for child in self.children:
            if child.label in labels:
                return child
        return None

    def subtrees(self) -> Iterator[PennTree]:
        """Parents first, left to right."""
        stack = [self]
        while stack:
            yield (tree := stack.pop())
            stack += reversed(tree.children)

    def phrases(self) -> Iterator[PennTree]:
        """The subtrees that are not leaves, in the same order."""
        stack = [self]
        while stack:
            if not (tree := stack.pop()).word:
                yield tree
                stack += tree.children[::-1]

    def words(self) -> list[PennTree]:
        if self.word:
            return [] if self.label == EMPTY else [self]
        found = []
        for child in self.children:
            if not child.word:
                found += child.words()
            elif child.label != EMPTY:
                found.append(child)
        return found


def phrase(label: str, children: list[PennTree], *functions: str) -> PennTree:
    return PennTree(label, children, functions=frozenset(functions))


def trace(label: str, kind: str, *functions: str) -> PennTree:
    return phrase(label, [PennTree(EMPTY, word=kind)], *functions)


def read_trees(path: Path) -> Iterator[tuple[str, str]]:
    """Each tree's document name and bracketed text. A tree may span lines; `# name` starts a document."""
    document, pending, depth = path.name.partition(".")[0], list[str](), 0
    for line in read_lines(path):
        if line.startswith("#") and not pending:
            document = "_".join(line[1:].split()) or document
        elif line.strip():
            if pending and line.startswith(("( (", "((", "(ROOT", "(TOP")):  # the last tree was left open
                yield document, "".join(pending)
                pending, depth = [], 0
            pending.append(line)
            depth += line.count("(") - line.count(")")
            if depth <= 0:
                yield document, "".join(pending)
                pending, depth = [], 0
    if pending:
        yield document, "".join(pending)


def parse_tree(text: str) -> PennTree:
    stack = [PennTree("")]
    previous = ""
    for token in _TOKEN.findall(text):
        if token == "(":
            if len(stack) > MAX_DEPTH:
                raise InputError(f"the tree is nested deeper than {MAX_DEPTH}")
            stack[-1].children.append(child := PennTree(""))
            stack.append(child)
        elif len(stack) == 1:
            raise InputError("the tree has text or a closing bracket outside its brackets")
        elif token == ")":
            tree = stack.pop()
            if bool(tree.word) == bool(tree.children):
                raise InputError("a bracket of the tree must hold either a word or phrases")
        elif previous == "(":
            stack[-1].label, stack[-1].functions = _split_label(token)
        elif stack[-1].label == EMPTY:
            stack[-1].word = re.sub(r"-\d+$", "", token)
        else:
            stack[-1].word = f"{stack[-1].word} {restore_brackets(token)}".lstrip()
        previous = token
    if len(stack) != 1 or len(stack[0].children) != 1:
        raise InputError("the brackets do not make exactly one tree")
    return stack[0].children[0]


def _split_label(text: str) -> tuple[str, frozenset[str]]:
    if text.startswith("-"):
        return text, frozenset()
    label, *functions = re.split("[-=]", text)
    return label, frozenset(function for function in functions if function.isalpha())
