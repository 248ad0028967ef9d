"""The file behind a document: opening it in PDFium, mending it, and opening it in pikepdf when that is needed."""

from __future__ import annotations

import io
import logging
import mmap
import os
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2_raw as raw
from zlib_ng import zlib_ng

from afpdf.engine.file.streams import InflateError, Stream, find_streams, may_lack_content, places, without_data
from afpdf.engine.file.xref import offsets_hold
from afpdf.engine.pdfium.native import pdfium
from afpdf.model.errors import DamagedError, NotAPdfError, PasswordRequiredError, ResourceLimit, WrongPasswordError
from afpdf.model.options import MIB, Limits

if TYPE_CHECKING:
    import pikepdf

# qpdf and fontTools log every oddity of a file, and with no handler Python would print those.
for _library in ("pikepdf", "fontTools"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

# A smaller file is held in memory and searched there. Next to a larger one, importing pikepdf costs nothing.
MAX_HELD_BYTES = 32 * MIB
# How far into a file a header is looked for. PDFium itself looks at 1 KiB.
MAX_JUNK_BYTES = MIB
# A catalog is shorter than this, even with the layers of a map listed in it. Each update of a file may add one.
MAX_CATALOG_BYTES, MAX_CATALOGS = 1 << 13, 100

_METADATA = re.compile(rb"/Metadata\s+(\d+)")
# An XMP property that has a value, as an attribute or as an element.
_STATED = re.compile(
    rb":(?:(?<=dc:)|(?<=pdf:)|(?<=x[am]p:))(\w+)"
    rb"(?==[\"'][^\"']|(?: [^>]*)?(?<!/)>(?:\s*<rdf:[^>]*(?<!/)>){0,2}\s*[^<\s])"
)


class Source:
    """A PDF's bytes, or the path of a large one."""

    def __init__(self, source: bytes | Path, password: str | None, limits: Limits) -> None:
        size = len(source) if isinstance(source, bytes) else source.stat().st_size
        if size > limits.max_input_bytes:
            raise ResourceLimit.exceeded("The size of the PDF", "max_input_bytes", limits.max_input_bytes)
        self._content = _from_header(source, size)
        self._password = password or ""
        self._pdf: pikepdf.Pdf | None = None
        self._pages: list[pikepdf.Object] = []
        self.mended = False
        self._names: dict[bytes, bool] = {}
        self.encrypted = False

    def load(self) -> int:
        """A new PDFium document, which the caller closes."""
        if not self.mended and not self._offsets_hold:
            self._mend()
        handle = self._load()
        if not handle and not self.mended:
            self._mend()
            handle = self._load()
        if not handle:
            raise DamagedError("This PDF is damaged beyond repair, or has no pages. Get a new copy of it.")
        self.encrypted |= pdfium.FPDF_GetSecurityHandlerRevision(handle) >= 0
        return handle

    def _load(self) -> int | None:
        for password in _spellings(self._password):
            if isinstance(self._content, bytes):
                handle: int | None = pdfium.FPDF_LoadMemDocument64(self._content, len(self._content), password)
            else:
                handle = pdfium.FPDF_LoadDocument(os.fsencode(self._content), password)
            if handle or pdfium.FPDF_GetLastError() != raw.FPDF_ERR_PASSWORD:
                break
        if handle and pdfium.FPDF_GetPageCount(handle) < 1:
            pdfium.FPDF_CloseDocument(handle)
            return None
        if handle:
            return int(handle)
        error = pdfium.FPDF_GetLastError()
        if error == raw.FPDF_ERR_SECURITY:
            raise PasswordRequiredError("This PDF is locked with a certificate or DRM. Ask for an unlocked copy.")
        if error == raw.FPDF_ERR_PASSWORD:
            if not self._password:
                raise PasswordRequiredError("This PDF is encrypted. Give its password.")
            self._password = ""  # a file with only an owner password opens for anyone
            with suppress(PasswordRequiredError):
                return self._load()
            raise WrongPasswordError("The password does not open this PDF. Check it and try again.")
        return None

    def _mend(self) -> None:
        """Have qpdf find the objects again, and go on with its copy."""
        self.mended = True
        if isinstance(self._content, bytes):
            self._content += b"\n%%EOF\nnull\n"  # qpdf loses an object that nothing follows
        with suppress(*syntax_errors()), warnings.catch_warnings(action="ignore"):
            self.encrypted = self.pdf.is_encrypted
            import pikepdf

            as_they_are = pikepdf.StreamDecodeLevel.none  # or a stream that breaks off would look whole
            copy = io.BytesIO()
            self.pdf.save(copy, fix_metadata_version=False, compress_streams=False, stream_decode_level=as_they_are)
            self._content = copy.getvalue()
        self.close()

    @cached_property
    def _offsets_hold(self) -> bool:
        """Whether the cross-reference tables are right. PDFium reads a misplaced object as null."""
        if isinstance(self._content, bytes):
            return offsets_hold(self._content)
        with self._content.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            return offsets_hold(mapped)

    def may_hold(self, name: bytes) -> bool:
        """False if the file surely has no such dictionary key, which spares opening it in pikepdf."""
        if name not in self._names:
            self._names[name] = self._syntax is None or self._syntax.rfind(name) >= 0
        return self._names[name]

    def may_state(self, keys: Iterable[str]) -> bool:
        """False if no XMP packet gives a value to any of these properties, which spares opening the file in pikepdf."""
        if not isinstance(self._content, bytes):
            return True
        wanted = {key.partition(":")[2].encode() for key in keys}
        own = self._own_packets()
        return any(
            b"/Filter" in header or not wanted.isdisjoint(_STATED.findall(self._content, start, end))
            for number, header, start, end in self._streams
            if b"/XML" in header and (not own or not number or number in own)
        )

    def _own_packets(self) -> set[bytes]:
        """The numbers of the XMP packets that are named beside the catalog. Each placed figure may bring another."""
        syntax = self._syntax or b""
        return {
            number
            for place in islice(places(syntax, b"/Catalog"), MAX_CATALOGS)
            for number in _METADATA.findall(syntax, max(place - MAX_CATALOG_BYTES, 0), place + MAX_CATALOG_BYTES)
        }

    def may_be_damaged(self) -> bool:
        """False if the content of every page is surely whole, which spares opening the file in pikepdf."""
        if self.encrypted or self.mended or self._syntax is None or not isinstance(self._content, bytes):
            return True
        return may_lack_content(self._content, self._streams, self._syntax)

    @cached_property
    def _streams(self) -> list[Stream]:
        return list(find_streams(self._content)) if isinstance(self._content, bytes) else []

    @cached_property
    def _syntax(self) -> bytes | None:
        """The file's dictionaries and arrays, those of object streams too, or `None` if they cannot be searched."""
        if not isinstance(self._content, bytes):
            return None
        parts, free_bytes = [without_data(self._content, self._streams)], MAX_HELD_BYTES
        packed = [stream for stream in self._streams if b"/ObjStm" in stream.header]
        if len(packed) != parts[0].count(b"/ObjStm"):
            return None
        for *_, start, end in packed:
            inflater = zlib_ng.decompressobj()
            with suppress(InflateError):
                parts.append(inflater.decompress(self._content[start:end].lstrip(b"\r\n"), free_bytes))
            free_bytes -= len(parts[-1])
            if not inflater.eof or free_bytes <= 0:
                return None
        return b" ".join(parts)

    @property
    def pdf(self) -> pikepdf.Pdf:
        """The file in pikepdf. Using it may raise any of `syntax_errors()`."""
        import pikepdf

        if self._pdf is not None:
            return self._pdf
        file = io.BytesIO(self._content) if isinstance(self._content, bytes) else self._content
        for password in _spellings(self._password) if self._password else ():
            with suppress(pikepdf.PasswordError), warnings.catch_warnings(action="ignore"):  # of a needless password
                self._pdf = pikepdf.open(file, password=password)
                return self._pdf
        self._pdf = pikepdf.open(file)
        return self._pdf

    def page(self, number: int) -> pikepdf.Object:
        """A page's dictionary, with what it inherits."""
        if not self._pages:  # indexing `pdf.pages` copies the whole list each time
            self._pages = [page.obj for page in self.pdf.pages]
        return self._pages[number - 1]

    def close(self) -> None:
        """Let go of what pikepdf has read. It opens again on demand."""
        if self._pdf is not None:
            self._pdf.close()
            self._pdf, self._pages = None, []


def syntax_errors() -> tuple[type[Exception], ...]:
    """What pikepdf raises on a damaged file, or on an object of the wrong type."""
    import pikepdf

    wrong_type = (ArithmeticError, AttributeError, LookupError, RuntimeError, TypeError, ValueError)
    return (pikepdf.PdfError, pikepdf.PasswordError, pikepdf.DataDecodingError, *wrong_type)


def _spellings(password: str) -> Iterator[bytes]:
    """The bytes that a password may be stored as: UTF-8 with AES-256, and one byte a letter with older ciphers."""
    yield password.encode("utf-8", "replace")
    if not password.isascii():
        import pikepdf.codec  # noqa: F401  # it registers PDFDocEncoding

        composed = unicodedata.normalize("NFC", password)
        yield unicodedata.normalize("NFKC", password).encode("utf-8", "replace")
        for encoding in ("pdfdoc_pikepdf", "latin-1", "cp1252"):
            with suppress(UnicodeEncodeError):
                yield composed.encode(encoding)


def _from_header(source: bytes | Path, size: int) -> bytes | Path:
    if isinstance(source, Path) and size <= MAX_HELD_BYTES:
        source = source.read_bytes()
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        head = source if isinstance(source, bytes) else file.read(MAX_JUNK_BYTES)
        start = head.find(b"%PDF-", 0, MAX_JUNK_BYTES)
        if start < 0:
            what = "This file is not a PDF" if size else "This file is empty"
            raise NotAPdfError(f"{what}. Check that the download gave the document itself.")
        file.seek(start)
        return file.read() if start else source
