"""A structure's boxes, drawn in text."""

from collections.abc import Sequence

from ccgparse.base.widths import width_of
from ccgparse.semantics.drs.clauses import DISCOURSE, Boxes, Clause

Picture = list[str]  # lines of one width

_BEFORE = {"NOT": "¬", "POS": "◇", "NEC": "□"}
_BETWEEN = {"IMP": "⇒", "DIS": "∨"}


def draw(clauses: Sequence[Clause]) -> str:
    """Presupposed boxes stand above the main one."""
    boxes, pictures = Boxes(clauses), dict[str, Picture]()
    for name in boxes.innermost_first():
        rows = [_condition(clause, pictures) for clause in boxes.conditions[name]]
        pictures[name] = _framed(
            name, " ".join(boxes.referents[name]), [line for row in rows for line in row]
        )
    *presupposed, main = boxes.outermost()
    lines = [line for name in presupposed for line in _beside(pictures[name], ["presupposed"])] + pictures[
        main
    ]
    return "".join(line.rstrip() + "\n" for line in lines)


def spelled(clause: Clause) -> str:
    """A condition that holds no box, or a discourse relation."""
    if clause.is_concept:
        return f"{clause.operator}.{clause.arguments[0][1:-1]}({clause.arguments[1]})"
    return f"{clause.operator}({', '.join(clause.arguments)})"


def _condition(clause: Clause, pictures: dict[str, Picture]) -> Picture:
    if not clause.boxes or clause.operator in DISCOURSE:
        return [spelled(clause)]
    first, *others = (pictures.pop(name) for name in clause.boxes)
    if others:
        return _beside(first, [_BETWEEN[clause.operator]], *others)
    if clause.operator == "DRS":
        return first
    return _beside([_BEFORE.get(clause.operator) or f"{clause.arguments[0]}:"], first)


def _framed(name: str, referents: str, lines: Picture) -> Picture:
    size = max(len(name) + 1, *map(width_of, [referents, *lines]))
    head, *body = (f"│ {line}{' ' * (size - width_of(line))} │" for line in [referents, *lines])
    return [f"┌─{name.ljust(size, '─')}─┐", head, f"├─{'─' * size}─┤", *body, f"└─{'─' * size}─┘"]


def _beside(*pictures: Picture) -> Picture:
    """A sign stands level with the boxes' referents."""
    height = max(map(len, pictures))
    columns = []
    for picture in pictures:
        blank = " " * width_of(picture[0])
        lines = [blank, *picture] if len(picture) == 1 else picture
        columns.append(lines + [blank] * (height - len(lines)))
    return [" ".join(row) for row in zip(*columns, strict=True)]
