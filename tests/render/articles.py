"""Articles built by hand, for testing renderers without a PDF."""

import io

from PIL import Image

from afpdf.model.article import Article, Cell, ListBlock, ListItem, PageInfo, Paragraph, Region, Run, Table, walk
from afpdf.model.geometry import Box
from afpdf.model.picture import Picture
from afpdf.render.doclang.package import ArchiveWriter

BOX = Box(72, 100, 300, 120)


def at(page=1, box=BOX, start=0, end=0):
    return [Region(page, Box(*box), start, end)]


def text(*pieces, kind=Paragraph, page=1, box=BOX, **fields):
    """A block of strings and runs. A number among the pieces starts a new region on that page."""
    runs, starts = [], [(page, 0)]
    for piece in pieces:
        if isinstance(piece, int):
            starts.append((piece, sum(len(run.text) for run in runs)))
        else:
            runs.append(Run(piece) if isinstance(piece, str) else piece)
    ends = [*(start for _, start in starts[1:]), sum(len(run.text) for run in runs)]
    regions = [Region(number, Box(*box), start, end) for (number, start), end in zip(starts, ends, strict=True)]
    return kind(regions=regions, runs=runs, **fields)


def item(marker, *pieces, sub=(), **fields):
    return text(*pieces, kind=ListItem, marker=marker, blocks=list(sub), **fields)


def listing(*items, ordered=True):
    pages = sorted({page for part in walk(items) for page in part.pages})
    return ListBlock(regions=[Region(page, BOX) for page in pages], items=list(items), ordered=ordered)


def cell(row, column, *pieces, **fields):
    return text(*pieces, kind=Cell, row=row, column=column, **fields)


def table(*cells, **fields):
    """A table with a region for each page on which it has cells."""
    rows = max(c.row + c.row_span for c in cells)
    pages = sorted({c.regions[0].page for c in cells})
    starts = [0, *(min(c.row for c in cells if c.regions[0].page == page) for page in pages[1:])]
    regions = [Region(page, BOX, *span) for page, *span in zip(pages, starts, [*starts[1:], rows], strict=True)]
    columns = max(c.column + c.column_span for c in cells)
    return Table(regions=regions, rows=rows, columns=columns, cells=list(cells), **fields)


def article(*blocks, page_count=None, pages=None, **fields):
    page_count = page_count or max((page for part in walk(blocks) for page in part.pages), default=1)
    pages = pages or [PageInfo(number, 612, 792, "text") for number in range(1, page_count + 1)]
    return Article(page_count, pages, list(blocks), **fields)


def picture(color="white", size=(16, 16), format="png"):
    encoded = io.BytesIO()
    Image.new("RGB", size, color).save(encoded, format)
    return Picture(encoded.getvalue(), format, *size)


def archive_of(source, assets=(), **options):
    """`assets` pairs the index of a figure with its picture."""
    stream = io.BytesIO()
    with ArchiveWriter(stream) as writer:
        names = {index: writer.add_asset(image) for index, image in assets}
        writer.finish(source, names, **options)
    return stream.getvalue()
