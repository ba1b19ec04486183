"""A structure's boxes, drawn in text."""

from collections.abc import Sequence
from typing import NamedTuple

from ccgparse.base.widths import width_of
from ccgparse.semantics.drs.clause_form import DISCOURSE, Boxes, Clause

_BEFORE = {"NOT": "¬", "POS": "◇", "NEC": "□"}
_BETWEEN = {"IMP": "⇒", "DIS": "∨"}


class _Picture(NamedTuple):
    """It only points to its parts, so that no line is measured or copied again for each box around it."""

    width: int
    height: int
    parts: Sequence[tuple[int, int, "_Picture"]] = ()  # each at its row and column, from left to right
    text: str = ""


def draw(clauses: Sequence[Clause]) -> str:
    """Presupposed boxes stand above the main one."""
    boxes, pictures = Boxes(clauses), dict[str, _Picture]()
    for name in boxes.innermost_first():
        rows = [_condition(clause, pictures) for clause in boxes.conditions[name]]
        pictures[name] = _framed(name, [_line(" ".join(boxes.referents[name])), *rows])
    *presupposed, main = boxes.outermost()
    tops = [_beside(pictures[name], _line("presupposed")) for name in presupposed]
    return "".join(map(_painted, [*tops, pictures[main]]))


def spelled(clause: Clause) -> str:
    """A condition that holds no box, or a discourse relation."""
    if clause.is_concept:
        return f"{clause.operator}.{clause.arguments[0][1:-1]}({clause.arguments[1]})"
    return f"{clause.operator}({', '.join(clause.arguments)})"


def _line(text: str) -> _Picture:
    return _Picture(width_of(text), 1, text=text)


def _condition(clause: Clause, pictures: dict[str, _Picture]) -> _Picture:
    if not clause.boxes or clause.operator in DISCOURSE:
        return _line(spelled(clause))
    first, *others = (pictures.pop(name) for name in clause.boxes)
    if others:
        return _beside(first, _line(_BETWEEN[clause.operator]), *others)
    if clause.operator == "DRS":
        return first
    return _beside(_line(_BEFORE.get(clause.operator) or f"{clause.arguments[0]}:"), first)


def _framed(name: str, contents: list[_Picture]) -> _Picture:
    """The first of the contents stands above a rule."""
    size = max(len(name) + 1, *(picture.width for picture in contents))
    top, rule, bottom = f"┌─{name.ljust(size, '─')}─┐", f"├─{'─' * size}─┤", f"└─{'─' * size}─┘"
    side, parts, row = _line("│"), [(0, 0, _Picture(size + 4, 1, text=top))], 1
    for picture in contents:
        rows = range(row, row := row + picture.height)
        parts += [
            *((at, 0, side) for at in rows),
            (rows[0], 2, picture),
            *((at, size + 3, side) for at in rows),
        ]
        if picture is contents[0]:
            parts.append((row, 0, _Picture(size + 4, 1, text=rule)))
            row += 1
    return _Picture(size + 4, row + 1, [*parts, (row, 0, _Picture(size + 4, 1, text=bottom))])


def _beside(*pictures: _Picture) -> _Picture:
    """A sign stands level with the boxes' referents."""
    parts, column = [], 0
    for picture in pictures:
        parts.append((int(picture.height == 1), column, picture))
        column += picture.width + 1
    return _Picture(column - 1, max(picture.height for picture in pictures), parts)


def _painted(whole: _Picture) -> str:
    lines: list[list[str]] = [[] for _ in range(whole.height)]
    ends, waiting = [0] * whole.height, [(0, 0, whole)]
    while waiting:
        row, column, picture = waiting.pop()
        if picture.text:
            lines[row].append(" " * (column - ends[row]) + picture.text)
            ends[row] = column + picture.width
        else:
            waiting += [(row + down, column + right, part) for down, right, part in reversed(picture.parts)]
    return "".join("".join(line) + "\n" for line in lines)
