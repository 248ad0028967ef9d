"""The ZIP around the markup, written as its parts arrive."""

from __future__ import annotations

import shutil
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path, PureWindowsPath
from types import TracebackType
from typing import IO, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from afpdf.model.article import Article
from afpdf.model.diagnostics import Diagnostic
from afpdf.model.picture import Picture
from afpdf.render.doclang import limits
from afpdf.render.doclang.inline import empty_element
from afpdf.render.doclang.markup import document_xml
from afpdf.render.doclang.schema import check_markup

_SOURCE = "source.pdf"
_SOURCE_METADATA = "source-metadata.xml"
_CONTENT_TYPES = {
    "rels": "application/vnd.openxmlformats-package.relationships+xml",
    "png": "image/png",
    "jpg": "image/jpeg",
    "pdf": "application/pdf",
}
_CLOSING_PARTS = 3  # the markup, the content types and the relationships
_CLOSING_BYTES = 4096  # ample for the last two
_DEFLATE_LEVEL = 1  # markup shrinks about fivefold even so, and higher levels take several times as long
# This share of ordinary markup shows that the whole is no bomb. The margin covers a block being coded otherwise alone.
_SAMPLED_SHARE = 1 / 8
_SAMPLE_MARGIN = 1.25
_UNIX = 3  # the ZIP code of the creating system, fixed so that every platform writes the same bytes


class ArchiveWriter:
    """Writes one `.dclx` to a stream. The same calls in the same order give the same bytes.

    Add pictures and the source in any order, then call `finish`. Use it as a context manager, so that
    an archive that is abandoned lets go of the stream.
    """

    def __init__(self, stream: IO[bytes]) -> None:
        self._zip = ZipFile(stream, "w")
        self._assets: dict[bytes, str] = {}
        self._relationships = {"document": limits.DOCUMENT}
        self._most_pixels = 0
        self.size = 0  # unpacked bytes so far

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        with suppress(OSError, ValueError):  # only an abandoned archive is still open, and its cause matters more
            self._zip.close()

    @property
    def parts_left(self) -> int:
        """How many more pictures the viewer accepts."""
        return limits.VIEWER_MAX_PARTS - _CLOSING_PARTS - len(self._zip.filelist)

    def bytes_left(self, article: Article | None = None) -> int:
        """How many more bytes the viewer accepts, after the markup of `article` if it is given."""
        markup = 0
        if article is not None:
            longest_name = f"assets/{limits.VIEWER_MAX_PARTS}.png"
            markup = len(document_xml(article, dict.fromkeys(range(len(article.blocks)), longest_name)))
        return limits.VIEWER_MAX_BYTES - _CLOSING_BYTES - self.size - markup

    def add_page(self, number: int, picture: Picture) -> None:
        self._add_picture(f"pages/{number}", picture)

    def add_asset(self, picture: Picture) -> str:
        """Store a figure's picture unless the same bytes are stored already, and return the part's name."""
        from hashlib import sha256  # it loads OpenSSL, which a document without figures can do without

        digest = sha256(picture.data).digest()
        if digest not in self._assets:
            self._assets[digest] = self._add_picture(f"assets/{len(self._assets) + 1}", picture)
        return self._assets[digest]

    def add_source(self, source: bytes | Path, name: str) -> None:
        """Store the PDF byte for byte. Only the last component of `name` is recorded."""
        if isinstance(source, bytes):
            self._store(_SOURCE, source)
        else:
            entry = _entry(_SOURCE)
            entry.file_size = source.stat().st_size
            with source.open("rb") as original, self._zip.open(entry, "w") as copy:
                shutil.copyfileobj(original, copy)
            self.size += entry.file_size
        namespace = "http://doclang.ai/ns/package/2026/source-metadata"
        descriptor = empty_element("source", xmlns=namespace, name=PureWindowsPath(name).name or _SOURCE)
        self._store(_SOURCE_METADATA, _small_xml(descriptor))
        self._relationships |= {"source": _SOURCE, "source-metadata": _SOURCE_METADATA}

    def finish(
        self, article: Article, assets: Mapping[int, str], version: str = "0.10", *, styles: bool = True
    ) -> list[Diagnostic]:
        """Write the markup, checked against the official XSD, and close the archive.

        `assets` maps the index of a figure in `article.blocks` to what `add_asset` returned.
        The diagnostics name every limit of the viewer or of Docling that the archive is over.
        """
        xml, diagnostics = _fitted_markup(partial(document_xml, article, assets, version=version, styles=styles))
        check_markup(xml, version)
        self._store_markup(xml)
        self._store("[Content_Types].xml", self._content_types())
        self._store("_rels/.rels", self._relationships_part())
        self._zip.close()
        return [*diagnostics, *limits.refusals(self._zip.filelist, xml, self._most_pixels)]

    def _add_picture(self, stem: str, picture: Picture) -> str:
        name = f"{stem}.{picture.extension}"
        self._store(name, picture.data)
        self._most_pixels = max(self._most_pixels, picture.width_px * picture.height_px)
        return name

    def _store(self, name: str, data: bytes) -> None:
        self._zip.writestr(_entry(name), data)
        self.size += len(data)

    def _store_markup(self, xml: bytes) -> None:
        """Deflated, unless it would shrink so much that the viewer takes it for a ZIP bomb."""
        if _shrinks_too_much(xml):
            self._store(limits.DOCUMENT, xml)
        else:
            self._zip.writestr(_entry(limits.DOCUMENT), xml, ZIP_DEFLATED, _DEFLATE_LEVEL)
            self.size += len(xml)

    def _content_types(self) -> bytes:
        types = [empty_element("Default", Extension=key, ContentType=value) for key, value in _CONTENT_TYPES.items()]
        types += [
            empty_element("Override", PartName=f"/{part}", ContentType=f"application/vnd.doclang.{kind}+xml")
            for kind, part in self._relationships.items()
            if part != _SOURCE
        ]
        return _opc_xml("Types", "content-types", types)

    def _relationships_part(self) -> bytes:
        base = "http://doclang.ai/ns/package/2026/relationships/"
        relationships = [
            empty_element("Relationship", Id=f"rId{number}", Type=base + kind, Target=part)
            for number, (kind, part) in enumerate(self._relationships.items(), 1)
        ]
        return _opc_xml("Relationships", "relationships", relationships)


