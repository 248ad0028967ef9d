"""Read an archive back as its consumers do: through the official validator and through Docling."""

import tempfile
import warnings
import zipfile
from contextlib import contextmanager
from pathlib import Path

import doclang
from docling_core.types.doc import DoclingDocument, InlineGroup, ListGroup, PictureItem, TableItem, TextItem
from docling_core.types.doc.document import ContentLayer
from lxml import etree

NAMESPACES = {"d": "https://www.doclang.ai/ns/v0", "afpdf": "urn:afpdf:doclang:1"}
KINDS = {"text": "paragraph", "section_header": "heading", "list_item": "item", "document_index": "contents"}


class NoSchematron:
    def validate(self, *args, **options):
        return []


@contextmanager
def _on_disk(archive):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test.dclx")
        path.write_bytes(archive)
        yield path


def validate(archive, *, schematron=True):
    """Raise unless the official validator accepts the archive without a warning."""
    with _on_disk(archive) as path, warnings.catch_warnings(action="error", category=UserWarning):
        doclang.validate(path, schematron=None if schematron else NoSchematron())


def load(archive):
    with _on_disk(archive) as path:
        return DoclingDocument.load_from_doclang_archive(path)


def parts(archive):
    with _on_disk(archive) as path, zipfile.ZipFile(path) as package:
        return {name: package.read(name) for name in package.namelist()}


def xpath(archive, path):
    """Query document.xml, with DocLang's elements under the prefix `d`."""
    return etree.fromstring(parts(archive)["document.xml"]).xpath(path, namespaces=NAMESPACES)


def runs_of(document, item):
    """Docling holds a text of several styles as an empty item over a group of runs."""
    if isinstance(item, TextItem) and item.text:
        return [item]
    children = [child.resolve(document) for child in item.children]
    inline = children if isinstance(item, InlineGroup) else [c for c in children if not isinstance(c, ListGroup)]
    return [run for child in inline for run in runs_of(document, child)]


def text_of(document, item):
    return "".join(run.text for run in runs_of(document, item))


def outline(document):
    """The body as Docling reads it, one line for each block, item and table row: `kind @pages: text`."""
    body = [child.resolve(document) for child in document.body.children]
    floats = [*document.tables, *document.pictures]
    attached = {ref.cref for item in floats for ref in (*item.captions, *item.footnotes)}
    shown = [item for item in body if item.content_layer == ContentLayer.BODY and item.self_ref not in attached]
    return [line for item in shown for line in _lines(document, item)]


def furniture(document):
    items = (child.resolve(document) for child in document.body.children)
    return [line for item in items if item.content_layer != ContentLayer.BODY for line in _lines(document, item)]


def _lines(document, item, indent=""):
    children = [child.resolve(document) for child in item.children]
    if isinstance(item, ListGroup):
        for child in children:
            yield from _lines(document, child, indent)
        return
    kind = KINDS.get(item.label.value, item.label.value) + (f" {item.level}" if hasattr(item, "level") else "")
    opening = f"{indent}{kind} @{','.join(map(str, sorted({prov.page_no for prov in item.prov})))}"
    if kind == "field_region":
        yield from (_field(document, field) for field in children)
    elif isinstance(item, TableItem | PictureItem):
        yield opening
        for caption in item.captions:
            yield from _lines(document, caption.resolve(document), "  ")
        if isinstance(item, TableItem):
            yield from _rows(item)
        elif labels := [text_of(document, child) for child in children if child.label.value == "text"]:
            yield f"  labels: {' '.join(sorted(' '.join(labels).split()))}"
        for note in item.footnotes:
            yield from _lines(document, note.resolve(document), "  ")
    else:
        marker = f"{item.marker} " if getattr(item, "marker", "") else ""
        yield f"{opening}: {marker}{text_of(document, item)}".replace("\n", "\\n")
        for sublist in (child for child in children if isinstance(child, ListGroup)):
            yield from _lines(document, sublist, indent + "  ")


def _rows(table):
    """`#` marks a column header, and `(2x1)` a cell of two rows by one column. Covered positions are left out."""
    rows = [[] for _ in range(table.data.num_rows)]
    for cell in sorted(table.data.table_cells, key=lambda cell: cell.start_col_offset_idx):
        span = f" ({cell.row_span}x{cell.col_span})" if (cell.row_span, cell.col_span) != (1, 1) else ""
        rows[cell.start_row_offset_idx].append(f"{'#' * cell.column_header}{cell.text}{span}")
    return [f"  | {' | '.join(row)} |".replace("\n", "\\n") for row in rows]


def _field(document, field):
    key, value = (child.resolve(document) for child in field.children)
    labels = {item.label.value for item, _ in document.iterate_items(root=value)}
    box = "[x]" if "checkbox_selected" in labels else "[ ]" if "checkbox_unselected" in labels else ""
    kind = "field" if value.kind == "fillable" else "fixed field"
    return f"{kind} @{value.prov[0].page_no}: {key.text} = {box}{text_of(document, value)}".rstrip()
