"""Write an algorithm as a listing, with its line numbers and indents."""

from __future__ import annotations

from afpdf.model.article import Code, Run
from afpdf.organizer.geometry.measures import MIN_INDENT_EM
from afpdf.organizer.lexicon.algorithms import LINE_NUMBER
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.passage import Piece
from afpdf.organizer.types.stack import Stack
from afpdf.organizer.wording.runs import Wording


def algorithm_block(steps: Stack, wording: Wording) -> Code:
    """The type is seldom monospace, so each half em of an indent is written as a space."""
    rows = [_number_and_step(steps, line) for line in steps.lines]
    margin = min((step.x0 for _, step in rows if step), default=0)
    width = max(len(number) + 1 if number else 0 for number, _ in rows)
    runs: list[Run] = []
    for number, step in rows:
        lead = f"{number} ".rjust(width) if width else ""
        lead = lead + " " * round((step.x0 - margin) / (MIN_INDENT_EM * steps.size)) if step else lead.rstrip()
        if lead := "\n" + lead if runs else lead:
            runs.append(Run(lead))
        runs += wording.text([Piece(steps, [step], steps.edges)])[0] if step else ()
    block = Code(regions=[], runs=runs, role="algorithm")
    block.regions.append(steps.sheet.region(steps.box, 0, len(block.text)))
    return block


def _number_and_step(steps: Stack, line: Line) -> tuple[str, Line | None]:
    number = LINE_NUMBER.match(line.text)
    if not number or line.x0 > steps.box.x0 + steps.size:
        return "", line
    if number.end() == len(line.text):
        return line.text, None
    glyphs = steps.sheet.glyphs
    *before, step = glyphs.split(line, [glyphs.x_at(line, number.end() + 1)])
    return "".join([part.text for part in before]), step
