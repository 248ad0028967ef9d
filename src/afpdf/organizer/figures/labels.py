"""Tell the labels of figures from the prose around them."""

from __future__ import annotations

from afpdf.model.evidence import OCR_FONT
from afpdf.model.geometry import Box, union
from afpdf.organizer.geometry.box_index import BoxIndex
from afpdf.organizer.geometry.boxes import holds_most, side_by_side
from afpdf.organizer.geometry.measures import (
    LARGE_TYPE,
    LARGER_TYPE,
    MAX_COMPARED,
    MAX_HEAD_LINES,
    MAX_MARK_CHARS,
    MAX_OVERLAP_PT,
    MAX_SHORT_LINE_CHARS,
    MIN_COLUMN_EM,
    MIN_PROSE_LINE_EM,
    MOST,
    NEARLY_ALL,
    ROW_STEP_PT,
    SMALL_TYPE,
    SMALLER_TYPE,
    TINY_TYPE,
)
from afpdf.organizer.lexicon.sections import parse_section_number
from afpdf.organizer.lexicon.writing_systems import is_ideograph
from afpdf.organizer.sheets.profile import Profile
from afpdf.organizer.types.float import Float
from afpdf.organizer.types.line import Line
from afpdf.organizer.types.stack import Stack

# Ticks, axis titles and legends stand this close to what they label, or twice as far where a caption vouches for it.
LABEL_REACH_EM = 1.6
# Ticks, then the title of their axis, then a legend.
MAX_LABEL_RINGS = 3
# A label beside a drawing is hardly wider than it.
MAX_LABEL_WIDTH_RATIO = 1.2
# In body size over a picture without a caption, only a few words are a label.
MAX_INNER_LABEL_CHARS = 20
# A line of prose has so many words.
MIN_PROSE_WORDS = 5
# So much text in the body's own type is prose, however narrow its column.
MIN_BODY_PROSE_CHARS = 60
# A heading or a last line starts within an indent of its passage.
MAX_ADJOINING_SHIFT_EM = 1.5


def part_prose(stacks: list[Stack], profile: Profile) -> tuple[list[Stack], list[Stack]]:
    """The captions and prose, which no figure takes in, and the loose text that one may."""
    sure = {stack for stack in stacks if stack.caption or _is_prose(stack, profile)}
    passages = BoxIndex([stack for stack in stacks if stack in sure and not stack.caption])
    prose: list[Stack] = []
    loose: list[Stack] = []
    for stack in stacks:
        (prose if stack in sure or _adjoins(stack, passages, profile) else loose).append(stack)
    return prose, loose


def _is_prose(stack: Stack, profile: Profile) -> bool:
    body = profile.body
    if stack.font.monospace and not body.monospace and len(stack.lines) > 1 and stack.size > TINY_TYPE * body.size:
        return True  # a listing
    if stack.font.bold and stack.size > SMALL_TYPE * body.size and _opens_section(stack.lines[0].text):
        return True
    if profile.is_body(stack.font):
        return any(map(_is_prose_line, stack.lines)) or stack.length > MIN_BODY_PROSE_CHARS
    prose_lines = sum(map(_is_prose_line, stack.lines))  # a flow chart's label may have a few, narrow or small
    if prose_lines >= MAX_HEAD_LINES and stack.size > SMALL_TYPE * body.size:
        return True
    return prose_lines > 1 and stack.box.width >= MIN_COLUMN_EM * body.size


def _opens_section(text: str) -> bool:
    """Whether a text is numbered as no panel or box of a figure is, such as "IV." or "2.1"."""
    number = parse_section_number(text) if len(text) > MAX_INNER_LABEL_CHARS else None
    return number is not None and (number.depth > 1 or (number.series == "I" and len(number.text) > len("I.")))


