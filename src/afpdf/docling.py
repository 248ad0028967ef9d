"""A PDF as a `DoclingDocument`, by way of an archive and Docling's own loader."""

from __future__ import annotations

import hashlib
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from lxml import etree

from afpdf.model.errors import UsageError
from afpdf.model.options import Options
from afpdf.pipeline.inputs import Pages, Source
from afpdf.pipeline.messages import Input
from afpdf.pipeline.run import JobRunner
from afpdf.sdk import new_job, warn_of
from afpdf.settings import OptionsLike, flatten, resolve

if TYPE_CHECKING:
    from docling_core.types.doc import DoclingDocument

# Docling has these labels for a text, but its loader does not read them from the markup.
_LABELS = ("reference", "caption")


def to_docling(
    source: Source,
    options: OptionsLike = None,
    *,
    pages: Pages = None,
    password: str | None = None,
    name: str | None = None,
) -> DoclingDocument:
    """The document for Docling's chunkers and exports, with each text whole in its `text`. Warns when text is missing.

    `doclang.styles` and `doclang.page_images` are off unless a mapping in `options` turns them on.
    `name` is the file name of its origin.
    """
    try:
        from docling_core.types.doc import DoclingDocument, DocumentOrigin
    except ImportError:
        raise UsageError('to_docling needs docling-core. Install afpdf with its extra, as "afpdf[docling]".') from None
    chosen = resolve(options)
    asked = dict(flatten(options or {})) if not isinstance(options, Options) else {}
    defaults = {path: False for path in ("doclang.styles", "doclang.page_images") if path not in asked}
    job = new_job("doclang", source, resolve(chosen, {**defaults, "doclang.source": False}), pages, password, name)
    with TemporaryDirectory() as folder:
        archive, unpacked = Path(folder, "document.dclx"), Path(folder, "unpacked")
        with archive.open("w+b") as stream:
            warn_of(JobRunner(job, stream).isolated(), "failed", "scanned", "unreadable_text")
        document = DoclingDocument.load_from_doclang_archive(archive, artifacts_dir=unpacked)
        _embed_images(document)
        _label(document, unpacked / "document.xml")
    document.name = Path(job.input.name).stem
    document.origin = DocumentOrigin(mimetype="application/pdf", binary_hash=_hash(job.input), filename=job.input.name)
    return document


def _embed_images(document: DoclingDocument) -> None:
    """The loader points at the unpacked files, which are about to go."""
    from pydantic import AnyUrl

    for image in (*(x.image for x in document.pictures), *(x.image for x in document.pages.values())):
        if image and isinstance(image.uri, Path):
            image.uri = AnyUrl(f"data:{image.mimetype};base64,{b64encode(image.uri.read_bytes()).decode()}")


def _label(document: DoclingDocument, markup: Path) -> None:
    """Give each text the label of the element that stands at its first box."""
    from docling_core.types.doc import DocItemLabel

    labels: dict[tuple[float, ...], str] = {}
    page = 1
    for element in etree.parse(markup, etree.XMLParser(huge_tree=True)).iter("{*}page_break", "{*}label"):
        if etree.QName(element).localname == "page_break":
            page += 1
        elif element.get("value") in _LABELS:
            box = [float(location.get("value", 0)) for location in element.itersiblings("{*}location")]
            labels[page, *box] = element.get("value", "")
    for text in document.texts:
        if text.label == DocItemLabel.TEXT and text.prov:
            place = text.prov[0].page_no, *map(round, text.prov[0].bbox.as_tuple())
            text.label = DocItemLabel(labels.get(place, text.label))


def _hash(source: Input) -> int:
    """As Docling's converters make it: the last 64 bits of the file's SHA-256."""
    content = source.content
    with content.open("rb") if isinstance(content, Path) else BytesIO(content) as file:
        return int.from_bytes(hashlib.file_digest(file, "sha256").digest()[-8:])
