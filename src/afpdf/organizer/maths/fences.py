"""What tall brackets enclose: a row, a binomial coefficient, a matrix or cases."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Iterator, Sequence
from operator import attrgetter

from afpdf.organizer.geometry.measures import MAX_TAB_EM, WORD_SPACE_EM
from afpdf.organizer.maths import kinds
from afpdf.organizer.maths.parts import X0, Board, Part, combine
from afpdf.organizer.maths.rows import MAX_AXIS_SHIFT_EM, Row, as_part, find_rows, nodes_of
from afpdf.organizer.sheets.spacing import FRAGMENT_GAP_EM
from afpdf.organizer.types.formula import Fenced, Fraction, Gap, Matrix, Node
from afpdf.organizer.types.line import MAX_SCRIPT_SIZE_RATIO

# The columns of a matrix stand further apart than the two sides of a relation. Those of a small one are closer.
MIN_COLUMN_GAP_EM = 0.42
# The two rows of a displayed binomial coefficient lie further apart than those of a matrix, short of double spacing.
BINOMIAL_PITCH_EM = (1.3, 1.65)
# No row of cases is wider.
MAX_CASES_WIDTH_EM = 40


def pair_fences(parts: Sequence[Part]) -> Iterator[tuple[Part | None, Part | None]]:
    """Tall brackets, each with its partner of the same height if it has one."""
    levels: list[list[Part]] = []
    tall = [part for part in parts if part.floats and part.kind in kinds.FENCES]
    for fence in sorted(tall, key=attrgetter("axis")):
        if levels and fence.axis - levels[-1][0].axis < MAX_AXIS_SHIFT_EM * fence.size:
            levels[-1].append(fence)
        else:
            levels.append([fence])
    for level in levels:
        opened: list[Part] = []
        for fence in sorted(level, key=X0):
            partners = [left for left in (opened[-1:] if fence.kind == kinds.BAR else opened) if _match(left, fence)]
            if partners:
                while (left := opened.pop()) is not partners[-1]:
                    yield left, None
                yield left, fence
            elif fence.kind == kinds.CLOSING:
                yield None, fence
            else:
                opened.append(fence)
        yield from ((left, None) for left in opened)


def _match(left: Part, right: Part) -> bool:
    if abs(left.y0 - right.y0) > MAX_AXIS_SHIFT_EM * left.size:
        return False
    if right.kind == kinds.BAR:
        return left.text == right.text
    return left.kind == kinds.OPENING and right.kind == kinds.CLOSING


def place_fences(left: Part | None, right: Part | None, board: Board) -> None:
    fences = [fence for fence in (left, right) if fence]
    first = fences[0]
    if any(fence.is_spent for fence in fences) or (len(fences) == 1 and first.text not in "{}"):
        return
    reach, slack = MAX_CASES_WIDTH_EM * first.size, WORD_SPACE_EM * first.size
    x0, x1 = left.x_mid if left else first.x0 - reach, right.x_mid if right else first.x1 + reach
    inside = [
        part
        for part in board.near(x0, first.y0 - slack, x1, first.y1 + slack)
        if x0 < part.x_mid < x1 and (first.y0 < part.y_mid < first.y1 or _pokes_out(part, first))
    ]
    if len(fences) == 1:
        inside = _cases(first, inside)
    rows = sorted(find_rows(inside), key=attrgetter("axis")) if inside else []
    if len(rows) < (1 if left and right else 2):
        return
    sizes = [row.size for row in rows]
    if first.kind == kinds.BAR and min(sizes) < MAX_SCRIPT_SIZE_RATIO * max(sizes):
        return  # the first bar closes something, and has a script
    ends = left.text if left else "", right.text if right else ""
    body = [as_part(rows[0])]
    node: Node = Fenced(ends[0], body[0].nodes, ends[1])
    if len(rows) > 1 or (Gap() in body[0].nodes and all(x.kind != kinds.RELATION and x.text != "," for x in inside)):
        body, node = _grid(rows, ends, first.size)
    members = [*filter(None, [left]), *body, *filter(None, [right])]
    board.replace([*fences, *inside], combine(first, members, (node,), kinds.STRUCTURE))


def _pokes_out(part: Part, fence: Part) -> bool:
    """Whether a part is a script that is higher or lower than the bracket before it."""
    return (
        part.size < MAX_SCRIPT_SIZE_RATIO * fence.size
        and 0 < part.order - fence.order < MAX_CASES_WIDTH_EM
        and (fence.y0 < part.y1 and part.y0 < fence.y1)
    )


def _cases(brace: Part, beside: list[Part]) -> list[Part]:
    """The parts beside a lone brace that it gathers. They end with its last row."""
    em, held = brace.size, []
    rightwards = brace.text == "{"
    edge, last = brace.x1 if rightwards else -brace.x0, brace.order
    beyond = last
    for part in sorted(beside, key=lambda part: part.x0 if rightwards else -part.x1):
        gap = ((part.x0 if rightwards else -part.x1) - edge) / em
        is_level = abs(part.axis - brace.axis) < MAX_AXIS_SHIFT_EM * em
        in_turn = brace.order < part.order <= (last if is_level else beyond) if rightwards else part.order < brace.order
        if gap < FRAGMENT_GAP_EM or (in_turn and gap < (MAX_TAB_EM if rightwards else 2)):
            held.append(part)
            edge, last = max(edge, part.x1 if rightwards else -part.x0), max(last, part.order)
            beyond = max(beyond, part.order + len(part.glyphs))
    if not held:
        return []
    rows = sorted(find_rows(held), key=attrgetter("axis"))
    if rightwards:
        end = max(part.order for part in rows[-1].members)
        right = max(part.x1 for part in held if part.order <= end)
        return [part for part in held if part.order <= end or part.x0 < right - WORD_SPACE_EM * em]
    start = min(part.order for part in rows[0].members)
    return [part for part in held if part.order >= start]


def _grid(rows: list[Row], ends: tuple[str, str], em: float) -> tuple[list[Part], Node]:
    settled = [row.settle() for row in rows]
    parts = [part for row in settled for part in row]
    size = max(row.size for row in rows)
    is_small = size < MAX_SCRIPT_SIZE_RATIO * em and not any(row.floats for row in rows)
    least = MIN_COLUMN_GAP_EM * size / (1.5 if is_small else 1)
    starts, edge = [], min(map(X0, parts))
    for part in sorted(parts, key=X0):
        if part.x0 - edge > (2 * least if part.kind == kinds.RELATION else least):
            starts.append(part.x0)
        edge = max(edge, part.x1)
    if ends == ("{", ""):  # a value, and its condition
        del starts[1:]
    cells = []
    for row in settled:
        columns: list[list[Part]] = [[] for _ in range(len(starts) + 1)]
        for part in row:
            columns[bisect(starts, part.x0)].append(part)
        cells.append(tuple(map(nodes_of, columns)))
    low, high = BINOMIAL_PITCH_EM
    is_pair = ends == ("(", ")") and len(rows) == 2 and not starts
    if is_pair and (is_small or low < (rows[1].axis - rows[0].axis) / size < high):
        return parts, Fraction(cells[0][0], cells[1][0], has_bar=False)
    return parts, Fenced(ends[0], (Matrix(tuple(cells)),), ends[1])