def _fitted_markup(markup: Callable[..., bytes]) -> tuple[bytes, list[Diagnostic]]:
    """The markup, without the locations of cells if that alone brings it inside Docling's limit on elements."""
    xml = markup()
    if limits.has_more_elements(xml, limits.DOCLING_MAX_ELEMENTS):
        lean = markup(locate_cells=False)
        if not limits.has_more_elements(lean, limits.DOCLING_MAX_ELEMENTS):
            message = (
                f"Table cells have no locations, to stay inside Docling's {limits.DOCLING_MAX_ELEMENTS:,} elements. "
                "Export fewer pages, or JSON, to get them."
            )
            return lean, [Diagnostic("cell_locations_omitted", "warning", message)]
    return xml, []


def _shrinks_too_much(xml: bytes) -> bool:
    """Whether the markup deflates to less than the viewer accepts. As a rule its opening alone takes clearly more."""
    least = len(xml) / limits.VIEWER_MAX_COMPRESSION
    opening = xml[: int(_SAMPLED_SHARE * len(xml))]
    return _deflated_size(opening) <= _SAMPLE_MARGIN * least and _deflated_size(xml) <= least


def _deflated_size(data: bytes) -> int:
    return len(zlib.compress(data, _DEFLATE_LEVEL, wbits=-15))


def _entry(name: str) -> ZipInfo:
    """An uncompressed entry with a fixed date and permissions."""
    entry = ZipInfo(name)
    entry.create_system = _UNIX
    entry.external_attr = 0o100644 << 16
    return entry


def _opc_xml(root: str, namespace: str, children: list[str]) -> bytes:
    opening = f'<{root} xmlns="http://schemas.openxmlformats.org/package/2006/{namespace}">'
    return _small_xml("\n".join([opening, *children, f"</{root}>"]))


def _small_xml(root: str) -> bytes:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n'.encode()
