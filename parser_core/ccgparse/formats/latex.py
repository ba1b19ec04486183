"""A LaTeX document of derivations, which needs only packages that every installation has."""

import re

from ccgparse.formats.escaping import unspaced
from ccgparse.formats.layout import SYMBOLS, rows_of
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.trees import Tree
from ccgparse.formats.writer import NUMBER, Format

_PREFACE = rb"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{graphicx,iftex}
\newcommand{\ccgchar}[2]{\ifpdftex[U+#1]\else#2\fi}
\newcommand{\ccgrule}[2]{\multicolumn{#1}{c}{\hrulefill\raisebox{-.4ex}{\tiny#2}}}
\newcommand{\ccgcat}[2]{\multicolumn{#1}{c}{\itshape#2}}
\newsavebox{\ccgbox}
\newenvironment{ccg}[2][]
  {\begin{lrbox}{\ccgbox}#1\setlength{\tabcolsep}{.3em}\begin{tabular}[b]{*{#2}{c}}}
  {\end{tabular}\end{lrbox}%
   \ifdim\wd\ccgbox>\linewidth\sbox{\ccgbox}{\resizebox{\linewidth}{!}{\usebox{\ccgbox}}}\fi
   \ifdim\ht\ccgbox>.9\textheight\sbox{\ccgbox}{\resizebox{!}{.9\textheight}{\usebox{\ccgbox}}}\fi
   \par\nopagebreak\noindent\usebox{\ccgbox}\par}
\begin{document}
"""

_SPELLINGS = {
    **{special: f"\\{special}" for special in "#%&{}"},
    **{"\\": r"\textbackslash{}", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    **{special: rf"\texttt{{\char{ord(special)}}}" for special in '"$_^~`'},
    **{"-": "-{}", "'": "'{}", "[": "{[}", "*": "{*}"},  # no ligature, nor an argument of the \\ before
}
# All but the characters that pdfLaTeX's default fonts print as they are.
_SPECIAL = re.compile("[^A-Za-z0-9!()+,./:;=?@\\]À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ‘’“”–—…]")
_MOST_WORDS_AT_FULL_SIZE = 60  # TeX's widest box is under six metres


def _record(parse: Parse) -> str:
    heading = f"\\bigskip\\noindent {NUMBER}. {_escaped(parse.status)}\\par\n"
    if not parse.is_analysed:
        return heading
    lines = [" & ".join(_escaped(unspaced(word)) for word in parse.words) + " \\\\[-1.4ex]\n"]
    for row in rows_of(parse.trees):
        lines.append(_line(row, "ccgrule", [SYMBOLS[tree.rule] for tree in row]) + " \\\\\n")
        lines.append(_line(row, "ccgcat", [tree.category.text for tree in row]) + " \\\\[-1.4ex]\n")
    size = "[\\tiny]" if len(parse.words) > _MOST_WORDS_AT_FULL_SIZE else ""
    return f"{heading}\\begin{{ccg}}{size}{{{len(parse.words)}}}\n{''.join(lines)}\\end{{ccg}}\n"


def _line(row: list[Tree], command: str, texts: list[str]) -> str:
    cells, at = [], 0
    for tree, text in zip(row, texts, strict=True):
        cells += [""] * (tree.start - at)
        cells.append(f"\\{command}{{{tree.end - tree.start}}}{{{_escaped(text)}}}")
        at = tree.end
    return "&".join(cells)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda c: _SPELLINGS.get(c[0]) or f"\\ccgchar{{{ord(c[0]):04X}}}{{{c[0]}}}", text)


FORMAT = Format(
    "text/x-tex; charset=utf-8",
    by_sentence(_record, reads_pos=False),
    preface=_PREFACE,
    ending=b"\\end{document}\n",
    is_numbered=True,
)
