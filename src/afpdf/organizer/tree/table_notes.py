"""Read the notes under a table."""

from __future__ import annotations

from afpdf.organizer.geometry.measures import MAX_RAG_EM
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.passage import Draft, Passage


def table_notes(table: Float) -> list[Passage]:
    """One passage for each note. A note starts at a mark, or after a line that ends short."""
    notes: list[Draft] = []
    for stack in table.notes:
        for index, line in enumerate(stack.lines):
            first = line.spans[0]
            wrapped = index > 0 and stack.lines[index - 1].x1 >= stack.box.x1 - MAX_RAG_EM * line.size
            if wrapped and first.shift <= 0 and line.text[0] not in "*†‡":
                notes[-1].extend(stack, line, same_column=True)
            else:
                notes.append(Draft(stack, [line], "footnote", mark=first.text if first.shift > 0 else ""))
    return [note.finish() for note in notes]
