"""Place turned lines in a table's columns. Their spans lie in a frame of their own, so only their boxes count."""

from __future__ import annotations

from msgspec.structs import replace

from afpdf.organizer.types.line import Line, box_of, join_lines


def at_foot(line: Line) -> Line:
    """A slanted header leans over its neighbours, and belongs to the column that its lower end stands on."""
    if not line.turned or line.width < 2 * line.size or line.spans[0].end:
        return line
    x0 = line.x0 + line.size if line.spans[0].x0 < line.x_mid else line.x1 - 2 * line.size
    return replace(line, x0=x0, x1=x0 + line.size)


def joined(parts: list[Line]) -> Line:
    """The parts of one row in a cell, as one line."""
    if not any(line.turned for line in parts):
        return join_lines(parts)
    x0, y0, x1, y1 = box_of(parts)
    return replace(parts[0], text=" ".join([line.text for line in parts]), x0=x0, y0=y0, x1=x1, y1=y1, turned=True)
