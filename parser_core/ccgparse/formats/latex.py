"""A LaTeX document of derivations, which needs only packages that every installation has."""

import re

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.parts.layout import SYMBOLS
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, Format
from ccgparse.grammar.derivation import Derivation, spell

# Steps come in postfix order, and each takes its premises off the end of the row of boxes. Nested
# macros would pass TeX's limit on groups in a long sentence, and a table would fill its memory.
_PREFACE = rb"""\documentclass{article}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage{graphicx,iftex}
\newcommand{\ccgchar}[2]{\ifpdftex[U+#1]\else#2\fi}
\newcommand{\ccgunary}[2]{\setbox0\lastbox\setbox2\hbox{\strut\itshape#2\/}%
  \dimen0=\wd0 \ifdim\dimen0<\wd2 \dimen0=\wd2 \fi
  \vtop{\offinterlineskip\hbox to\dimen0{\hss\box0\hss}\kern.3ex
    \hbox to\dimen0{\hrulefill\smash{\lower.3ex\hbox{\tiny#1}}\hskip0pt minus1fil}\kern.3ex
    \hbox to\dimen0{\hss\box2\hss}}\ignorespaces}
\newcommand{\ccgbinary}{\setbox2\lastbox\setbox0\lastbox\hbox{\box0\quad\box2}\ccgunary}
\newcommand{\ccgword}[1]{\hbox{\strut#1}\ccgunary{}}
\newsavebox{\ccgbox}
\newenvironment{ccg}[1][]{\begin{lrbox}{\ccgbox}#1\ignorespaces}{\end{lrbox}%
  \ifdim\wd\ccgbox>\linewidth\sbox{\ccgbox}{\resizebox{\linewidth}{!}{\box\ccgbox}}\fi
  \ifdim\dp\ccgbox>.9\textheight\sbox{\ccgbox}{\resizebox*{!}{.9\textheight}{\box\ccgbox}}\fi
  \par\nopagebreak\noindent\box\ccgbox\par}
\begin{document}
"""

_SPELLINGS = {
    **{special: f"\\{special}" for special in "#%&{}"},
    **{"\\": r"\textbackslash{}", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    **{special: rf"\texttt{{\char{ord(special)}}}" for special in '"$_^~`'},
    **{"-": "-{}", "'": "'{}"},  # so that they form no ligature
}
# All but the characters that pdfLaTeX's default fonts print as they are.
_SPECIAL = re.compile("[^A-Za-z0-9!()*+,./:;=?@\\[\\]À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ‘’“”–—…]")
_MOST_WORDS_AT_FULL_SIZE = 60  # TeX's widest box is under six metres


def _record(parse: Parse) -> str:
    heading = f"\\bigskip\\noindent {NUMBER}. {_escaped(parse.status)}\\par\n"
    if not parse.is_analysed:
        return heading

    def brackets_of(tree: Derivation) -> tuple[str, str]:
        command = ("word", "unary", "binary")[len(tree.children)]
        label = SYMBOLS[tree.rule] if tree.children else unspaced(tree.word)
        return "", f"\\ccg{command}{{{_escaped(label)}}}{{{_escaped(tree.category.text)}}}\n"

    steps = "\\qquad\n".join(spell(tree, brackets_of) for tree in parse.trees)
    size = "[\\tiny]" if len(parse.words) > _MOST_WORDS_AT_FULL_SIZE else ""
    return f"{heading}\\begin{{ccg}}{size}\n{steps}\\end{{ccg}}\n"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda c: _SPELLINGS.get(c[0]) or f"\\ccgchar{{{ord(c[0]):04X}}}{{{c[0]}}}", text)


FORMAT = Format(
    "text/x-tex; charset=utf-8",
    by_sentence(_record),
    preface=_PREFACE,
    ending=b"\\end{document}\n",
    is_numbered=True,
)
