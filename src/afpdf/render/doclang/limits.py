"""Sizes past which the DocLang viewer or Docling refuses a whole archive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from afpdf.model.diagnostics import Diagnostic
from afpdf.model.options import MIB

if TYPE_CHECKING:
    from zipfile import ZipInfo

VIEWER_MAX_PARTS = 5000
VIEWER_MAX_BYTES = 512 * MIB
VIEWER_MAX_PART_BYTES = 128 * MIB
VIEWER_MAX_COMPRESSION = 100

DOCLING_MAX_BYTES = 2048 * MIB
DOCLING_MAX_PART_BYTES = 512 * MIB
DOCLING_MAX_XML_BYTES = 128 * MIB
DOCLING_MAX_ELEMENTS = 1_000_000
DOCLING_MAX_IMAGE_BYTES = 20 * MIB
DOCLING_MAX_IMAGE_PIXELS = 178_956_970  # where Pillow refuses to open an image

DOCUMENT = "document.xml"


def count_elements(xml: bytes) -> int:
    """Start tags, counted without parsing. Comments and declarations count too."""
    return xml.count(b"<") - xml.count(b"</")


def has_more_elements(xml: bytes, most: int) -> bool:
    return len(xml) > most and count_elements(xml) > most


def is_image(part: str) -> bool:
    return part.startswith(("pages/", "assets/")) and not part.endswith("/")


def refusals(parts: Sequence[ZipInfo], xml: bytes, pixels: int) -> Iterator[Diagnostic]:
    """Each limit that an archive is over. `pixels` are those of its largest image."""
    for reason in _viewer_reasons(parts):
        yield Diagnostic("viewer_limit", "warning", f"The DocLang viewer will refuse the archive: {reason}.")
    for reason in _docling_reasons(parts, xml, pixels):
        yield Diagnostic("docling_limit", "warning", f"Docling will refuse the archive by default: {reason}.")


def _viewer_reasons(parts: Sequence[ZipInfo]) -> Iterator[str]:
    yield from _over("the number of parts", len(parts), VIEWER_MAX_PARTS)
    yield from _over("the unpacked size in bytes", sum(part.file_size for part in parts), VIEWER_MAX_BYTES)
    for part in parts:
        yield from _over(f"the size of {part.filename} in bytes", part.file_size, VIEWER_MAX_PART_BYTES)
        ratio = -(-part.file_size // max(part.compress_size, 1))
        yield from _over(f"the compression ratio of {part.filename}", ratio, VIEWER_MAX_COMPRESSION)


def _docling_reasons(parts: Sequence[ZipInfo], xml: bytes, pixels: int) -> Iterator[str]:
    yield from _over("the unpacked size in bytes", sum(part.file_size for part in parts), DOCLING_MAX_BYTES)
    if has_more_elements(xml, DOCLING_MAX_ELEMENTS):
        yield from _over("the number of XML elements", count_elements(xml), DOCLING_MAX_ELEMENTS)
    yield from _over("the number of pixels in one image", pixels, DOCLING_MAX_IMAGE_PIXELS)
    for part in parts:
        other = DOCLING_MAX_XML_BYTES if part.filename == DOCUMENT else DOCLING_MAX_PART_BYTES
        limit = DOCLING_MAX_IMAGE_BYTES if is_image(part.filename) else other
        yield from _over(f"the size of {part.filename} in bytes", part.file_size, limit)


def _over(what: str, value: int, limit: int) -> Iterator[str]:
    if value > limit:
        yield f"{what} is {value:,} and its limit is {limit:,}"
