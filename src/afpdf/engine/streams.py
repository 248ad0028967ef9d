"""Searching a file's bytes for compressed streams that break off. PDFium reads up to the break, and says nothing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from zlib_ng import zlib_ng

from afpdf.model.options import MIB

PIECE_BYTES = 1 << 16  # inflated at a time; the most that this gives is 64 MiB
MAX_HEADER_BYTES = 1000  # of a stream's dictionary, enough for a form that lists its resources
# Past this much, a stream is no page's content that could be read within the limits.
MAX_INFLATED_BYTES = 256 * MIB

InflateError = cast(type[Exception], zlib_ng.error)  # its stub declares an instance

_FLUSH = b"\x00\x00\xff\xff"
_DEFLATED = re.compile(rb"/Filter[\s\[]*/Fl")
_NOT_CONTENT = re.compile(rb"/(?:Width|Length1|Type1C|CIDFontType0C|OpenType|ObjStm|XRef|EmbeddedFile|N ?\d)")


def places(content: bytes, word: bytes) -> Iterator[int]:
    """Where a word occurs, the last first. CPython searches backwards twice as fast as forwards."""
    place = len(content)
    while (place := content.rfind(word, 0, place)) >= 0:
        yield place


def breaks_off(packed: bytes) -> bool:
    """Whether deflated data is corrupt or cut short. Some producers only flush it, or leave out the checksum."""
    inflater, checksum, size = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS), 1, 0
    try:
        for start in range(2, len(packed), PIECE_BYTES):
            piece = inflater.decompress(packed[start : start + PIECE_BYTES])
            checksum, size = zlib_ng.adler32(piece, checksum), size + len(piece)
            if size > MAX_INFLATED_BYTES:
                return False
    except InflateError:
        return True
    if not inflater.eof:
        return size > 0 and not packed.rstrip(b"\r\n").endswith(_FLUSH)
    stated = inflater.unused_data[:4]
    return len(stated) == 4 and int.from_bytes(stated) not in (checksum, 0)


def holds_broken_content(content: bytes) -> bool:
    """Whether some stream of an unencrypted file that may be a page's content `breaks_off`."""
    end = len(content)
    for place in places(content, b"stream"):
        if content.endswith(b"end", 0, place):
            end = place - 3
            continue
        header = content[max(place - MAX_HEADER_BYTES, 0) : place].rpartition(b"endobj")[2]
        if _DEFLATED.search(header) and not _NOT_CONTENT.search(header):
            if breaks_off(content[place + len(b"stream") : end].lstrip(b"\r\n ")):
                return True
            end = place  # so that no byte is inflated twice
    return False
