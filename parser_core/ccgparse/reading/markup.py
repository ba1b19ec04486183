"""The blocks of prose in HTML and Markdown, each with the line where it starts."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from io import StringIO

from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

Block = tuple[int, str]

MAX_HTML_DEPTH, MAX_MARKDOWN_DEPTH = 1000, 100
# The elements that a browser sets apart from the text around them.
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|dd|details|dialog|div|dl|dt|fieldset|"
    "figcaption|figure|footer|form|h[1-6]|header|hgroup|hr|html|legend|li|main|menu|nav|ol|p|pre|section|"
    "summary|table|td|th|tr|ul"
)
_SKIPPED = re.compile(
    "iframe|math|noframes|noscript|pre|rp|rt|script|select|style|svg|template|textarea|title"
)
_CODE = ("code", "kbd", "samp", "tt")
_SPACES = re.compile("[ \t\r\n\f]+")


class NestingError(Exception):
    """Made from the line where it was found."""


class _Prose:
    """Takes lxml's events. Code within a sentence stays, since the sentence would not parse without it."""

    def __init__(self, line: int) -> None:
        self.line = self._first_line = line
        self.blocks: list[Block] = []
        self._open = [(False, False)]  # for each open element: whether it is in skipped text, and in code
        self._lines = [StringIO()]  # of the block so far, which <br> parts
        self._has_prose = False

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_HTML_DEPTH:
            raise NestingError(self.line)
        self._edge(tag)
        is_skipped, is_code = self._open[-1]
        if tag == "br" and not is_skipped:
            self._lines.append(StringIO())
        is_skipped = is_skipped or bool(_SKIPPED.fullmatch(tag)) or "hidden" in attributes
        self._open.append((is_skipped, is_code or tag in _CODE))

    def end(self, tag: str) -> None:
        self._open.pop()
        self._edge(tag)

    def data(self, text: str) -> None:
        is_skipped, is_code = self._open[-1]
        if not is_skipped:
            self._lines[-1].write(text)
            self._has_prose |= not is_code and bool(text.strip())

    def close(self) -> None:
        if self._has_prose:
            lines = (_SPACES.sub(" ", line.getvalue()).strip(" ") for line in self._lines)
            self.blocks.append((self._first_line, "\n".join(lines).strip("\n")))
        self._lines, self._first_line, self._has_prose = [StringIO()], self.line, False

    def _edge(self, tag: str) -> None:
        if _BLOCKS.fullmatch(tag) and not self._open[-1][0]:
            self.close()


def html_blocks(text: str, first_line: int = 1) -> Iterator[Block]:
    """A block's text is what a browser shows, with each run of white space as one space."""
    parser = etree.HTMLParser(target=(prose := _Prose(first_line)), huge_tree=True)
    parser.feed("<body>")  # so that an empty file is a document too
    for prose.line, line in enumerate(StringIO(text), first_line):
        parser.feed(line)
        yield from prose.blocks
        prose.blocks.clear()
    parser.close()
    yield from prose.blocks


@cache
def _markdown() -> MarkdownIt:
    """CommonMark, with what GitHub adds to it."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_MARKDOWN_DEPTH}).enable(["table", "strikethrough"])
    return markdown.use(front_matter_plugin).use(tasklists_plugin).use(footnote_plugin, move_to_end=False)


def markdown_blocks(text: str) -> Iterator[Block]:
    """Each block is read as the HTML that it stands for."""
    markdown, line = _markdown(), 1
    notes: dict[str, object] = {}
    for token in markdown.parse(text, notes):
        line = token.map[0] + 1 if token.map else line
        if token.level >= MAX_MARKDOWN_DEPTH - 1:  # the library drops whatever lies deeper
            raise NestingError(line)
        if token.type in ("inline", "html_block"):
            yield from html_blocks(markdown.renderer.render([token], markdown.options, notes), line)


BLOCK_READERS: dict[str, Callable[[str], Iterator[Block]]] = {
    "html": html_blocks,
    "markdown": markdown_blocks,
}
