"""Sizes past which the DocLang viewer or Docling refuses a whole archive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from zipfile import ZipInfo

from afpdf.model.options import MIB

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


def is_image(part: str) -> bool:
    return part.startswith(("pages/", "assets/")) and not part.endswith("/")


def viewer_refusals(parts: Sequence[ZipInfo]) -> Iterator[str]:
    """Each reason why the viewer would not open an archive of these parts."""
    yield from _over("the number of parts", len(parts), VIEWER_MAX_PARTS)
    yield from _over("the unpacked size in bytes", sum(part.file_size for part in parts), VIEWER_MAX_BYTES)
    for part in parts:
        yield from _over(f"the size of {part.filename} in bytes", part.file_size, VIEWER_MAX_PART_BYTES)
        ratio = -(-part.file_size // max(part.compress_size, 1))
        yield from _over(f"the compression ratio of {part.filename}", ratio, VIEWER_MAX_COMPRESSION)


def docling_refusals(parts: Sequence[ZipInfo], elements: int, pixels: int) -> Iterator[str]:
    """Each reason why Docling, as configured by default, would not load it. `pixels` is of the largest image."""
    yield from _over("the unpacked size in bytes", sum(part.file_size for part in parts), DOCLING_MAX_BYTES)
    yield from _over("the number of XML elements", elements, DOCLING_MAX_ELEMENTS)
    yield from _over("the number of pixels in one image", pixels, DOCLING_MAX_IMAGE_PIXELS)
    for part in parts:
        other = DOCLING_MAX_XML_BYTES if part.filename == DOCUMENT else DOCLING_MAX_PART_BYTES
        limit = DOCLING_MAX_IMAGE_BYTES if is_image(part.filename) else other
        yield from _over(f"the size of {part.filename} in bytes", part.file_size, limit)


def _over(what: str, value: int, limit: int) -> Iterator[str]:
    if value > limit:
        yield f"{what} is {value:,} and its limit is {limit:,}"