def _is_prose_line(line: Line) -> bool:
    if line.x1 - line.x0 < MIN_PROSE_LINE_EM * line.size:
        return False
    if line.font.face == OCR_FONT and sum(map(str.isalpha, line.text)) < MOST * len(line.text):
        return False  # what OCR makes of a chart
    return line.text.count(" ") + 1 >= MIN_PROSE_WORDS or is_ideograph(line.text[len(line.text) // 2])


def _adjoins(stack: Stack, passages: BoxIndex[Stack], profile: Profile) -> bool:
    """Whether a short text is the heading of a passage, or a last line set apart from one."""
    box, em = stack.box, stack.size
    if em < SMALL_TYPE * profile.body.size:
        return False
    for other in passages.touching(box.grown(MAX_ADJOINING_SHIFT_EM * em)):
        heads, ends = abs(other.box.y0 - box.y1) < em, other.font == stack.font and abs(box.y0 - other.box.y1) < em
        if (heads or ends) and abs(other.box.x0 - box.x0) < MAX_ADJOINING_SHIFT_EM * em:
            return True
    return False


def labelling_reach(stack: Stack) -> Box:
    """The area that a figure must reach into for a text to be its label."""
    return stack.box.grown(2 * LABEL_REACH_EM * stack.size)


def take_labels(
    figure: Float, loose: BoxIndex[Stack], prose: BoxIndex[Stack], taken: set[Stack], profile: Profile
) -> None:
    """Take the text within a figure, then small text next to it, as long as there is more."""
    drawn = figure.box
    for _ in range(MAX_LABEL_RINGS):
        near = loose.touching(union([figure.box, figure.caption.box]) if figure.caption else figure.box)
        found = [stack for stack in near if stack not in taken and _is_label(stack, figure, drawn, profile)]
        found = [stack for stack in found if not _lies_beyond_prose(stack.box, drawn, prose)]
        if not found:
            break
        figure.labels += found
        figure.box, figure.image = union([figure.box, *(stack.box for stack in found)]), None
        taken.update(found)
    figure.labels.sort(key=lambda stack: (round(stack.box.y0 / ROW_STEP_PT), stack.box.x0))


def _lies_beyond_prose(box: Box, drawn: Box, prose: BoxIndex[Stack]) -> bool:
    """Whether a figure would reach into the text of the next column if it took in a box."""
    if box.x0 >= drawn.x0 and box.x1 <= drawn.x1:
        return False
    grown = union([drawn, box])
    beside = (x for x in prose.touching(grown) if not x.caption and side_by_side(x.box, drawn))
    return any(grown.shared_area(stack.box) > stack.size**2 for stack in beside)


def _is_label(stack: Stack, figure: Float, drawn: Box, profile: Profile) -> bool:
    box, caption = stack.box, figure.caption
    if holds_most(drawn, box):
        return caption is not None or _labels_a_picture(stack, profile)
    if caption and drawn.y1 - MAX_OVERLAP_PT <= caption.box.y0 <= box.y0:
        return False  # nothing beyond the caption
    if caption and holds_most(union([figure.box, caption.box]), box, NEARLY_ALL):
        return drawn.y0 < box.y0 and box.y1 <= max(caption.box.y0 + MAX_OVERLAP_PT, drawn.y1)
    reach = labelling_reach(stack) if caption else box.grown(LABEL_REACH_EM * stack.size)
    beside = reach.touches(figure.box) and box.width <= MAX_LABEL_WIDTH_RATIO * drawn.width
    return beside and _is_set_as_label(stack, figure, profile)


def _labels_a_picture(stack: Stack, profile: Profile) -> bool:
    """Large type or a sentence over a lone picture is a title, or text on a backdrop."""
    ratio = stack.size / profile.body.size
    return ratio < SMALLER_TYPE or (stack.length < MAX_INNER_LABEL_CHARS and ratio < LARGE_TYPE)


def _is_set_as_label(stack: Stack, figure: Float, profile: Profile) -> bool:
    if figure.caption is None and figure.image is not None:
        return False  # a bitmap has its labels in it
    line, body = stack.lines[0], profile.body
    if line.turned or stack.length <= MAX_MARK_CHARS or not any(map(str.isalpha, line.text)):
        return True
    # The title of a panel or an axis is set like the other labels, or is foreign like them and stands mid-figure.
    foreign = [x.font for x in figure.labels[:MAX_COMPARED] if body.family not in (x.font.family, stack.font.family)]
    inset = min(stack.box.x0 - figure.box.x0, figure.box.x1 - stack.box.x1)
    if foreign and len(stack.lines) == 1 and inset > stack.size:
        return True
    if stack.length >= MAX_SHORT_LINE_CHARS:
        return False
    if stack.font in foreign:
        return True
    small = stack.size < SMALLER_TYPE * body.size
    if figure.caption is None:
        return small and not stack.font.bold
    return small or (stack.font.family != body.family and stack.size <= LARGER_TYPE * body.size)
