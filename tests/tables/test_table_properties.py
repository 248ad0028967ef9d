"""Random grids with random spans come back from the archive as Docling reads it."""

from collections import Counter
from itertools import accumulate, product

import archives
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from table_kit import new_page, tagged_cell

import afpdf

LABELS = ["Apple", "pear", "Late plum", "12", "4.5", "(n)", "x", "30 kg"]
EXAMPLES = settings(max_examples=40, deadline=None, derandomize=True)


@st.composite
def grids(draw):
    """Column edges, row edges and cells. Every edge shows somewhere, and two rows have several texts."""
    height, width = draw(st.integers(2, 7)), draw(st.integers(2, 6))
    free, cells = set(product(range(height), range(width))), []
    spans = st.sampled_from([1, 1, 1, 1, 2, 2, 3])
    for row, column in sorted(free):
        if (row, column) in free:
            down, across = min(draw(spans), height - row), draw(spans)
            across = next((n for n in range(across) if (row, column + n) not in free), across)
            free -= set(product(range(row, row + down), range(column, column + across)))
            text = draw(st.sampled_from([*LABELS, ""] if row and column else LABELS))
            cells.append((row, column, down, across, text))
    filled = [cell for cell in cells if cell[4]]
    assume({cell[0] for cell in filled} == set(range(height)) and {cell[1] for cell in filled} == set(range(width)))
    assume(sum(count > 1 for count in Counter(cell[0] for cell in filled).values()) > 1)
    xs = list(accumulate([draw(st.integers(50, 75)) for _ in range(width)], initial=72))
    ys = list(accumulate([draw(st.integers(14, 30)) for _ in range(height)], initial=200))
    return xs, ys, cells


def read_by_docling(document):
    archive = afpdf.to_doclang_bytes(document.to_bytes(), {"doclang": {"page_images": False}})
    (table,) = archives.load(archive).tables
    cells = table.data.table_cells
    return sorted((c.start_row_offset_idx, c.start_col_offset_idx, c.row_span, c.col_span, c.text) for c in cells)


@EXAMPLES
@given(grids(), st.booleans())
def test_a_ruled_grid_comes_back(grid, centred):
    xs, ys, cells = grid
    document, page = new_page()
    for row, column, down, across, text in cells:
        top, bottom = ys[row], ys[row + down]
        page.rect((xs[column], top, xs[column + across], bottom))
        page.text(xs[column] + 4, (top + bottom) / 2 + 3 if centred else top + 10, text, size=9)

    assert read_by_docling(document) == cells


@EXAMPLES
@given(grids())
def test_a_tagged_grid_comes_back(grid):
    xs, ys, cells = grid
    document, page = new_page()
    with document.element("Table"):
        for number in range(len(ys) - 1):
            with document.element("TR"):
                for row, column, down, across, text in cells:
                    if row == number:
                        tagged_cell(page, xs[column] + 4, ys[row] + 10, text, RowSpan=down, ColSpan=across)

    assert read_by_docling(document) == cells
